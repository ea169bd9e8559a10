// The vendor's runtime API under CUDA's names, for the files that implement runtime.hpp.
#pragma once

#ifdef __HIP_PLATFORM_AMD__
#include "gpu/hip/cuda_names.hpp"
#else
#include <cuda_runtime_api.h>
#endif

#include <memory>

#include "base/error.hpp"

namespace tw::gpu::runtime {

#ifdef __HIP_PLATFORM_AMD__
inline constexpr const char* kApiName = "HIP";
inline constexpr const char* kDevicePrefix = "hip:";
#else
inline constexpr const char* kApiName = "CUDA";
inline constexpr const char* kDevicePrefix = "cuda:";
#endif

template <class... Parts>
void check(cudaError_t error, const Parts&... doing) {
    if (error == cudaSuccess) return;
    static_cast<void>(cudaGetLastError());
    fail(error == cudaErrorMemoryAllocation ? TW_ERR_OUT_OF_MEMORY : TW_ERR_DEVICE, kApiName, " failed ", doing...,
         ": ", cudaGetErrorString(error));
}

inline cudaStream_t native(void* stream) {
    return static_cast<cudaStream_t>(stream);
}

/// A pool of our own, so that keeping memory between calls changes nothing for the application's allocations.
std::shared_ptr<void> make_pool(int index);

}  // namespace tw::gpu::runtime

// All that only an AMD card can do, in the compiler's builtins. No HIP header or device library is used, so that the
// kernels build alike with every release of ROCm and with a plain clang.
#pragma once

// clang's wrappers of the C++ headers need malloc() declared first.
#include <stdlib.h>

#include <cstddef>
#include <cstdint>

#include "layout/tensor_core_shapes.hpp"
#include "tilewright/base.h"

#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define TW_DEVICE __attribute__((device, always_inline)) inline

// The compiler gives each kernel a stub on the host, which calls this.
struct dim3 {
    uint32_t x, y, z;
};
extern "C" int hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t bytes, void* stream);

namespace tw::gpu {

// The host's pass only names the kernels, so any shape serves it.
#if defined(__GFX12__)
inline constexpr TensorCoreShape kInstruction = kRdna4Wmma;
#elif defined(__GFX11__)
inline constexpr TensorCoreShape kInstruction = kRdna3Wmma;
#else
inline constexpr TensorCoreShape kInstruction = kMfmaK16;
#endif

template <class T, int Count>
using Registers = T __attribute__((ext_vector_type(Count)));

TW_DEVICE int thread_index() {
    return static_cast<int>(__builtin_amdgcn_workitem_id_x());
}

/// In a scalar register, and so is all that follows from it.
TW_DEVICE int warp_index() {
    return __builtin_amdgcn_readfirstlane(thread_index() / kInstruction.threads);
}

TW_DEVICE int block_index() {
    return static_cast<int>(__builtin_amdgcn_workgroup_id_x());
}

/// AMD counts a grid in threads.
TW_DEVICE int block_count() {
    return static_cast<int>(__builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x());
}

/// The instruction addresses lanes in bytes.
TW_DEVICE uint32_t read_lane(uint32_t value, int lane) {
    return __builtin_amdgcn_ds_bpermute(lane * sizeof value, value);
}

/// A wave runs in lock step, so only the compiler needs holding back.
TW_DEVICE void sync_warp() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

/// The barrier itself orders no memory.
TW_DEVICE void sync_block() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

TW_DEVICE std::byte* dynamic_shared() {
    // The widest thing kept there is a vector.
    alignas(16) extern __shared__ std::byte shared_bytes[];
    return shared_bytes;
}

TW_DEVICE int opaque(int value) {
    asm volatile("" : "+v"(value));
    return value;
}

template <class T>
TW_DEVICE void atomicAdd(T* to, T value) {
    __hip_atomic_fetch_add(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

TW_DEVICE void atomicMin(uint32_t* to, uint32_t value) {
    __hip_atomic_fetch_min(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

TW_DEVICE void atomicMax(uint32_t* to, uint32_t value) {
    __hip_atomic_fetch_max(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

/// Each byte of `selectors` picks one of `low` and `high`. 8 to 11 give copies of the top bit of byte 1, 3, 5 or 7.
TW_DEVICE uint32_t select_bytes(uint32_t low, uint32_t high, uint32_t selectors) {
    return __builtin_amdgcn_perm(high, low, selectors);
}

TW_DEVICE float widen_half(uint16_t half) {
    return __builtin_bit_cast(_Float16, half);
}

TW_DEVICE uint16_t round_to_half(float value) {
    return __builtin_bit_cast(uint16_t, static_cast<_Float16>(value));
}

/// apply_line() for f16.
TW_DEVICE uint32_t apply_half_line(uint32_t pair, uint32_t line) {
    using Pair = Registers<_Float16, 2>;
    const auto terms = __builtin_bit_cast(Pair, line);
    return __builtin_bit_cast(uint32_t, __builtin_elementwise_fma(__builtin_bit_cast(Pair, pair), terms.xx, terms.yy));
}

#if defined(__GFX12__)
#define TW_F16_INSTRUCTION __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#define TW_BF16_INSTRUCTION __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12
#elif defined(__GFX11__)
#define TW_F16_INSTRUCTION __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#define TW_BF16_INSTRUCTION __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32
#else
// MFMA's last three operands would broadcast or permute its inputs.
#define TW_F16_INSTRUCTION(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#define TW_BF16_INSTRUCTION(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(a, b, c, 0, 0, 0)
#endif

/// c += a * b, where each word of a and b is a pair of operands.
template <tw_type Type, int Sums, int Pairs>
TW_DEVICE void run_instruction(float (&c)[Sums], const uint32_t (&a)[Pairs], const uint32_t (&b)[Pairs]) {
    using Halves = Registers<_Float16, 2 * Pairs>;
    using Bfloats = Registers<short, 2 * Pairs>;
    auto sums = __builtin_bit_cast(Registers<float, Sums>, c);
    if constexpr (Type == TW_TYPE_F16) {
        sums = TW_F16_INSTRUCTION(__builtin_bit_cast(Halves, a), __builtin_bit_cast(Halves, b), sums);
    } else {
        sums = TW_BF16_INSTRUCTION(__builtin_bit_cast(Bfloats, a), __builtin_bit_cast(Bfloats, b), sums);
    }
#if defined(__GFX11__) || defined(__GFX12__)
    // Or the compiler sinks a whole k-step's instructions to its end, and spills their operands on the way.
    asm volatile("" : "+v"(sums));
#endif
#pragma unroll
    for (int e = 0; e < Sums; ++e) c[e] = sums[e];
}

#undef TW_F16_INSTRUCTION
#undef TW_BF16_INSTRUCTION

}  // namespace tw::gpu

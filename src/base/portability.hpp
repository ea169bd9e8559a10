// Spellings that differ between the host, CUDA and HIP compilers.
#pragma once

#if defined(__CUDACC__) || defined(__HIP__)
#define TW_HOST_DEVICE __attribute__((host)) __attribute__((device))
#else
#define TW_HOST_DEVICE
#endif

#define TW_ALWAYS_INLINE inline __attribute__((always_inline))

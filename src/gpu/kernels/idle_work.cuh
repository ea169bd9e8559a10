// Inputs and an outlet for kernels whose results nobody needs.
#pragma once

#include "gpu/arguments.hpp"
#include "gpu/vendor.cuh"

namespace tw::gpu {

/// Small pairs of 16-bit operands that differ from thread to thread, as real data does.
TW_DEVICE uint32_t busy_operands(int seed) {
    constexpr uint32_t kScramble = 0x9E3779B1;
    constexpr uint32_t kBelowOne = 0xBBFFBBFF;
    return (thread_index() + seed * kLimitThreads) * kScramble & kBelowOne;
}

/// Keeps the work that made `value` from being optimised away.
TW_DEVICE void consume(float value, float* sink) {
    constexpr float kUnlikely = 12345.678F;
    if (value == kUnlikely) *sink = value;
}

}  // namespace tw::gpu

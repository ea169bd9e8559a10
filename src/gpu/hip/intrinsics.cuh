// What every GPU can do, in plain C++ over machine.cuh. cuda/intrinsics.cuh says what each of these means.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/half.hpp"
#include "gpu/catalogue.hpp"
#include "gpu/hip/machine.cuh"
#include "tilewright/base.h"

#define TW_KERNEL_ARGUMENT const
#define TW_MOST_REGISTERS(count)

namespace tw::gpu {

inline constexpr int kLanes = kInstruction.threads;
inline constexpr bool kHasBfloat = true;
inline constexpr bool kOverlapsLaunches = false;

struct alignas(kVectorBytes) Vector {
    uint32_t words[4];
};

struct alignas(2 * sizeof(float)) float2 {
    float x, y;
};

struct alignas(2 * sizeof(uint32_t)) uint2 {
    uint32_t x, y;
};

/// Opaque, or the compiler would work out every address that follows from it at the top of a kernel, and spill them.
TW_DEVICE int lane_index() {
    return opaque(thread_index()) & (kLanes - 1);
}

// Kernels on one stream never overlap, so none needs to make way for another.

TW_DEVICE void let_next_kernel_start() {}

TW_DEVICE void wait_for_previous_kernel() {}

TW_DEVICE void pause(int /*nanoseconds*/) {}

// Arithmetic.

TW_DEVICE float fmaf(float a, float b, float c) {
    return __builtin_fmaf(a, b, c);
}

TW_DEVICE float fmaxf(float a, float b) {
    return __builtin_fmaxf(a, b);
}

TW_DEVICE float fabsf(float value) {
    return __builtin_fabsf(value);
}

template <class T>
TW_DEVICE T* opaque_shared(T* pointer) {
    return pointer;
}

TW_DEVICE uint32_t rotate_right(uint32_t word, int bits) {
    return word >> (bits & 31) | word << (-bits & 31);
}

TW_DEVICE uint32_t mask_and_set(uint32_t word, uint32_t mask, uint32_t set) {
    return (word & mask) | set;
}

template <tw_type Type>
TW_DEVICE uint32_t round_pair(float low, float high) {
    if constexpr (Type == TW_TYPE_F16) return round_to_half(low) | uint32_t{round_to_half(high)} << 16;
    return float_to_bfloat(low) | uint32_t{float_to_bfloat(high)} << 16;
}

template <tw_type Type>
TW_DEVICE float widen(uint32_t low_half) {
    const auto bits = static_cast<uint16_t>(low_half);
    return Type == TW_TYPE_F16 ? widen_half(bits) : bfloat_to_float(bits);
}

/// No target has a packed bf16 multiply-add, so that one goes through f32. Its ties round away from zero, which takes
/// one addition where ties to even take three; a NaN has no low bits here, and stays one.
template <tw_type Type>
TW_DEVICE uint32_t apply_line(uint32_t pair, uint32_t line) {
    if constexpr (Type == TW_TYPE_F16) return apply_half_line(pair, line);
    constexpr uint32_t kHalfOfLastPlace = 0x8000;
    constexpr uint32_t kHighHalf = 0xFFFF0000;
    const float slope = float_from_bits(line << 16);
    const float offset = float_from_bits(line & kHighHalf);
    const uint32_t low = float_bits(fmaf(float_from_bits(pair << 16), slope, offset)) + kHalfOfLastPlace;
    const uint32_t high = float_bits(fmaf(float_from_bits(pair & kHighHalf), slope, offset)) + kHalfOfLastPlace;
    return low >> 16 | (high & kHighHalf);
}

// Memory. Copies go through registers and are complete at once; other waves hide their latency.

TW_DEVICE void assume_global(const void* /*address*/) {}

TW_DEVICE Vector load_fresh(const void* from) {
    return *static_cast<const Vector*>(from);
}

template <class T>
TW_DEVICE T load_fresh_scalar(const T* from) {
    return *from;
}

TW_DEVICE void copy_vector(std::byte* to, const std::byte* from) {
    *reinterpret_cast<Vector*>(to) = load_fresh(from);
}

TW_DEVICE void end_copy_group() {}

template <int Pending>
TW_DEVICE void wait_for_copies() {}

template <int Warps>
class WarpCopier {
public:
    TW_DEVICE WarpCopier(int /*warp*/, int /*stages*/) {}

    /// Every load comes before the first store, so that all are in flight together. Spare lanes repeat the last vector.
    template <int Bytes>
    TW_DEVICE void start(int /*stage*/, std::byte* to, const std::byte* from) const {
        constexpr int kVectors = Bytes / kVectorBytes;
        constexpr int kRounds = ceil_div(kVectors, kLanes);
        const int lane = lane_index();
        Vector held[kRounds];
#pragma unroll
        for (int i = 0; i < kRounds; ++i) {
            held[i] = load_fresh(from + lesser(i * kLanes + lane, kVectors - 1) * kVectorBytes);
        }
#pragma unroll
        for (int i = 0; i < kRounds; ++i) {
            reinterpret_cast<Vector*>(to)[lesser(i * kLanes + lane, kVectors - 1)] = held[i];
        }
    }

    TW_DEVICE void pass() const {}

    TW_DEVICE void wait(int /*stage*/, uint32_t /*lap*/) const { sync_warp(); }
};

}  // namespace tw::gpu

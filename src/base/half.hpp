// Conversions between f32 and the two 16-bit floats. They work on bits, so no floating-point mode changes them.
#pragma once

#include <cstdint>

#include "base/portability.hpp"

namespace tw {

TW_HOST_DEVICE constexpr uint32_t float_bits(float value) {
    return __builtin_bit_cast(uint32_t, value);
}

TW_HOST_DEVICE constexpr float float_from_bits(uint32_t bits) {
    return __builtin_bit_cast(float, bits);
}

inline constexpr uint32_t kFloatSign = 0x80000000;
inline constexpr uint32_t kFloatInfinity = 0x7F800000;
inline constexpr uint32_t kFloatQuietNan = 0x7FC00000;
inline constexpr int kFloatMantissaBits = 23;
inline constexpr int kFloatBias = 127;

inline constexpr uint32_t kHalfSign = 0x8000;
inline constexpr uint32_t kHalfInfinity = 0x7C00;
inline constexpr uint32_t kHalfQuietNan = 0x7E00;
inline constexpr uint32_t kHalfSmallestNormal = 0x0400;
inline constexpr int kHalfDroppedBits = 13;
inline constexpr uint32_t kHalfRebias = (kFloatBias - 15) << kFloatMantissaBits;

/// `condition ? a : b` without a branch: GCC vectorises no loop in which a branch holds a floating-point product.
TW_HOST_DEVICE constexpr uint32_t select_bits(bool condition, uint32_t a, uint32_t b) {
    const uint32_t mask = 0 - static_cast<uint32_t>(condition);
    return (a & mask) | (b & ~mask);
}

/// Exact, subnormals included. Every NaN becomes one positive quiet NaN.
TW_HOST_DEVICE constexpr float half_to_float(uint16_t half) {
    const uint32_t sign = (half & kHalfSign) << 16;
    const uint32_t magnitude = half & ~kHalfSign;
    const uint32_t subnormal = float_bits(static_cast<float>(static_cast<int32_t>(magnitude)) * 0x1p-24F);
    const uint32_t normal = (magnitude << kHalfDroppedBits) + kHalfRebias;
    const uint32_t finite = select_bits(magnitude < kHalfSmallestNormal, subnormal, normal);
    const uint32_t number = sign | select_bits(magnitude == kHalfInfinity, kFloatInfinity, finite);
    return float_from_bits(select_bits(magnitude > kHalfInfinity, kFloatQuietNan, number));
}

/// value / 2^shift, to nearest with ties to even, for 0 < shift < 32.
TW_HOST_DEVICE constexpr uint32_t shift_right_rounding(uint32_t value, int shift) {
    return (value + (1U << (shift - 1)) - 1 + ((value >> shift) & 1)) >> shift;
}

/// Rounds to nearest, ties to even. Magnitudes from 65520 up become infinity.
TW_HOST_DEVICE constexpr uint16_t float_to_half(float value) {
    const uint32_t sign = (float_bits(value) & kFloatSign) >> 16;
    const uint32_t magnitude = float_bits(value) & ~kFloatSign;
    uint32_t half = 0;
    if (magnitude > kFloatInfinity) {
        half = kHalfQuietNan;
    } else if (magnitude >= float_bits(65520.0F)) {
        half = kHalfInfinity;
    } else if (magnitude >= float_bits(0x1p-14F)) {
        half = shift_right_rounding(magnitude - kHalfRebias, kHalfDroppedBits);
    } else if (magnitude > float_bits(0x1p-25F)) {
        constexpr uint32_t kImplicitOne = 1U << kFloatMantissaBits;
        const int exponent = static_cast<int>(magnitude >> kFloatMantissaBits);
        half = shift_right_rounding(kImplicitOne | (magnitude % kImplicitOne), kFloatBias - 1 - exponent);
    }
    return static_cast<uint16_t>(sign | half);
}

TW_HOST_DEVICE constexpr float bfloat_to_float(uint16_t bfloat) {
    return float_from_bits(uint32_t{bfloat} << 16);
}

/// Rounds to nearest, ties to even.
TW_HOST_DEVICE constexpr uint16_t float_to_bfloat(float value) {
    const uint32_t bits = float_bits(value);
    const bool is_nan = (bits & ~kFloatSign) > kFloatInfinity;
    return static_cast<uint16_t>(is_nan ? kFloatQuietNan >> 16 : shift_right_rounding(bits, 16));
}

}  // namespace tw

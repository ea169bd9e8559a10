// The formats whose nibbles index a table of 16 levels: IQ4_NL, IQ4_XS and MXFP4.
#pragma once

#include <array>
#include <cstdint>

#include "formats/blocks32.hpp"
#include "formats/fields.hpp"

namespace tw {

using Codebook = std::array<float, 16>;

inline constexpr Codebook kNonLinearLevels{-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113};

/// Twice the values of an E2M1 float. As in ggml, and unlike the OCP standard, code 8 is +0.
inline constexpr Codebook kDoubledFp4Levels{0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};

struct BlockIQ4NL {
    static constexpr int kWeights = kSmallBlockWeights;
    uint8_t d[2];
    uint8_t quants[kWeights / 2];
};

/// Eight sub-blocks of 32, each with a 6-bit scale that is stored plus 32.
struct BlockIQ4XS {
    static constexpr int kWeights = 256;
    uint8_t d[2];
    uint8_t scale_high_bits[2];
    uint8_t scale_nibbles[4];
    uint8_t quants[kWeights / 2];
};

struct BlockMXFP4 {
    static constexpr int kWeights = kSmallBlockWeights;
    uint8_t exponent;
    uint8_t quants[kWeights / 2];
};

inline void decode_levels(const uint8_t* nibbles, const Codebook& levels, float scale, float* __restrict out) {
    for_each_nibble(nibbles, [&](int i, int q) { out[i] = scale * levels[q]; });
}

inline void decode(const BlockIQ4NL& block, float* out) {
    decode_levels(block.quants, kNonLinearLevels, load_half(block.d), out);
}

inline void decode(const BlockIQ4XS& block, float* out) {
    const float d = load_half(block.d);
    for (int j = 0; j < BlockIQ4XS::kWeights / kSmallBlockWeights; ++j) {
        const int scale =
            bit_field<4>(load_u32(block.scale_nibbles), j) + 16 * bit_field<2>(load_u16(block.scale_high_bits), j) - 32;
        decode_levels(block.quants + j * kSmallBlockWeights / 2, kNonLinearLevels, d * static_cast<float>(scale),
                      out + j * kSmallBlockWeights);
    }
}

inline void decode(const BlockMXFP4& block, float* out) {
    // The scale is 2^(exponent - 128): subnormal for exponents 0 and 1, and as in ggml finite for 255.
    const uint32_t exponent = block.exponent;
    const uint32_t bits = exponent < 2 ? float_bits(0x1p-128F) << exponent : (exponent - 1) << kFloatMantissaBits;
    decode_levels(block.quants, kDoubledFp4Levels, float_from_bits(bits), out);
}

}  // namespace tw

// The K formats: 256 weights a block, in groups of 16 or 32 whose scales are small integers times the block's d.
//
// With j = index / 32 and l = index % 32, weight l of run j takes its bits from byte l of some run of 32 bytes.
#pragma once

#include <cstdint>

#include "formats/fields.hpp"
#include "formats/q4_k.hpp"

namespace tw {

inline constexpr int kSuperBlockWeights = BlockQ4K::kWeights;
inline constexpr int kRunWeights = BlockQ4K::kSubBlockWeights;

/// The value of a quant q is scale * q - offset.
struct Affine {
    float scale;
    float offset;
};

/// Groups of 16 with a 4-bit scale and a 4-bit minimum; q in 0..3.
struct BlockQ2K {
    static constexpr int kWeights = kSuperBlockWeights;
    uint8_t scales[16];
    uint8_t quants[kWeights / 4];
    uint8_t d[2];
    uint8_t dmin[2];
};

/// Groups of 16 with a 6-bit scale that is stored plus 32; q in -4..3.
struct BlockQ3K {
    static constexpr int kWeights = kSuperBlockWeights;
    uint8_t third_bits[kWeights / 8];
    uint8_t quants[kWeights / 4];
    uint8_t scale_nibbles[8];
    uint8_t scale_high_bits[4];
    uint8_t d[2];
};

/// Q4_K with a fifth bit; q in 0..31.
struct BlockQ5K {
    static constexpr int kWeights = kSuperBlockWeights;
    uint8_t d[2];
    uint8_t dmin[2];
    uint8_t scales[12];
    uint8_t fifth_bits[kWeights / 8];
    uint8_t quants[kWeights / 2];
};

/// Groups of 16 with a signed 8-bit scale; q in -32..31.
struct BlockQ6K {
    static constexpr int kWeights = kSuperBlockWeights;
    uint8_t quants[kWeights / 2];
    uint8_t high_bits[kWeights / 4];
    int8_t scales[16];
    uint8_t d[2];
};

/// Writes affine(group).scale * quant(j, l) - affine(group).offset for a whole block. The products of the scales are
/// exact in f32, so each weight is rounded once. Subtracting +0 changes no bit, not even the sign of a zero.
template <int GroupWeights, class GroupAffine, class Quant>
TW_ALWAYS_INLINE void decode_groups(float* __restrict out, GroupAffine affine, Quant quant) {
    constexpr int kGroupsInRun = kRunWeights / GroupWeights;
    // Unrolled, every shift count is a constant, so the fields are cut out of whole vectors of bytes.
#pragma GCC unroll 16
    for (int group = 0; group < kSuperBlockWeights / GroupWeights; ++group) {
        const Affine map = affine(group);
        const int j = group / kGroupsInRun;
        const int first = group % kGroupsInRun * GroupWeights;
#pragma omp simd
        for (int l = first; l < first + GroupWeights; ++l) {
            out[j * kRunWeights + l] = map.scale * static_cast<float>(quant(j, l)) - map.offset;
        }
    }
}

template <class Block>
auto six_bit_affine(const Block& block) {
    return [&block, d = load_half(block.d), dmin = load_half(block.dmin)](int j) {
        const ScaleMin pair = unpack_scale_min(block.scales, j);
        return Affine{d * static_cast<float>(pair.scale), dmin * static_cast<float>(pair.min)};
    };
}

/// Four runs share each run of 32 bytes.
inline int two_bits(const uint8_t* bytes, int j, int l) {
    return bit_field<2>(bytes[j / 4 * kRunWeights + l], j % 4);
}

/// Two runs share each run of 32 bytes.
inline int four_bits(const uint8_t* bytes, int j, int l) {
    return bit_field<4>(bytes[j / 2 * kRunWeights + l], j % 2);
}

inline void decode(const BlockQ2K& block, float* out) {
    const auto affine = [&block, d = load_half(block.d), dmin = load_half(block.dmin)](int group) {
        const uint8_t pair = block.scales[group];
        return Affine{d * static_cast<float>(pair & 15), dmin * static_cast<float>(pair >> 4)};
    };
    decode_groups<16>(out, affine, [&](int j, int l) { return two_bits(block.quants, j, l); });
}

inline void decode(const BlockQ3K& block, float* out) {
    const auto affine = [&block, d = load_half(block.d)](int group) {
        const int scale = bit_field<4>(block.scale_nibbles[group % 8], group / 8) +
                          16 * bit_field<2>(block.scale_high_bits[group % 4], group / 4) - 32;
        return Affine{d * static_cast<float>(scale), 0};
    };
    decode_groups<16>(out, affine, [&](int j, int l) {
        return two_bits(block.quants, j, l) + 4 * bit_field<1>(block.third_bits[l], j) - 4;
    });
}

inline void decode(const BlockQ4K& block, float* out) {
    decode_groups<32>(out, six_bit_affine(block), [&](int j, int l) { return four_bits(block.quants, j, l); });
}

inline void decode(const BlockQ5K& block, float* out) {
    decode_groups<32>(out, six_bit_affine(block), [&](int j, int l) {
        return four_bits(block.quants, j, l) + 16 * bit_field<1>(block.fifth_bits[l], j);
    });
}

inline void decode(const BlockQ6K& block, float* out) {
    const auto affine = [&block, d = load_half(block.d)](int group) {
        return Affine{d * static_cast<float>(block.scales[group]), 0};
    };
    decode_groups<16>(out, affine, [&](int j, int l) {
        // Runs 0 and 1 of each four take the low nibbles of 64 bytes, and runs 2 and 3 the high ones.
        const int nibble = bit_field<4>(block.quants[(j / 4 * 2 + j % 2) * kRunWeights + l], j / 2 % 2);
        return nibble + 16 * two_bits(block.high_bits, j, l) - 32;
    });
}

}  // namespace tw

// The linear formats of 32 weights a block: one scale d, and in the _1 formats an offset m.
//
//   Q4_0  d * (q - 8)      Q4_1  d * q + m
//   Q5_0  d * (q - 16)     Q5_1  d * q + m       Q8_0  d * q
#pragma once

#include <array>
#include <cstdint>

#include "formats/fields.hpp"

namespace tw {

inline constexpr int kSmallBlockWeights = 32;

struct BlockQ40 {
    static constexpr int kWeights = kSmallBlockWeights;
    uint8_t d[2];
    uint8_t quants[kWeights / 2];
};

struct BlockQ41 {
    static constexpr int kWeights = kSmallBlockWeights;
    uint8_t d[2];
    uint8_t m[2];
    uint8_t quants[kWeights / 2];
};

struct BlockQ50 {
    static constexpr int kWeights = kSmallBlockWeights;
    uint8_t d[2];
    uint8_t fifth_bits[kWeights / 8];
    uint8_t quants[kWeights / 2];
};

struct BlockQ51 {
    static constexpr int kWeights = kSmallBlockWeights;
    uint8_t d[2];
    uint8_t m[2];
    uint8_t fifth_bits[kWeights / 8];
    uint8_t quants[kWeights / 2];
};

struct BlockQ80 {
    static constexpr int kWeights = kSmallBlockWeights;
    uint8_t d[2];
    int8_t quants[kWeights];
};

/// Calls visit(index, nibble) for 32 weights: the low nibbles of 16 bytes, then their high nibbles.
template <class Visit>
TW_ALWAYS_INLINE void for_each_nibble(const uint8_t* bytes, Visit visit) {
    constexpr int kBytes = kSmallBlockWeights / 2;
    // Without the pragma GCC unrolls a loop this short before it looks for vectors.
#pragma omp simd
    for (int i = 0; i < kBytes; ++i) {
        visit(i, bytes[i] & 15);
        visit(i + kBytes, bytes[i] >> 4);
    }
}

/// The same with a fifth bit on top of each nibble.
template <class Block, class Visit>
TW_ALWAYS_INLINE void for_each_five_bits(const Block& block, Visit visit) {
    // A table of masks, because SSE2 cannot shift each lane by its own count.
    static constexpr auto kMasks = [] {
        std::array<uint32_t, kSmallBlockWeights> masks{};
        for (int i = 0; i < kSmallBlockWeights; ++i) masks[i] = 1U << i;
        return masks;
    }();
    const uint32_t fifth_bits = load_u32(block.fifth_bits);
    for_each_nibble(block.quants, [&](int i, int q) { visit(i, q | ((fifth_bits & kMasks[i]) != 0 ? 16 : 0)); });
}

inline void decode(const BlockQ40& block, float* __restrict out) {
    const float d = load_half(block.d);
    for_each_nibble(block.quants, [=](int i, int q) { out[i] = d * static_cast<float>(q - 8); });
}

inline void decode(const BlockQ41& block, float* __restrict out) {
    const float d = load_half(block.d);
    const float m = load_half(block.m);
    for_each_nibble(block.quants, [=](int i, int q) { out[i] = d * static_cast<float>(q) + m; });
}

inline void decode(const BlockQ50& block, float* __restrict out) {
    const float d = load_half(block.d);
    for_each_five_bits(block, [=](int i, int q) { out[i] = d * static_cast<float>(q - 16); });
}

inline void decode(const BlockQ51& block, float* __restrict out) {
    const float d = load_half(block.d);
    const float m = load_half(block.m);
    for_each_five_bits(block, [=](int i, int q) { out[i] = d * static_cast<float>(q) + m; });
}

inline void decode(const BlockQ80& block, float* __restrict out) {
    const float d = load_half(block.d);
    for (int i = 0; i < BlockQ80::kWeights; ++i) out[i] = d * static_cast<float>(block.quants[i]);
}

}  // namespace tw

// F32, F16 and BF16, as blocks of one weight.
#pragma once

#include <cstdint>
#include <cstring>

#include "formats/fields.hpp"

namespace tw {

struct BlockF32 {
    static constexpr int kWeights = 1;
    uint8_t bytes[4];
};

struct BlockF16 {
    static constexpr int kWeights = 1;
    uint8_t bytes[2];
};

struct BlockBF16 {
    static constexpr int kWeights = 1;
    uint8_t bytes[2];
};

inline void decode(const BlockF32& block, float* out) {
    std::memcpy(out, block.bytes, sizeof block.bytes);
}

inline void decode(const BlockF16& block, float* out) {
    *out = load_half(block.bytes);
}

inline void decode(const BlockBF16& block, float* out) {
    *out = bfloat_to_float(load_u16(block.bytes));
}

}  // namespace tw

// What is particular to each quantised format: where a GGUF block keeps its codes and scales, and what they mean.
#pragma once

// nvcc does not know the pragmas of the CPU's decoders.
#ifdef __CUDACC__
#pragma nv_diag_suppress unrecognized_gcc_pragma
#endif

#include "formats/codebook.hpp"
#include "formats/k_quants.hpp"
#include "gpu/codecs/layouts.cuh"
#include "tilewright/format.h"

namespace tw::gpu {

template <int32_t Format>
struct Reader;

/// The level at which a weight is minus its minimum.
template <class LevelKind, int ZeroCode>
struct WithLevels {
    using Levels = LevelKind;
    static constexpr float kZero = Levels::level(ZeroCode);
};

/// Eight levels of a codebook as bytes.
constexpr uint64_t codebook_bytes(const Codebook& levels, int first, float factor) {
    uint64_t bytes = 0;
    for (int i = 0; i < 8; ++i) bytes |= static_cast<uint64_t>(levels[first + i] * factor) << 8 * i;
    return bytes;
}

/// The codebook's halves are swapped, to put its positive levels first.
struct NonLinear {
    using Levels = TableLevels<codebook_bytes(kNonLinearLevels, 8, 1), codebook_bytes(kNonLinearLevels, 0, -1)>;
    static constexpr float kZero = 128;
    static constexpr int kSwapped = 8;
};

/// Of 32 weights in 16 bytes.
TW_DEVICE int split_nibble(const uint8_t* bytes, unsigned i) {
    return bit_field<4>(bytes[i % 16], i / 16);
}

/// Field j of byte l, where runs of 32 bytes hold weight 32 * j + l.
template <int Bits>
TW_DEVICE int run_field(const uint8_t* bytes, unsigned i) {
    constexpr unsigned kFields = 8 / Bits;
    return bit_field<Bits>(bytes[i / kRunWeights / kFields * kRunWeights + i % kRunWeights], i / kRunWeights % kFields);
}

// Blocks of 32.

template <class GgufBlock, bool HasMinimums = false>
struct HalfScaled {
    using Block = GgufBlock;
    using Stored = std::conditional_t<HasMinimums, uint32_t, uint16_t>;
    static constexpr int kGroupDepth = Block::kWeights;
    static constexpr bool kHasMinimums = HasMinimums;

    static TW_DEVICE Stored stored(const Block& block) {
        if constexpr (HasMinimums) return load_u16(block.d) | uint32_t{load_u16(block.m)} << 16;
        return load_u16(block.d);
    }

    static TW_DEVICE Line line(uint32_t stored) {
        return {widen<TW_TYPE_F16>(stored), HasMinimums ? -widen<TW_TYPE_F16>(stored >> 16) : 0};
    }
};

template <class Block, int Bits, bool HasMinimums>
struct LinearBlock : HalfScaled<Block, HasMinimums>,
                     WithLevels<CentredLevels<Bits>, HasMinimums ? 0 : 1 << (Bits - 1)> {
    static TW_DEVICE int code(const Block& block, unsigned i) {
        if constexpr (Bits == 5)
            return split_nibble(block.quants, i) | bit_field<1>(load_u32(block.fifth_bits), i) << 4;
        return split_nibble(block.quants, i);
    }
};

template <>
struct Reader<TW_FORMAT_Q4_0> : LinearBlock<BlockQ40, 4, false> {};
template <>
struct Reader<TW_FORMAT_Q4_1> : LinearBlock<BlockQ41, 4, true> {};
template <>
struct Reader<TW_FORMAT_Q5_0> : LinearBlock<BlockQ50, 5, false> {};
template <>
struct Reader<TW_FORMAT_Q5_1> : LinearBlock<BlockQ51, 5, true> {};

template <>
struct Reader<TW_FORMAT_Q8_0> : HalfScaled<BlockQ80>, WithLevels<ByteLevels, 128> {
    static TW_DEVICE int code(const Block& block, unsigned i) { return block.quants[i] + 128; }
};

template <>
struct Reader<TW_FORMAT_IQ4_NL> : HalfScaled<BlockIQ4NL>, NonLinear {
    static TW_DEVICE int code(const Block& block, unsigned i) { return split_nibble(block.quants, i) ^ kSwapped; }
};

/// The levels are stretched to fill their bytes, and the step shrinks to match.
template <>
struct Reader<TW_FORMAT_MXFP4>
    : WithLevels<TableLevels<codebook_bytes(kDoubledFp4Levels, 0, 8), codebook_bytes(kDoubledFp4Levels, 8, -8)>, 0> {
    using Block = BlockMXFP4;
    using Stored = uint8_t;
    static constexpr int kGroupDepth = Block::kWeights;
    static constexpr bool kHasMinimums = false;

    static TW_DEVICE int code(const Block& block, unsigned i) { return split_nibble(block.quants, i); }
    static TW_DEVICE Stored stored(const Block& block) { return block.exponent; }

    /// 2^(exponent - 131), as a product of two normal numbers.
    static TW_DEVICE Line line(uint32_t exponent) {
        const uint32_t half = exponent / 2;
        return {float_from_bits((half + 62) << kFloatMantissaBits) *
                    float_from_bits((exponent - half + 61) << kFloatMantissaBits),
                0};
    }
};

// Blocks of 256.

template <class GgufBlock, int GroupDepth, int FieldBits, bool HasMinimums>
struct FieldScaled {
    using Block = GgufBlock;
    static constexpr int kGroupDepth = GroupDepth;
    static constexpr int kFieldBits = FieldBits;
    static constexpr bool kHasMinimums = HasMinimums;
    static constexpr int kScaleBias = HasMinimums ? 0 : 1 << (FieldBits - 1);
};

template <class Block, int Bits>
struct SixBitScaled : FieldScaled<Block, 32, 6, true>, WithLevels<CentredLevels<Bits>, 0> {
    static TW_DEVICE int code(const Block& block, unsigned i) {
        if constexpr (Bits == 5) return run_field<4>(block.quants, i) | run_field<1>(block.fifth_bits, i) << 4;
        return run_field<4>(block.quants, i);
    }

    static TW_DEVICE GroupFields fields(const Block& block, unsigned group) {
        const auto [scale, minimum] = unpack_scale_min(block.scales, group);
        return {scale, minimum};
    }
};

template <>
struct Reader<TW_FORMAT_Q4_K> : SixBitScaled<BlockQ4K, 4> {};
template <>
struct Reader<TW_FORMAT_Q5_K> : SixBitScaled<BlockQ5K, 5> {};

template <>
struct Reader<TW_FORMAT_Q6_K> : FieldScaled<BlockQ6K, 16, 8, false>, WithLevels<CentredLevels<6>, 32> {
    static TW_DEVICE int code(const Block& block, unsigned i) {
        return bit_field<4>(block.quants[i / 128 * 64 + i % 64], i / 64 % 2) | run_field<2>(block.high_bits, i) << 4;
    }

    static TW_DEVICE GroupFields fields(const Block& block, unsigned group) {
        return {block.scales[group] + kScaleBias};
    }
};

template <>
struct Reader<TW_FORMAT_Q2_K> : FieldScaled<BlockQ2K, 16, 4, true>, WithLevels<CentredLevels<2>, 0> {
    static TW_DEVICE int code(const Block& block, unsigned i) { return run_field<2>(block.quants, i); }

    static TW_DEVICE GroupFields fields(const Block& block, unsigned group) {
        return {bit_field<4>(block.scales[group], 0), bit_field<4>(block.scales[group], 1)};
    }
};

template <>
struct Reader<TW_FORMAT_Q3_K> : FieldScaled<BlockQ3K, 16, 6, false>, WithLevels<CentredLevels<3>, 4> {
    static TW_DEVICE int code(const Block& block, unsigned i) {
        return run_field<2>(block.quants, i) | run_field<1>(block.third_bits, i) << 2;
    }

    static TW_DEVICE GroupFields fields(const Block& block, unsigned group) {
        return {bit_field<4>(block.scale_nibbles[group % 8], group / 8) |
                bit_field<2>(block.scale_high_bits[group % 4], group / 4) << 4};
    }
};

template <>
struct Reader<TW_FORMAT_IQ4_XS> : FieldScaled<BlockIQ4XS, 32, 6, false>, NonLinear {
    static TW_DEVICE int code(const Block& block, unsigned i) {
        return split_nibble(block.quants + i / 32 * 16, i % 32) ^ kSwapped;
    }

    static TW_DEVICE GroupFields fields(const Block& block, unsigned group) {
        return {bit_field<4>(load_u32(block.scale_nibbles), group) |
                bit_field<2>(load_u16(block.scale_high_bits), group) << 4};
    }
};

}  // namespace tw::gpu

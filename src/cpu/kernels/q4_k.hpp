// Reads the fields of Q4_K, and of Q5_K, which only adds a bit to each quant, from a packed panel, for all of its rows
// at once.
#pragma once

#include "cpu/kernels/decoded.hpp"

namespace tw::cpu {

/// Values of two sub-blocks share a 32-bit word, so that one 16-bit multiply serves both. Pairing sub-block j with
/// j + 2 costs a single mask, because the format keeps four scales to a word.
inline constexpr int kPairs = kSubBlocks / 2;
inline constexpr int kPairDistance = 2;

/// The sub-block in the low half of a pair's word.
constexpr size_t low_sub_block(size_t pair) {
    return pair / 2 * 4 + pair % 2;
}

constexpr unsigned pair_of(unsigned sub_block) {
    return sub_block / 4 * 2 + sub_block % 2;
}

constexpr unsigned half_of(unsigned sub_block) {
    return sub_block / kPairDistance % 2;
}

template <class Isa, class Stored, int32_t Id>
struct SixBitScaled {
    using Block = Stored;
    using Packed = PanelBlock<Isa, Block>;
    using F32 = typename Isa::F32;
    using U32 = typename Isa::U32;
    static constexpr int32_t kId = Id;
    static constexpr bool kHasFifthBit = std::is_same_v<Block, BlockQ5K>;
    static constexpr Grouping kGrouping{.depth = 32, .largest = kHasFifthBit ? 31 : 15, .has_offsets = true};
    static constexpr int kVectors = Isa::kPanelVectors;

    struct Scales {
        F32 d[kVectors];
        F32 dmin[kVectors];
        U32 scale_pairs[kPairs][kVectors];
        U32 min_pairs[kPairs][kVectors];
    };

    /// unpack_scale_min(), for four sub-blocks of every row at a time.
    static TW_ALWAYS_INLINE void decode_scales(const Packed& block, Scales& out) {
        constexpr uint32_t kSixBits = 0x3F3F3F3F;
        constexpr uint32_t kTopTwoOfSix = 0x30303030;
        constexpr uint32_t kPairBytes = 0x00FF00FF;
        TW_UNROLL for (int v = 0; v < kVectors; ++v) {
            out.d[v] = Isa::widen_halves(block.word(offsetof(Block, d), 0, v) & 0xFFFF);
            out.dmin[v] = Isa::widen_halves(block.word(offsetof(Block, d), 0, v) >> 16);
            const U32 first = block.word(offsetof(Block, scales), 0, v);
            const U32 second = block.word(offsetof(Block, scales), 1, v);
            const U32 third = block.word(offsetof(Block, scales), 2, v);
            const U32 scales[] = {first & kSixBits, (third & kNibbles) | ((first >> 2) & kTopTwoOfSix)};
            const U32 mins[] = {second & kSixBits, ((third >> 4) & kNibbles) | ((second >> 2) & kTopTwoOfSix)};
            TW_UNROLL for (int pair = 0; pair < kPairs; ++pair) {
                out.scale_pairs[pair][v] = (scales[pair / 2] >> (pair % 2 * 8)) & kPairBytes;
                out.min_pairs[pair][v] = (mins[pair / 2] >> (pair % 2 * 8)) & kPairBytes;
            }
        }
    }

    static TW_ALWAYS_INLINE void groups(const Packed& block, GroupScales<Isa>* out) {
        using V = Simd<Isa>;
        Scales fields;
        decode_scales(block, fields);
        TW_UNROLL for (unsigned j = 0; j < kSubBlocks; ++j) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                out[j].scale[v] = fields.d[v] * V::to_float(V::half(fields.scale_pairs[pair_of(j)][v], half_of(j)));
                out[j].offset[v] = fields.dmin[v] * V::to_float(V::half(fields.min_pairs[pair_of(j)][v], half_of(j)));
            }
        }
    }

    static TW_ALWAYS_INLINE U32 quants(const Packed& block, size_t sub_block, int word, int v) {
        const U32 low = run_field<4>(block, offsetof(Block, quants), sub_block, word, v);
        if constexpr (kHasFifthBit)
            return low | run_field<1, 4>(block, offsetof(Block, fifth_bits), sub_block, word, v);
        return low;
    }
};

template <class Isa>
using Q4K = SixBitScaled<Isa, BlockQ4K, TW_FORMAT_Q4_K>;

/// Q4_K for ZippedDots. In a panel, run p of the quants holds all of pair p. Each word has two weights of the low
/// sub-block and then the same two of the other; the four words of a quad have 8 of each in their low nibbles, and
/// the next 8 in their high ones.
struct ZippedBlockQ4K : BlockQ4K {
    static constexpr size_t kZippedFrom = offsetof(BlockQ4K, quants);
};

template <class Isa>
using ZippedQ4K = SixBitScaled<Isa, ZippedBlockQ4K, TW_FORMAT_Q4_K>;

/// The same panel, with its quants back in their order.
template <class Isa>
struct UnzippedQ4K : ZippedQ4K<Isa> {
    static TW_ALWAYS_INLINE auto quants(const typename UnzippedQ4K::Packed& block, size_t sub_block, int word, int v) {
        const size_t nibbles = 2 * pair_of(sub_block) + word / 2 % 2;
        const int at = word / 4 * 4 + word % 2 * 2;
        const auto first = ZippedQ4K<Isa>::quants(block, nibbles, at, v);
        const auto second = ZippedQ4K<Isa>::quants(block, nibbles, at + 1, v);
        return Simd<Isa>::half(first, half_of(sub_block)) | Simd<Isa>::half(second, half_of(sub_block)) << 16;
    }
};

template <class Isa>
using Q5K = SixBitScaled<Isa, BlockQ5K, TW_FORMAT_Q5_K>;

}  // namespace tw::cpu

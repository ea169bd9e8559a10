// Reads the fields of Q4_K from a packed panel, for all of its rows at once.
#pragma once

#include "cpu/kernels/panel.hpp"

namespace tw::cpu {

inline constexpr int kBlockDepth = BlockQ4K::kWeights;
inline constexpr int kSubBlocks = BlockQ4K::kSubBlocks;
inline constexpr int kSubBlockDepth = BlockQ4K::kSubBlockWeights;
inline constexpr int kSubBlockWords = kSubBlockDepth / 4;

/// Values of two sub-blocks share a 32-bit word, so that one 16-bit multiply serves both. Pairing sub-block j with
/// j + 2 costs a single mask, because the format keeps four scales to a word.
inline constexpr int kPairs = kSubBlocks / 2;
inline constexpr int kPairDistance = 2;

/// The sub-block in the low half of a pair's word.
constexpr unsigned low_sub_block(unsigned pair) {
    return pair / 2 * 4 + pair % 2;
}

constexpr unsigned pair_of(unsigned sub_block) {
    return sub_block / 4 * 2 + sub_block % 2;
}

constexpr unsigned half_of(unsigned sub_block) {
    return sub_block / kPairDistance % 2;
}

template <class Isa>
struct Q4K {
    using Block = BlockQ4K;
    using Packed = PanelBlock<Isa, Block>;
    using F32 = typename Isa::F32;
    using U32 = typename Isa::U32;
    static constexpr int32_t kId = TW_FORMAT_Q4_K;
    static constexpr int kVectors = Isa::kPanelVectors;
    static constexpr int kHeaderWords = offsetof(Block, quants) / sizeof(uint32_t);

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
            out.d[v] = Isa::widen_halves(block.words[0][v] & 0xFFFF);
            out.dmin[v] = Isa::widen_halves(block.words[0][v] >> 16);
            const U32 first = block.words[1][v];
            const U32 second = block.words[2][v];
            const U32 third = block.words[3][v];
            const U32 scales[] = {first & kSixBits, (third & kNibbles) | ((first >> 2) & kTopTwoOfSix)};
            const U32 mins[] = {second & kSixBits, ((third >> 4) & kNibbles) | ((second >> 2) & kTopTwoOfSix)};
            TW_UNROLL for (int pair = 0; pair < kPairs; ++pair) {
                out.scale_pairs[pair][v] = (scales[pair / 2] >> (pair % 2 * 8)) & kPairBytes;
                out.min_pairs[pair][v] = (mins[pair / 2] >> (pair % 2 * 8)) & kPairBytes;
            }
        }
    }

    /// Four consecutive quants of each row, one to a byte.
    static TW_ALWAYS_INLINE U32 quants(const Packed& block, unsigned sub_block, int word, int v) {
        const auto* run = &block.words[kHeaderWords + sub_block / 2 * kSubBlockWords];
        return (run[word][v] >> (sub_block % 2 * 4)) & kNibbles;
    }

private:
    static constexpr uint32_t kNibbles = 0x0F0F0F0F;
};

}  // namespace tw::cpu

// What every quantised format decodes to, so that a few micro-kernels serve them all:
//
//     weight = scale[g] * (q - centre) - offset[g]        q: an unsigned byte; g: the weight's group of 16 or 32
//
// A format has a Block, its kId and kGrouping, and two functions of one packed block:
//   groups(block, out)            writes each group's scale, and its offset if the format has them
//   quants(block, j, word, v)     four consecutive q of sub-block j, for each row of vector v
#pragma once

#include "cpu/kernels/panel.hpp"

namespace tw::cpu {

struct Grouping {
    int depth;
    int largest;     ///< Of q.
    int centre = 0;  ///< 0 or a power of two.
    bool has_offsets = false;
};

template <class Isa>
struct GroupScales {
    typename Isa::F32 scale[Isa::kPanelVectors];
    typename Isa::F32 offset[Isa::kPanelVectors];
};

inline constexpr uint32_t kEveryByte = 0x01010101;
inline constexpr uint32_t kNibbles = 15 * kEveryByte;

/// The `index`-th field of `Bits` bits in each byte, moved to bit `To` of that byte.
template <int Bits, int To = 0, class U32>
TW_ALWAYS_INLINE U32 byte_field(U32 bytes, unsigned index) {
    constexpr uint32_t kMask = (((1 << Bits) - 1) << To) * kEveryByte;
    return (index * Bits >= To ? bytes >> (index * Bits - To) : bytes << (To - index * Bits)) & kMask;
}

/// The K formats keep fields in runs of 32 bytes: byte l of a run holds weight l of as many sub-blocks as fit.
template <int Bits, int To = 0, class Packed>
TW_ALWAYS_INLINE auto run_field(const Packed& block, size_t offset, unsigned sub_block, int word, int v) {
    constexpr unsigned kPerByte = 8 / Bits;
    return byte_field<Bits, To>(block.word(offset, size_t{sub_block / kPerByte} * kSubBlockWords + word, v),
                                sub_block % kPerByte);
}

/// One block of depth of a panel, in the L1 cache.
template <class Isa>
struct DecodedBlock {
    static constexpr int kSmallestGroup = 16;

    typename Isa::U32 quants[kSubBlocks][kSubBlockWords][Isa::kPanelVectors];
    GroupScales<Isa> groups[kBlockDepth / kSmallestGroup];
    int sub_blocks;

    /// Decoding is most of the work for one token, so it ticks the prefetcher for every line.
    template <class Format>
    static constexpr int kTicksPerSubBlock =
        ceil_div(PanelReader<Isa, typename Format::Block>::kBytes, kCacheLine* kSubBlocks);

    /// Each byte of the quants is XORed with `Flip`.
    template <class Format, uint32_t Flip = 0>
    [[gnu::noinline]] void decode(const typename Format::Packed* __restrict blocks, int count,
                                  Prefetcher<Isa>& prefetcher) __restrict {
        constexpr int kInBlock = Format::Block::kWeights / kSubBlockDepth;
        Prefetcher<Isa> ahead = prefetcher;
        sub_blocks = count;
        TW_KEEP_LOOP for (int first = 0; first < (kInBlock == kSubBlocks ? kSubBlocks : count); first += kInBlock) {
            const auto& block = blocks[first / kInBlock];
            Format::groups(block, groups + first * (kSubBlockDepth / Format::kGrouping.depth));
            // A K block's sub-blocks differ only in their shifts, so they are unrolled and its words are not.
            constexpr int kWordsAtOnce = kSubBlockWords / kInBlock;
            TW_KEEP_LOOP for (int word = 0; word < kSubBlockWords; word += kWordsAtOnce) {
                TW_UNROLL for (int i = 0; i < kSubBlockWords; ++i) {
                    ahead.template spread<kTicksPerSubBlock<Format>, kSubBlockWords>(i);
                    TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v) {
                        const int j = i / kWordsAtOnce;
                        quants[first + j][word + i % kWordsAtOnce][v] =
                            Format::quants(block, j, word + i % kWordsAtOnce, v) ^ (Flip * kEveryByte);
                    }
                }
            }
        }
        prefetcher = ahead;
    }
};

}  // namespace tw::cpu

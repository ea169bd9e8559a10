// Any decoded weights times int8 activations. With the terms of decoded.hpp and rounding.hpp, a block adds
//
//     unit * sum_j(step[j] * sum_g(scale[g] * dot(q_g - centre, x_g) - offset[g] * sum(x_g)))
//
// to each result, over the sub-blocks j and their groups g. Each dot is an exact integer and the floats are added in
// one fixed order, so every tile shape gives the same bits.
#pragma once

#include "cpu/kernels/dots.hpp"

namespace tw::cpu {

template <class Isa, Grouping Groups>
class GroupKernel {
public:
    using V = Simd<Isa>;
    using F32 = typename Isa::F32;
    using U32 = typename Isa::U32;
    using Activations = RoundedBlock<Isa, FloatSteps<Groups.depth>>;
    static constexpr int kVectors = Isa::kPanelVectors;
    static constexpr int kTokens = Isa::kRoundedTokens;

    template <class Format>
    static constexpr int ticks(int micro_tiles) {
        return kSubBlocks * (DecodedBlock<Isa>::template kTicksPerSubBlock<Format> + micro_tiles * kTicks);
    }

    template <class Format>
    TW_ALWAYS_INLINE void load(const typename Format::Packed* blocks, int sub_blocks, int /*micro_tiles*/,
                               Prefetcher<Isa>& prefetcher) {
        block_.template decode<Format, Groups.centre - kCentre>(blocks, sub_blocks, prefetcher);
    }

    template <int Tokens>
    [[gnu::noinline]] void add(const Activations* x, F32 (*sums)[kVectors], Prefetcher<Isa>& prefetcher) const {
        Quants quants{block_, prefetcher};
        F32 totals[Tokens][kVectors] = {};
        TW_KEEP_LOOP for (int j = 0; j < block_.sub_blocks; ++j) {
            U32 dots[kGroups][Tokens][kVectors];
            TW_UNROLL for (int g = 0; g < kGroups; ++g) find_dots(dots[g], quants, x, j, g);
            TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                    F32 share{};
                    TW_UNROLL for (int g = 0; g < kGroups; ++g) share = add_group(share, dots[g][t][v], x[t], j, g, v);
                    totals[t][v] = Isa::fma(share, V::repeat(x[t].steps.steps[j]), totals[t][v]);
                }
            }
        }
        prefetcher = quants.prefetcher;
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) sums[t][v] =
                Isa::fma(totals[t][v], V::repeat(x[t].unit), sums[t][v]);
        }
    }

private:
    static constexpr int kGroups = kSubBlockDepth / Groups.depth;  // in a sub-block
    static constexpr int kGroupWords = kSubBlockWords / kGroups;
    static constexpr int kTicks = 8;  // in a sub-block

    /// A signed dot takes whole bytes as they were before centring, which flipping their top bit gives back.
    static constexpr int kCentre = Isa::kDotIsSigned && Groups.largest > INT8_MAX ? 0 : Groups.centre;

    /// A layer with 16-bit sums cannot take a whole byte, so it takes the two nibbles in turn.
    static constexpr bool kByNibbles = !Isa::kDotFillsLane && 2 * Groups.largest * kMaxQuant > INT16_MAX;
    static constexpr int kLargestPart = kByNibbles ? 15 : Groups.largest;
    /// How many words such a layer can sum before it must widen.
    static constexpr int kRunWords = lesser<int>(kGroupWords, INT16_MAX / (2 * kLargestPart * kMaxQuant));

    struct Quants {
        const DecodedBlock<Isa>& block;
        Prefetcher<Isa> prefetcher;
        int nibble = 0;

        TW_ALWAYS_INLINE U32 get(unsigned j, int word, int v) const {
            return kByNibbles ? byte_field<4>(block.quants[j][word][v], nibble) : block.quants[j][word][v];
        }

        TW_ALWAYS_INLINE void prefetch(int word) {
            if (nibble == 0) prefetcher.template spread<kTicks, kSubBlockWords>(word);
        }
    };

    static TW_ALWAYS_INLINE U32 negated_sum(const Activations& x, int j, int g) {
        return V::repeat(static_cast<uint32_t>(x.steps.negated_sums[j * kGroups + g]));
    }

    template <int Tokens>
    static TW_ALWAYS_INLINE void find_dots(U32 (&dots)[Tokens][kVectors], Quants& quants, const Activations* x, int j,
                                           int g) {
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (U32& dot : dots[t]) dot = negated_sum(x[t], j, g) * kCentre;
        }
        if constexpr (Isa::kDotFillsLane) {
            TW_UNROLL for (int word = 0; word < kGroupWords; ++word)
                add_dots<Isa>(dots, quants, x, j, g * kGroupWords + word);
        } else {
            TW_UNROLL for (int nibble = 0; nibble < (kByNibbles ? 2 : 1); ++nibble) {
                quants.nibble = nibble;
                TW_UNROLL for (int first = 0; first < kGroupWords; first += kRunWords) {
                    add_run(dots, quants, x, j, g * kGroupWords + first, 0x00010001U << (4 * nibble));
                }
            }
        }
    }

    template <int Tokens>
    static TW_ALWAYS_INLINE void add_run(U32 (&dots)[Tokens][kVectors], Quants& quants, const Activations* x, int j,
                                         int first, uint32_t factors) {
        U32 narrow[Tokens][kVectors] = {};
        TW_UNROLL for (int word = 0; word < kRunWords; ++word) add_dots<Isa>(narrow, quants, x, j, first + word);
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) dots[t][v] =
                Isa::add_pair_products(dots[t][v], narrow[t][v], V::repeat(factors));
        }
    }

    TW_ALWAYS_INLINE F32 add_group(F32 share, U32 dot, const Activations& x, int j, int g, int v) const {
        const GroupScales<Isa>& group = block_.groups[j * kGroups + g];
        share = g == 0 ? V::to_float(dot) * group.scale[v] : Isa::fma(V::to_float(dot), group.scale[v], share);
        return Groups.has_offsets ? Isa::fma(V::to_float(negated_sum(x, j, g)), group.offset[v], share) : share;
    }

    DecodedBlock<Isa> block_;
};

}  // namespace tw::cpu

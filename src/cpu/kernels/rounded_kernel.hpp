// Weights times int8 activations. With the weights of formats/q4_k.hpp and the activations of rounding.hpp, a block
// adds
//
//     unit * (d * sum_j(scale[j] * step[j] * dot(q_j, x_j))  -  dmin * sum_j(min[j] * step[j] * sum(x_j)))
//
// to each result. Both sums over j are exact integers, so every tile shape gives the same bits.
#pragma once

#include "cpu/kernels/rounding.hpp"

namespace tw::cpu {

/// The dot products of one sub-block: every row of a panel with each of `Tokens` tokens.
template <class Isa, int Tokens, class Quants, class Activations>
TW_ALWAYS_INLINE void add_dots(typename Isa::U32 (&dots)[Tokens][Isa::kPanelVectors], const Quants& quants,
                               const Activations* x, int sub_block) {
    TW_UNROLL for (int word = 0; word < kSubBlockWords; ++word) {
        typename Isa::U32 weights[Isa::kPanelVectors];
        TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v) weights[v] = quants.get(sub_block, word, v);
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            const auto four_values = Simd<Isa>::repeat(x[t].quants[sub_block][word]);
            TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v) {
                dots[t][v] = Isa::add_dot(dots[t][v], weights[v], four_values);
            }
        }
    }
}

/// For a layer whose add_dot() keeps two 16-bit sums in a lane (16 * 15 * 127 fits). One multiply by scale * step
/// widens and adds them.
template <class Isa>
struct SplitDots {
    using U32 = typename Isa::U32;
    using V = Simd<Isa>;
    static constexpr int kVectors = Isa::kPanelVectors;

    uint32_t steps[kSubBlocks];  ///< Each in both halves of its word.

    TW_ALWAYS_INLINE void set(const SubBlockFacts& facts) {
        for (int j = 0; j < kSubBlocks; ++j) steps[j] = pair_word(facts.steps[j], facts.steps[j]);
    }

    template <int Tokens, class Quants, class Activations>
    static TW_ALWAYS_INLINE void add_pair(U32 (&totals)[Tokens][kVectors], const U32 (&scale_pairs)[kVectors],
                                          const Quants& quants, const Activations* x, int /*pair*/, int low) {
        TW_UNROLL for (int half = 0; half < 2; ++half) {
            const int j = low + half * kPairDistance;
            U32 dots[Tokens][kVectors] = {};
            add_dots<Isa>(dots, quants, x, j);
            TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                const U32 scale = V::repeat_half(scale_pairs[v], half);
                TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                    const U32 factor = V::multiply_pairs(scale, V::repeat(x[t].steps.steps[j]));
                    totals[t][v] = Isa::add_pair_products(totals[t][v], dots[t][v], factor);
                }
            }
        }
    }

    TW_ALWAYS_INLINE U32 finish(U32 total, const U32 (& /*scale_pairs*/)[kPairs][kVectors], int /*v*/) const {
        return total;
    }
};

/// For a layer whose add_dot() keeps one 32-bit sum in a lane. Its multipliers are the limit, so two sub-blocks' dots
/// are squeezed into one lane and scaled together: the first is shifted up, and the second is summed below it.
///
/// A dot nearly always fits 16 bits. Where the activations are so lopsided that it might not, it is centred by taking
/// 8 from each weight (8 * 32 * 127 fits), and finish() gives back what was taken.
template <class Isa>
struct PairedDots {
    using U32 = typename Isa::U32;
    using V = Simd<Isa>;
    static constexpr int kVectors = Isa::kPanelVectors;
    /// Added to the low dot so that it cannot borrow from the high one, and then flipped away.
    static constexpr uint32_t kLowBias = 0x8000;

    uint32_t step_pairs[kPairs];
    uint32_t offsets[kPairs];  ///< kLowBias, less both centres.
    bool is_centred;

    TW_ALWAYS_INLINE void set(const SubBlockFacts& facts) {
        constexpr int32_t kLargestWeight = 15;
        constexpr int32_t kCentre = 8;
        int32_t centres[kSubBlocks];
        int32_t any = 0;
        for (int j = 0; j < kSubBlocks; ++j) {
            const int32_t one_sided = (facts.magnitudes[j] + greater(facts.sums[j], -facts.sums[j])) / 2;
            centres[j] = kLargestWeight * one_sided > INT16_MAX ? kCentre * facts.sums[j] : 0;
            any |= centres[j];
        }
        is_centred = any != 0;
        TW_UNROLL for (int pair = 0; pair < kPairs; ++pair) {
            const int low = low_sub_block(pair);
            step_pairs[pair] = pair_word(facts.steps[low], facts.steps[low + kPairDistance]);
            offsets[pair] = kLowBias - pair_word(0, centres[low + kPairDistance]) - centres[low];
        }
    }

    template <int Tokens, class Quants, class Activations>
    static TW_ALWAYS_INLINE void add_pair(U32 (&totals)[Tokens][kVectors], const U32 (&scale_pairs)[kVectors],
                                          const Quants& quants, const Activations* x, int pair, int low) {
        U32 dots[Tokens][kVectors] = {};
        add_dots<Isa>(dots, quants, x, low + kPairDistance);
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (U32& dot : dots[t]) dot = (dot << 16) + x[t].steps.offsets[pair];
        }
        add_dots<Isa>(dots, quants, x, low);
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                const U32 factors = V::multiply_pairs(scale_pairs[v], V::repeat(x[t].steps.step_pairs[pair]));
                totals[t][v] = Isa::add_pair_products(totals[t][v], dots[t][v] ^ kLowBias, factors);
            }
        }
    }

    TW_ALWAYS_INLINE U32 finish(U32 total, const U32 (&scale_pairs)[kPairs][kVectors], int v) const {
        if (is_centred) [[unlikely]] {
            TW_KEEP_LOOP for (int pair = 0; pair < kPairs; ++pair) {
                const uint32_t centres = (2 * kLowBias - offsets[pair]) ^ kLowBias;
                const U32 factors = V::multiply_pairs(scale_pairs[pair][v], V::repeat(step_pairs[pair]));
                total = Isa::add_pair_products(total, V::repeat(centres), factors);
            }
        }
        return total;
    }
};

template <class Isa, class Format>
class RoundedKernel {
public:
    using V = Simd<Isa>;
    using F32 = typename Isa::F32;
    using U32 = typename Isa::U32;
    using Dots = std::conditional_t<Isa::kDotFillsLane, PairedDots<Isa>, SplitDots<Isa>>;
    using Activations = RoundedBlock<Isa, Dots>;
    using Packed = typename Format::Packed;
    static constexpr int kVectors = Isa::kPanelVectors;
    static constexpr int kTokens = Isa::kRoundedTokens;

    /// Gets ready for all the tokens of a tile.
    TW_ALWAYS_INLINE void load(const Packed& block, int64_t tokens) {
        Format::decode_scales(block, scales_);
        TW_UNROLL for (F32& dmin : scales_.dmin) dmin *= -kSumUnit;
        packed_.block = &block;
        is_unpacked_ = tokens >= Isa::kUnpackFromTokens;
        if (is_unpacked_) unpacked_.fill(block);
    }

    /// Adds the block's share to sums[0..Tokens), and advances `prefetcher` over one block if it is not null.
    template <int Tokens>
    TW_ALWAYS_INLINE void add(const Activations* x, F32 (*sums)[kVectors], Prefetcher<Isa>* prefetcher) const {
        if (is_unpacked_) return add_from<Tokens>(unpacked_, x, sums, prefetcher);
        add_from<Tokens>(packed_, x, sums, prefetcher);
    }

private:
    struct PackedQuants {
        const Packed* block;

        TW_ALWAYS_INLINE U32 get(int j, int word, int v) const { return Format::quants(*block, j, word, v); }
    };

    /// A byte for each weight: worth a pass through the cache once many tokens share it.
    struct UnpackedQuants {
        U32 bytes[kSubBlocks][kSubBlockWords][kVectors];

        TW_ALWAYS_INLINE U32 get(int j, int word, int v) const { return bytes[j][word][v]; }

        [[gnu::noinline]] void fill(const Packed& block) {
            TW_KEEP_LOOP for (int word = 0; word < kSubBlockWords; ++word) {
                TW_UNROLL for (int j = 0; j < kSubBlocks; ++j) {
                    TW_UNROLL for (int v = 0; v < kVectors; ++v) bytes[j][word][v] = Format::quants(block, j, word, v);
                }
            }
        }
    };

    template <int Tokens, class Quants>
    [[gnu::noinline]] void add_from(const Quants& quants, const Activations* x, F32 (*sums)[kVectors],
                                    Prefetcher<Isa>* prefetcher) const {
        constexpr int kLinesPerPair = sizeof(Packed) / kCacheLine / kPairs;
        U32 totals[Tokens][kVectors] = {};
        // Two pairs to a round, which makes each one's choice of nibble a constant.
        TW_KEEP_LOOP for (unsigned round = 0; round < kPairs / 2; ++round) {
            TW_UNROLL for (unsigned nibble = 0; nibble < 2; ++nibble) {
                const unsigned pair = 2 * round + nibble;
                if (prefetcher != nullptr) prefetcher->template advance<kLinesPerPair>();
                Dots::add_pair(totals, scales_.scale_pairs[pair], quants, x, pair, 4 * round + nibble);
            }
        }
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                U32 minimums{};
                TW_UNROLL for (int pair = 0; pair < kPairs; ++pair) {
                    minimums =
                        Isa::add_pair_products(minimums, scales_.min_pairs[pair][v], V::repeat(x[t].sum_pairs[pair]));
                }
                const U32 total = x[t].steps.finish(totals[t][v], scales_.scale_pairs, v);
                const F32 share = Isa::fma(V::to_float(minimums), scales_.dmin[v], V::to_float(total) * scales_.d[v]);
                sums[t][v] = Isa::fma(share, V::repeat(x[t].unit), sums[t][v]);
            }
        }
    }

    typename Format::Scales scales_;
    UnpackedQuants unpacked_;
    PackedQuants packed_;
    bool is_unpacked_;
};

}  // namespace tw::cpu

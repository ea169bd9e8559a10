// Q4_K weights times int8 activations. In the terms of formats/q4_k.hpp and rounding.hpp, a block adds
//
//     unit * (d * sum_j(scale[j] * step[j] * dot(q_j, x_j))  -  dmin * sum_j(min[j] * step[j] * sum(x_j)))
//
// to each result. Both sums over j are exact integers, so every tile shape gives the same bits.
#pragma once

#include "cpu/kernels/dots.hpp"

namespace tw::cpu {

template <class Isa, class Format, class Dots = typename DotsOf<Isa>::type>
class RoundedKernel {
public:
    using V = Simd<Isa>;
    using F32 = typename Isa::F32;
    using U32 = typename Isa::U32;
    using Activations = RoundedBlock<Isa, Dots>;
    using Packed = typename Format::Packed;
    static constexpr int kVectors = Isa::kPanelVectors;
    static constexpr int kTokens = Isa::kRoundedTokens;

    template <class>
    static constexpr int ticks(int /*tokens*/, int micro_tiles) {
        return kSubBlocks * (kFirstTicks + (micro_tiles - 1) * kLaterTicks);
    }

    template <class>
    TW_ALWAYS_INLINE void load(const Packed* block, int /*sub_blocks*/, int micro_tiles,
                               Prefetcher<Isa>& /*prefetcher*/) {
        Format::decode_scales(*block, scales_);
        TW_UNROLL for (F32& dmin : scales_.dmin) dmin *= -kSumUnit;
        Dots::arrange(scales_.scale_pairs, arranged_scales_);
        packed_ = block;
        source_ = micro_tiles == 1 ? Source::kPacked : Source::kUnpacking;
    }

    /// Adds the block's share to sums[0..Tokens).
    template <int Tokens>
    TW_ALWAYS_INLINE void add(const Activations* x, F32 (*sums)[kVectors], Prefetcher<Isa>& prefetcher) {
        if (source_ == Source::kUnpacked) return add_from<Tokens, Source::kUnpacked>(x, sums, prefetcher);
        if (source_ == Source::kPacked) return add_from<Tokens, Source::kPacked>(x, sums, prefetcher);
        add_from<Tokens, Source::kUnpacking>(x, sums, prefetcher);
        source_ = Source::kUnpacked;
    }

protected:
    /// Ticks of the prefetcher in each sub-block. The first micro tile may be the only one, so it covers every line.
    static constexpr int kFirstTicks = ceil_div<int>(sizeof(Packed) / kCacheLine, kSubBlocks);
    static constexpr int kLaterTicks = 4;

    using Unpacked = U32[kSubBlocks][kSubBlockWords][kVectors];

    /// The first micro tile unpacks the quants to a byte each. If others follow, it leaves those in the L1 cache.
    enum class Source { kPacked, kUnpacking, kUnpacked };

    template <Source From>
    struct Quants {
        static constexpr bool kIsPacked = From != Source::kUnpacked;
        static constexpr bool kIsShared = From != Source::kPacked;
        const Packed* packed;
        Unpacked& unpacked;
        Prefetcher<Isa> prefetcher;

        TW_ALWAYS_INLINE U32 get(size_t j, int word, int v) {
            if constexpr (From == Source::kUnpacked) return unpacked[j][word][v];
            if constexpr (From == Source::kPacked) return Format::quants(*packed, j, word, v);
            return unpacked[j][word][v] = Format::quants(*packed, j, word, v);
        }

        TW_ALWAYS_INLINE void prefetch(int word) {
            prefetcher.template spread<kIsPacked ? kFirstTicks : kLaterTicks, kSubBlockWords>(word);
        }
    };

    template <int Tokens, Source From, class Loop = Dots>
    [[gnu::noinline]] void add_from(const Activations* x, F32 (*sums)[kVectors], Prefetcher<Isa>& prefetcher) {
        Quants<From> quants{packed_, unpacked_, prefetcher};
        U32 totals[Tokens][kVectors] = {};
        Loop::add_block(totals, arranged_scales_, quants, x);
        prefetcher = quants.prefetcher;
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                U32 minimums{};
                TW_UNROLL for (int pair = 0; pair < kPairs; ++pair) {
                    minimums =
                        Isa::add_pair_products(minimums, scales_.min_pairs[pair][v], V::repeat(x[t].sum_pairs[pair]));
                }
                const F32 share =
                    Isa::fma(V::to_float(minimums), scales_.dmin[v], V::to_float(totals[t][v]) * scales_.d[v]);
                sums[t][v] = Isa::fma(share, V::repeat(x[t].unit), sums[t][v]);
            }
        }
    }

    typename Format::Scales scales_;
    typename Dots::Scales arranged_scales_;
    Unpacked unpacked_;
    const Packed* packed_;
    Source source_;
};

}  // namespace tw::cpu

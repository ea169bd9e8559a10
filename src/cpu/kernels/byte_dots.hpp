// GroupKernel's inner loop for quants of a whole byte, on a layer whose add_dot() keeps 16-bit sums, which two such
// products could overflow. Both sides are widened to 16 bits instead. That takes fewer instructions than any way of
// splitting the bytes, and the activations keep eight more bits, so they need no steps.
#pragma once

#include "cpu/kernels/rounding.hpp"

namespace tw::cpu {

template <class Isa>
class ByteDots {
    using V = Simd<Isa>;
    using F32 = typename Isa::F32;
    using U32 = typename Isa::U32;
    static constexpr int kVectors = Isa::kPanelVectors;

public:
    /// Bytes 0 and 2 of each word, and then 1 and 3, without their centre.
    static constexpr int kPlanes = 2;
    static constexpr int kTicks = 4;
    /// Writing two planes out costs about as much as cutting them again. A fifth token would leave no register to do it
    /// in.
    static constexpr int kPackedTokens = Isa::kPackedTiles > 1 ? 4 : 1;
    static constexpr int kPackedTiles = Isa::kPackedTiles;

    static TW_ALWAYS_INLINE U32 byte_form(U32 quants) { return quants ^ (kByteCentre * kEveryByte); }

    static TW_ALWAYS_INLINE U32 plane(U32 bytes, int index) {
        using I16 = typename Isa::I16;
        return (U32)((I16)(index == 0 ? (U32)((typename Isa::U16)bytes << 8) : bytes) >> 8);
    }

    struct alignas(kCacheLine / 2) Activations {
        FineQuants quants;
        float unit;

        TW_ALWAYS_INLINE void prepare(const std::byte* floats) { unit = Rounder<Isa>::round_finely(floats, quants); }
    };

    /// No sum overflows: 32 * 128 * 32767 < 2^31.
    template <int Tokens, class Quants>
    static TW_ALWAYS_INLINE void add_sub_block(F32 (&totals)[Tokens][kVectors], const GroupScales<Isa>* group,
                                               Quants& quants, const Activations* x, size_t j) {
        if constexpr (Isa::kPrefetchesTokens && Tokens >= kPackedTokens) prefetch_next_tile<Tokens, kSubBlocks>(x, j);
        U32 dots[Tokens][kVectors] = {};
        TW_UNROLL for (int i = 0; i < kSubBlockWords * kPlanes; ++i) {
            const int word = i / kPlanes;
            quants.plane = i % kPlanes;
            quants.prefetch(word);
            U32 weights[kVectors];
            TW_UNROLL for (int v = 0; v < kVectors; ++v) weights[v] = quants.get(j, word, v);
            TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                const U32 pair = V::repeat(x[t].quants[j][word][i % kPlanes]);
                TW_UNROLL for (int v = 0; v < kVectors; ++v) dots[t][v] =
                    Isa::opaque(Isa::add_pair_products(dots[t][v], weights[v], pair));
            }
        }
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) totals[t][v] =
                Isa::fma(V::to_float(dots[t][v]), group->scale[v], totals[t][v]);
        }
    }
};

}  // namespace tw::cpu

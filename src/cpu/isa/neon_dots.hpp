// What the NEON layers share: sdot, and the scaling of Q4_K's dots. Include it inside a target stretch, if any.
//
// The dot products are assembly, because GCC 12 ties their intrinsics to an architecture level that may clash with
// -march. They are volatile, which keeps GCC from hoisting a whole loop's loads and spilling the sums.
#pragma once

#include "cpu/isa/neon_128.hpp"
#include "cpu/kernels/dots.hpp"

namespace tw::cpu {

template <class Layer>
struct DotprodVectors : NeonVectors<Layer> {
    using U32 = Vectors<4>::U32;
    static constexpr bool kDotFillsLane = true;

    static TW_ALWAYS_INLINE U32 add_dot(U32 sum, U32 weights, U32 x) {
        asm volatile("sdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(weights), "w"(x));
        return sum;
    }

    /// add_dot() with one lane of x for every row. `lane` is a constant once the caller's loop is unrolled.
    static TW_ALWAYS_INLINE U32 add_lane_dot(U32 sum, U32 weights, U32 x, int lane) {
        if (lane == 0) asm volatile("sdot %0.4s, %1.16b, %2.4b[0]" : "+w"(sum) : "w"(weights), "w"(x));
        if (lane == 1) asm volatile("sdot %0.4s, %1.16b, %2.4b[1]" : "+w"(sum) : "w"(weights), "w"(x));
        if (lane == 2) asm volatile("sdot %0.4s, %1.16b, %2.4b[2]" : "+w"(sum) : "w"(weights), "w"(x));
        if (lane == 3) asm volatile("sdot %0.4s, %1.16b, %2.4b[3]" : "+w"(sum) : "w"(weights), "w"(x));
        return sum;
    }
};

/// The dots of one sub-block with `Tokens` tokens, by sdot.
template <class Isa, int Tokens>
struct LaneTile {
    using U32 = typename Isa::U32;
    U32 dots[Tokens][Isa::kPanelVectors];

    template <class Quants, class Activations>
    TW_ALWAYS_INLINE void multiply(Quants& quants, const Activations* x, unsigned j) {
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (U32& dot : dots[t]) dot = Isa::reload(Isa::kZero);
        }
        TW_UNROLL for (int word = 0; word < kSubBlockWords; ++word) add_dots<Isa>(dots, quants, x, j, word);
    }

    [[nodiscard]] TW_ALWAYS_INLINE U32 wide(int t, int v) const { return dots[t][v]; }
    [[nodiscard]] TW_ALWAYS_INLINE int16x8_t narrow(int t) const { return Isa::low_halves(dots[t][0], dots[t][1]); }
};

/// A 32-bit multiply costs these cores as much as two dot products, and a widening one as much as one. So a token's
/// dots with all eight rows are cut to 16 bits, unless its activations are so lopsided that they might not fit.
template <class Isa>
struct NarrowedDots {
    using U32 = typename Isa::U32;
    using I32 = typename Isa::I32;
    static constexpr int kVectors = Isa::kPanelVectors;
    static_assert(kVectors == 2);

    uint8x8_t steps[kSubBlocks];  ///< Each repeated for every row.
    uint8_t is_lopsided;          ///< Not a bool, since the workspace may hold any byte.

    TW_ALWAYS_INLINE void set(const SubBlockFacts& facts) {
        is_lopsided = facts.is_lopsided();
        TW_UNROLL for (int j = 0; j < kSubBlocks; ++j) steps[j] = vdup_n_u8(static_cast<uint8_t>(facts.steps[j]));
    }

    /// A byte for each row.
    using Scales = uint8x8_t[kSubBlocks];

    static TW_ALWAYS_INLINE void arrange(const U32 (&scale_pairs)[kPairs][kVectors], Scales& scales) {
        TW_UNROLL for (unsigned pair = 0; pair < kPairs; ++pair) {
            const uint16x8x2_t halves = vuzpq_u16((uint16x8_t)scale_pairs[pair][0], (uint16x8_t)scale_pairs[pair][1]);
            scales[low_sub_block(pair)] = vmovn_u16(halves.val[0]);
            scales[low_sub_block(pair) + kPairDistance] = vmovn_u16(halves.val[1]);
        }
    }

    template <int Tokens, class Quants, class Activations>
    static TW_ALWAYS_INLINE void add_block(U32 (&totals)[Tokens][kVectors], const Scales& scales, Quants& quants,
                                           const Activations* x) {
        bool might_overflow = false;
        TW_UNROLL for (int t = 0; t < Tokens; ++t) might_overflow |= x[t].steps.is_lopsided;
        // With both nibbles in one round, the low one needs no shift.
        constexpr unsigned kRound = Quants::kIsPacked ? 2 : 1;
        TW_KEEP_LOOP for (unsigned round = 0; round < kSubBlocks / kRound; ++round) {
            TW_UNROLL for (unsigned i = 0; i < kRound; ++i) {
                asm volatile("" ::: "memory");  // Keeping the packed words for the other nibble would spill.
                const unsigned j = round * kRound + i;
                typename Isa::template Tile<Tokens> tile;
                tile.multiply(quants, x, j);
                if (might_overflow) [[unlikely]] {
                    TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                        const uint16x8_t factors = vmull_u8(scales[j], x[t].steps.steps[j]);
                        totals[t][0] += tile.wide(t, 0) * vmovl_u16(vget_low_u16(factors));
                        totals[t][1] += tile.wide(t, 1) * vmovl_high_u16(factors);
                    }
                } else {
                    TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                        add_narrow(totals[t], tile.narrow(t), (int16x8_t)vmull_u8(scales[j], x[t].steps.steps[j]));
                    }
                }
            }
        }
    }

private:
    static TW_ALWAYS_INLINE void add_narrow(U32 (&totals)[kVectors], int16x8_t dots, int16x8_t factors) {
        asm("smlal %0.4s, %1.4h, %2.4h" : "+w"(totals[0]) : "w"(dots), "w"(factors));
        asm("smlal2 %0.4s, %1.8h, %2.8h" : "+w"(totals[1]) : "w"(dots), "w"(factors));
    }
};

}  // namespace tw::cpu

// What the inner loops of i8mm share. smmla multiplies eight bytes of two tokens by eight bytes of two rows:
//
//     { t0.r0, t0.r1, t1.r0, t1.r1 }
//
// It finishes a sub-block in four instructions, so every other one counts. Both operands are therefore laid out for it
// ahead of the loop, and the results are scaled as they lie. They return to a row in each lane once for each block.
#pragma once

#include "cpu/isa/neon_dots.hpp"

namespace tw::cpu {

/// A token and the one before it, eight bytes of each in turn, and `Numbers` of their numbers as { t0, t0, t1, t1 }.
///
/// Each token's block holds one as `steps.pair`, so a tile may start at any token. A token fills half of its own and
/// half of the next block's, for which the workspace ends with a spare block. The half of a pair that has no token may
/// hold anything, since its results are dropped.
template <class Isa, int Numbers>
struct TokenPair {
    using U32 = typename Isa::U32;
    U32 quants[kSubBlocks][kSubBlockWords / 2];
    U32 numbers[Numbers];

    /// `number(i)` gives 32 bits.
    template <class Block, class Number>
    static TW_ALWAYS_INLINE void fill(Block* block, const Number& number) {
        const auto put = [](U32& own, U32& next, uint64_t bits) {
            std::memcpy(reinterpret_cast<std::byte*>(&own) + sizeof bits, &bits, sizeof bits);
            std::memcpy(&next, &bits, sizeof bits);
        };
        TokenPair& own = block[0].steps.pair;
        TokenPair& next = block[1].steps.pair;
        for (int j = 0; j < kSubBlocks; ++j) {
            for (int i = 0; i < kSubBlockWords / 2; ++i) {
                put(own.quants[j][i], next.quants[j][i], Simd<Isa>::template load<uint64_t>(&block->quants[j][2 * i]));
            }
        }
        for (int i = 0; i < Numbers; ++i) {
            const uint64_t bits = __builtin_bit_cast(uint32_t, number(i));
            put(own.numbers[i], next.numbers[i], bits | bits << 32);
        }
    }
};

/// A vector for each pair of tokens and pair of rows.
template <class Isa, int Tokens, class Vector>
struct MatrixTile {
    static constexpr int kTokenPairs = ceil_div(Tokens, 2);
    static constexpr int kRowPairs = 2 * Isa::kPanelVectors;

    Vector at[kTokenPairs][kRowPairs];

    template <class Block>
    static TW_ALWAYS_INLINE const auto& pair(const Block* x, int index) {
        return x[2 * index + 1].steps.pair;
    }

    TW_ALWAYS_INLINE void start_from(const Vector& start) {
        TW_UNROLL for (int i = 0; i < kTokenPairs * kRowPairs; ++i) at[i / kRowPairs][i % kRowPairs] =
            Isa::reload(start);
    }

    /// Adds the dots of `word` and the next for the rows of vector v. `rows` are those two words, zipped.
    template <class Block>
    TW_ALWAYS_INLINE void multiply(const Block* x, size_t j, int word, int v, uint32x4x2_t rows) {
        TW_UNROLL for (int i = 0; i < 2 * kTokenPairs; ++i) {
            asm volatile("smmla %0.4s, %1.16b, %2.16b"
                         : "+w"(at[i / 2][2 * v + i % 2])
                         : "w"(pair(x, i / 2).quants[j][word / 2]), "w"(rows.val[i % 2]));
        }
    }

    /// Back to a row in each lane.
    TW_ALWAYS_INLINE void store(Vector (&out)[Tokens][Isa::kPanelVectors]) const {
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v) {
                const auto first = (uint64x2_t)at[t / 2][2 * v];
                const auto second = (uint64x2_t)at[t / 2][2 * v + 1];
                out[t][v] = (Vector)(t % 2 == 0 ? vzip1q_u64(first, second) : vzip2q_u64(first, second));
            }
        }
    }
};

/// A number for each of four rows, as { r0, r1, r0, r1 } and { r2, r3, r2, r3 }.
template <class Vector>
TW_ALWAYS_INLINE void spread_rows(Vector rows, Vector* out) {
    out[0] = __builtin_shufflevector(rows, rows, 0, 1, 0, 1);
    out[1] = __builtin_shufflevector(rows, rows, 2, 3, 2, 3);
}

}  // namespace tw::cpu

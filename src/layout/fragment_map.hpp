// Which element of a matrix each lane of a tensor-core instruction holds in each of its registers.
//
// In a kernel, make the map a local constant. It then folds to a few shifts and masks:
//
//   constexpr FragmentMap c = fragment_map(kMmaM16N8K16, Operand::kC);
//   y[c.row(lane, e)][c.column(lane, e)] = sums[e];
#pragma once

#include <cstdint>

#include "base/portability.hpp"

namespace tw {

/// No side of an instruction exceeds 256.
inline constexpr int kMaxSideBits = 8;

/// Copies chosen bits of an index to new places. Bits that move equally far share one mask and one shift.
class BitMoves {
    struct Move {
        int mask = 0;
        int shift = 0;
    };

    // Recursion, because a constant map only folds if every compiler unrolls this. It stands above its caller,
    // or clang cannot evaluate it at compile time.
    template <int I>
    [[nodiscard]] TW_HOST_DEVICE TW_ALWAYS_INLINE constexpr int apply(int index) const {
        if constexpr (I == kMaxSideBits) {
            return 0;
        } else {
            const int bits = index & moves_[I].mask;
            const int shift = moves_[I].shift;
            return (shift >= 0 ? bits << shift : bits >> -shift) | apply<I + 1>(index);
        }
    }

    Move moves_[kMaxSideBits];

public:
    /// At most kMaxSideBits calls.
    TW_HOST_DEVICE constexpr void add(int from, int to) {
        int i = 0;
        while (moves_[i].mask != 0 && moves_[i].shift != to - from) ++i;
        moves_[i] = {moves_[i].mask | (1 << from), to - from};
    }

    TW_HOST_DEVICE constexpr int operator()(int index) const { return apply<0>(index); }
};

/// A row or a column number. The two parts are summed, so that an element's part becomes an address's constant offset.
struct FragmentCoordinate {
    BitMoves of_lane;
    BitMoves of_element;
    int extent = 1;

    TW_HOST_DEVICE constexpr int operator()(int lane, int element) const { return of_lane(lane) + of_element(element); }
};

/// A is m by k, B is k by n, and C is m by n. Narrow elements fill a 32-bit register from its low end.
struct FragmentMap {
    FragmentCoordinate row;
    FragmentCoordinate column;
    int lanes = 0;
    int elements = 0;  ///< In each lane; 0 for an operand that the instruction reads from shared memory.

    /// How many lanes hold each element of the matrix.
    [[nodiscard]] TW_HOST_DEVICE constexpr int copies() const {
        return lanes * elements / (row.extent * column.extent);
    }
};

}  // namespace tw

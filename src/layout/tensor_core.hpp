// The descriptor of an instruction C[m,n] += A[m,k] * B[k,n], and the fragment maps that follow from it.
//
// Every axis is one bit of a row, a column or a depth. `opts` names the bits of n and m: each entry claims the lowest
// free bit of its dimension (digit 0 is n, 1 is m), for the lane (l) or for the element index (u). The j-th l entry is
// axis lj, the j-th u entry is axis uj, and rj is bit j of k. That is C's map; a swizzle reorders the axes for A or B.
#pragma once

#include <cstdint>

#include "base/portability.hpp"
#include "layout/fragment_map.hpp"

namespace tw {

enum class Operand { kA, kB, kC };

TW_HOST_DEVICE constexpr const char* operand_name(Operand operand) {
    return operand == Operand::kA ? "A" : operand == Operand::kB ? "B" : "C";
}

inline constexpr char kLocal = 'l';
inline constexpr char kUpcast = 'u';
inline constexpr char kReduce = 'r';

struct Axis {
    char kind = kLocal;
    uint8_t number = 0;

    friend constexpr bool operator==(const Axis&, const Axis&) = default;
};

/// ceil(log2(value)), for value <= 2^30.
TW_HOST_DEVICE constexpr int index_bits(int value) {
    int bits = 0;
    while ((1 << bits) < value) ++bits;
    return bits;
}

struct AxisList {
    static constexpr int kCapacity = 3 * kMaxSideBits;

    Axis axes[kCapacity];
    int size = 0;

    constexpr AxisList() = default;

    /// From a literal such as "l0 l1 u0". A caller's text goes through parse_axes(), which checks it.
    TW_HOST_DEVICE constexpr AxisList(const char* text) {
        for (; *text != '\0'; ++text) {
            if (*text >= '0' && *text <= '9') {
                axes[size - 1].number = static_cast<uint8_t>(axes[size - 1].number * 10 + *text - '0');
            } else if (*text != ' ') {
                push({*text, 0});
            }
        }
    }

    TW_HOST_DEVICE constexpr void push(Axis axis) { axes[size++] = axis; }
    TW_HOST_DEVICE constexpr void push(char kind, int number) { push({kind, static_cast<uint8_t>(number)}); }
    TW_HOST_DEVICE constexpr void append(const AxisList& other) {
        for (const Axis axis : other) push(axis);
    }
    [[nodiscard]] TW_HOST_DEVICE constexpr const Axis* begin() const { return axes; }
    [[nodiscard]] TW_HOST_DEVICE constexpr const Axis* end() const { return axes + size; }

    [[nodiscard]] TW_HOST_DEVICE constexpr AxisList slice(int first, int last) const {
        AxisList part;
        for (int i = first; i < last; ++i) part.push(axes[i]);
        return part;
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr int count(char kind) const {
        int total = 0;
        for (const Axis axis : *this) total += axis.kind == kind ? 1 : 0;
        return total;
    }
};

/// The lane's bits are `local`. The element index's bits are the last ones of `reduce` followed by `upcast`.
struct Swizzle {
    AxisList local;
    AxisList upcast;
    AxisList reduce;

    [[nodiscard]] TW_HOST_DEVICE constexpr const AxisList& of_kind(char kind) const {
        return kind == kLocal ? local : kind == kUpcast ? upcast : reduce;
    }
};

/// An instruction less its element types, which do not change its maps.
struct TensorCoreShape {
    int m = 0;
    int n = 0;
    int k = 0;
    int threads = 0;
    int a_elements = 0;
    int b_elements = 0;  ///< 0 when B is read from shared memory; swizzle_b is then empty.
    int c_elements = 0;
    AxisList opts;
    Swizzle swizzle_a;
    Swizzle swizzle_b;

    [[nodiscard]] TW_HOST_DEVICE constexpr int elements(Operand operand) const {
        return operand == Operand::kA ? a_elements : operand == Operand::kB ? b_elements : c_elements;
    }
    [[nodiscard]] TW_HOST_DEVICE constexpr const Swizzle& swizzle(Operand operand) const {
        return operand == Operand::kA ? swizzle_a : swizzle_b;
    }
};

/// The first two are the digits of `opts`.
enum class Dimension { kN = 0, kM = 1, kK = 2 };

struct DimensionBit {
    Dimension dimension = Dimension::kK;
    int bit = 0;
};

/// Where an axis stands in the list "opts, then r0, r1, ...", or -1 if `opts` has no such axis.
TW_HOST_DEVICE constexpr int axis_position(const AxisList& opts, Axis axis) {
    if (axis.kind == kReduce) return opts.size + axis.number;
    for (int i = 0, seen = 0; i < opts.size; ++i) {
        if (opts.axes[i].kind == axis.kind && seen++ == axis.number) return i;
    }
    return -1;
}

TW_HOST_DEVICE constexpr DimensionBit dimension_bit(const AxisList& opts, Axis axis) {
    if (axis.kind == kReduce) return {Dimension::kK, axis.number};
    const int position = axis_position(opts, axis);
    const int digit = opts.axes[position].number;
    int bit = 0;
    for (int i = 0; i < position; ++i) bit += opts.axes[i].number == digit ? 1 : 0;
    return {static_cast<Dimension>(digit), bit};
}

TW_HOST_DEVICE constexpr AxisList numbered_axes(char kind, int count) {
    AxisList list;
    for (int j = 0; j < count; ++j) list.push(kind, j);
    return list;
}

/// Every axis, in the order of the list "opts, then r0, r1, ...".
TW_HOST_DEVICE constexpr AxisList all_axes(const TensorCoreShape& shape) {
    AxisList axes;
    for (const Axis entry : shape.opts) axes.push(entry.kind, axes.count(entry.kind));
    axes.append(numbered_axes(kReduce, index_bits(shape.k)));
    return axes;
}

/// The axes behind the bits of the lane, lowest first.
TW_HOST_DEVICE constexpr AxisList lane_axes(const TensorCoreShape& shape, Operand operand) {
    return operand == Operand::kC ? numbered_axes(kLocal, shape.opts.count(kLocal)) : shape.swizzle(operand).local;
}

/// The axes behind the bits of the element index, lowest first.
TW_HOST_DEVICE constexpr AxisList element_axes(const TensorCoreShape& shape, Operand operand) {
    const int bits = index_bits(shape.elements(operand));
    if (operand == Operand::kC) return numbered_axes(kUpcast, bits);
    AxisList all = shape.swizzle(operand).reduce;
    all.append(shape.swizzle(operand).upcast);
    return all.slice(all.size - bits, all.size);
}

TW_HOST_DEVICE constexpr BitMoves moves_into(Dimension dimension, const AxisList& opts, const AxisList& axes) {
    BitMoves moves;
    for (int from = 0; from < axes.size; ++from) {
        const DimensionBit to = dimension_bit(opts, axes.axes[from]);
        if (to.dimension == dimension) moves.add(from, to.bit);
    }
    return moves;
}

TW_HOST_DEVICE constexpr Dimension row_dimension(Operand operand) {
    return operand == Operand::kB ? Dimension::kK : Dimension::kM;
}

TW_HOST_DEVICE constexpr Dimension column_dimension(Operand operand) {
    return operand == Operand::kA ? Dimension::kK : Dimension::kN;
}

TW_HOST_DEVICE constexpr FragmentCoordinate fragment_coordinate(const TensorCoreShape& shape, Operand operand,
                                                                Dimension dimension) {
    const int extents[] = {shape.n, shape.m, shape.k};
    return {moves_into(dimension, shape.opts, lane_axes(shape, operand)),
            moves_into(dimension, shape.opts, element_axes(shape, operand)), extents[static_cast<int>(dimension)]};
}

/// `shape` is well formed. A lane bit on the dimension that the operand lacks moves nowhere: those lanes hold copies.
TW_HOST_DEVICE constexpr FragmentMap fragment_map(const TensorCoreShape& shape, Operand operand) {
    return {fragment_coordinate(shape, operand, row_dimension(operand)),
            fragment_coordinate(shape, operand, column_dimension(operand)), shape.threads, shape.elements(operand)};
}

}  // namespace tw

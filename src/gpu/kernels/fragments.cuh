// The Atom's fragments as kernels use them: couples of A, X in shared memory, and the sums in pairs.
#pragma once

#include <type_traits>

#include "gpu/catalogue.hpp"
#include "gpu/vendor.cuh"

namespace tw::gpu {

static_assert(Atom::kA.row.extent == kUnitRows);

inline constexpr int kSliceFragments = kSliceDepth / Atom::kDepth;

/// Lanes with an A fragment of their own. Any further lanes repeat them.
inline constexpr int kOwners = kLanes / Atom::kA.copies();

/// Kernels decode and multiply two fragments at a time, which follow each other in depth.
using Couple = Atom::A[2];
static_assert(kCoupleDepth == 2 * Atom::kDepth);
inline constexpr int kSliceCouples = kSliceDepth / kCoupleDepth;
inline constexpr int kStepCouples = kStepDepth / kCoupleDepth;

/// The weights that one lane holds, numbered fragment after fragment.
inline constexpr int kFragmentValues = Atom::kA.elements;
inline constexpr int kCoupleValues = 2 * kFragmentValues;
inline constexpr int kSliceValues = kSliceFragments * kFragmentValues;

template <tw_type Type>
using Element = std::conditional_t<Type == TW_TYPE_F32, float, uint16_t>;

/// A number below 16 for each element of a fragment. It folds in far less compiling than a fragment map does.
class ElementTable {
public:
    template <class Entry>
    constexpr explicit ElementTable(const Entry& entry) {
        for (int element = 0; element < kFragmentValues; ++element) entries_ |= uint64_t(entry(element)) << 4 * element;
    }

    TW_DEVICE int operator[](int element) const { return static_cast<int>(entries_ >> 4 * element & 15); }

private:
    uint64_t entries_ = 0;
};

/// A lane's part of the instruction's row of A.
TW_DEVICE int lane_row(int lane) {
    constexpr BitMoves of_lane = Atom::kA.row.of_lane;
    return of_lane(lane);
}

/// Where in its strip and its slice each of a lane's weights lies.
class ValuePlaces {
    static constexpr ElementTable kRows{[](int element) { return Atom::strip_row(Atom::kA.row.of_element(element)); }};
    static constexpr ElementTable kDepths{[](int element) { return Atom::kA.column.of_element(element); }};

public:
    TW_DEVICE explicit ValuePlaces(int lane) : row_(Atom::strip_row(lane_row(lane))) {
        constexpr BitMoves of_lane = Atom::kA.column.of_lane;
        depth_ = of_lane(lane);
    }

    /// The part of row() that is the same in every lane.
    static TW_DEVICE int row_offset(int value) {
        constexpr ElementTable rows = kRows;
        return rows[value % kFragmentValues];
    }

    TW_DEVICE int row(int value) const { return row_ + row_offset(value); }

    TW_DEVICE int depth(int value) const {
        constexpr ElementTable depths = kDepths;
        return depth_ + value / kFragmentValues * Atom::kDepth + depths[value % kFragmentValues];
    }

private:
    int row_;
    int depth_;
};

/// Tokens by `Depth` operands in shared memory. Each token's vectors are permuted differently, so that one vector of
/// eight tokens covers all banks.
template <int Depth>
class SharedX {
public:
    static constexpr int kTokenBytes = Depth * kOperandBytes;
    static constexpr int kTokenVectors = kTokenBytes / kVectorBytes;

    TW_DEVICE explicit SharedX(std::byte* bytes) : bytes_(bytes) {}

    TW_DEVICE std::byte* address(unsigned token, unsigned vector) const {
        constexpr unsigned kBankVectors = 8;
        return bytes_ + token * kTokenBytes + (vector ^ token % kBankVectors) * kVectorBytes;
    }

    /// B for one couple. `token_at` gives the token of each column.
    template <class TokenAt>
    TW_DEVICE void load(Atom::B (&b)[2], int couple, int lane, const TokenAt& token_at) const {
        constexpr int kCoupleVectors = kCoupleDepth * kOperandBytes / kVectorBytes;
        Atom::load_b(b, lane, [&](int column, int vector) {
            return address(token_at(column), couple * kCoupleVectors + vector);
        });
    }

private:
    std::byte* bytes_;
};

/// Where each of a lane's sums belongs. Elements e and e | Atom::kPairBit are of one token and neighbouring rows.
class SumPlaces {
    static constexpr ElementTable kTokens{[](int element) { return Atom::kC.column.of_element(element); }};
    static constexpr ElementTable kRows{[](int element) { return Atom::strip_row(Atom::kC.row.of_element(element)); }};

public:
    TW_DEVICE explicit SumPlaces(int lane) {
        constexpr FragmentMap c = Atom::kC;
        token_ = c.column.of_lane(lane);
        row_ = Atom::strip_row(c.row.of_lane(lane));
    }

    TW_DEVICE int token(int element) const {
        constexpr ElementTable tokens = kTokens;
        return token_ + tokens[element];
    }

    /// Of the strip.
    TW_DEVICE int row(int element) const {
        constexpr ElementTable rows = kRows;
        return row_ + rows[element];
    }

private:
    int token_;
    int row_;
};

/// A place in a ring of stages, and the parity of the number of laps made.
struct RingCursor {
    int stage = 0;
    uint32_t lap = 0;

    TW_DEVICE void advance(int stages) {
        if (++stage == stages) {
            stage = 0;
            lap ^= 1;
        }
    }
};

}  // namespace tw::gpu

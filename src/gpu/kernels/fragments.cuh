// The Atom's fragments as kernels use them: couples of A, X in shared memory, and the sums in pairs.
#pragma once

#include "gpu/catalogue.hpp"
#include "gpu/vendor.cuh"

namespace tw::gpu {

static_assert(Atom::kA.row.extent == kUnitRows);

inline constexpr int kSliceFragments = kSliceDepth / Atom::kDepth;
inline constexpr int kFragmentPairs = Atom::kA.elements / 2;

/// Lanes with an A fragment of their own. Any further lanes repeat them.
inline constexpr int kOwners = kLanes / Atom::kA.copies();

/// Kernels decode and multiply two fragments at a time, which follow each other in depth.
using Couple = Atom::A[2];
inline constexpr int kCoupleDepth = 2 * Atom::kDepth;
inline constexpr int kSliceCouples = kSliceDepth / kCoupleDepth;
inline constexpr int kStepCouples = kStepDepth / kCoupleDepth;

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

/// Calls visit(token, row, first, second) for each of a lane's pairs of sums, which belong to rows `row` and `row + 1`
/// of the strip.
template <class Visit>
TW_DEVICE void for_each_pair(const Atom::Sums& sums, int lane, const Visit& visit) {
    constexpr FragmentMap c = Atom::kC;
#pragma unroll
    for (int e = 0; e < c.elements; ++e) {
        if ((e & Atom::kPairBit) != 0) continue;
        visit(c.column(lane, e), Atom::strip_row(c.row(lane, e)), sums[e], sums[e | Atom::kPairBit]);
    }
}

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

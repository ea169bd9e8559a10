// How the iterations of the stream-K tiles are shared among workers, and how the resulting segments are numbered.
//
//     tile     |        0        |        1        |
//     worker   |  0  |  1  |  2  :  2 |  3 |   4   |      a segment ends at every border of either kind
//     slot     |  0  |  1  |  2  |  3 |  4 |   5   |
//
// Tiles and workers are first dealt into equal groups. One group is Stream-K; a group for each tile is split-K.
#pragma once

#include <cstdint>

#include "base/arithmetic.hpp"
#include "base/fast_division.hpp"
#include "schedule/range.hpp"

namespace tw {

/// What a policy chooses. All zeros but `groups` is data-parallel.
struct Sharing {
    int32_t tiles = 0;    ///< The first tiles, whose iterations are shared.
    int32_t workers = 0;  ///< Those who share them.
    int32_t groups = 1;   ///< Divides both. No worker crosses from one group's tiles to another's.

    friend constexpr bool operator==(const Sharing&, const Sharing&) = default;
};

/// std::gcd is not available to device code. This is Stein's algorithm, which needs no division.
TW_HOST_DEVICE constexpr int32_t common_divisor(int32_t a, int32_t b) {
    if (a == 0 || b == 0) return a + b;
    const int twos = __builtin_ctz(a | b);
    a >>= __builtin_ctz(a);
    while (b != 0) {
        b >>= __builtin_ctz(b);
        const int32_t smaller = lesser(a, b);
        b = greater(a, b) - smaller;
        a = smaller;
    }
    return a << twos;
}

/// Within a group, the first workers are big: they take one iteration more than the little ones.
class Shares {
public:
    constexpr Shares() = default;

    TW_HOST_DEVICE constexpr Shares(Sharing sharing, int32_t steps_per_tile) : sharing_(sharing) {
        if (sharing.workers == 0) return;
        group_workers_ = FastDivisor(sharing.workers / sharing.groups);
        group_iterations_ = FastDivisor(sharing.tiles / sharing.groups * steps_per_tile);
        const auto [little_steps, big_workers] = group_workers_.divide(group_iterations_.value());
        big_workers_ = big_workers;
        little_steps_ = FastDivisor(little_steps);
        little_period_ = Reciprocal(steps_per_tile / common_divisor(little_steps, steps_per_tile));
        if (big_workers > 0) {
            big_steps_ = Reciprocal(little_steps + 1);
            big_period_ = Reciprocal(steps_per_tile / common_divisor(little_steps + 1, steps_per_tile));
        }
        group_meetings_ = big_period_.quotient(big_workers) + meetings_after(big_workers);
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr Sharing sharing() const { return sharing_; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t group_workers() const { return group_workers_.value(); }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t group_big_workers() const { return big_workers_; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t little_steps() const { return little_steps_.value(); }

    [[nodiscard]] TW_HOST_DEVICE constexpr IndexRange iterations_of(int32_t worker) const {
        const auto [group, rank] = group_workers_.divide(worker);
        const int32_t first = group * group_iterations_.value() + rank * little_steps() + lesser(rank, big_workers_);
        return {first, first + little_steps() + (rank < big_workers_ ? 1 : 0)};
    }

    /// The end of the shared iterations belongs to the end of the workers.
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t owner(int32_t iteration) const {
        const auto [group, offset] = group_iterations_.divide(iteration);
        const int32_t past_big = offset - (big_workers_ * little_steps() + big_workers_);
        const int32_t rank =
            past_big < 0 ? big_steps_.quotient(offset) : big_workers_ + little_steps_.quotient(past_big);
        return group * group_workers() + rank;
    }

    /// The segments before the one that `worker` has in `tile`: one for each border, less the borders counted twice.
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t segments_before(int32_t worker, int32_t tile) const {
        const auto [group, rank] = group_workers_.divide(worker);
        const int32_t meetings =
            rank <= big_workers_ ? big_period_.quotient(rank) : group_meetings_ - meetings_after(rank);
        return worker - (group * group_meetings_ + meetings) + tile;
    }

    friend constexpr bool operator==(const Shares&, const Shares&) = default;

private:
    /// A meeting is a worker that ends on a tile's border. Little workers meet periodically, counted back from the
    /// group's end; this counts those from `rank` on.
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t meetings_after(int32_t rank) const {
        return little_period_.quotient(group_workers() - 1 - rank) + 1;
    }

    Sharing sharing_;
    FastDivisor group_workers_;
    FastDivisor group_iterations_;
    FastDivisor little_steps_;
    Reciprocal big_steps_;
    Reciprocal little_period_;  ///< Workers from one meeting to the next.
    Reciprocal big_period_;
    int32_t big_workers_ = 0;
    int32_t group_meetings_ = 0;
};

}  // namespace tw

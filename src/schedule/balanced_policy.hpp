// Policy::kBalanced: list a few dozen ways to share at most, and keep the quickest under the cost model.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "base/arithmetic.hpp"
#include "schedule/ck_policy.hpp"
#include "schedule/cost.hpp"

namespace tw::balanced {

/// Keeps the quickest sharing that it is offered, and the earliest on a tie.
class Contest {
public:
    Contest(const Workload& load, const CostWeights& weights) : load_(load), weights_(weights) {}

    void offer(Sharing sharing) {
        if (may_win(sharing)) score(sharing);
    }

    /// In as many groups as possible, which lines workers up with tiles, and with no worker left empty.
    void offer(int32_t tiles, int32_t workers) {
        workers = std::min(workers, tiles * load_.steps_per_tile);
        if (may_win({tiles, workers})) score({tiles, workers, std::max(common_divisor(tiles, workers), 1)});
    }

    [[nodiscard]] Sharing winner() const { return winner_; }

private:
    [[nodiscard]] double time(Sharing sharing, WorstShare worst) const {
        return modelled_time(load_, sharing, sharing.workers, worst, weights_);
    }

    /// Whether it would win if its borders fell in the luckiest places. That is far cheaper to know than its score.
    [[nodiscard]] bool may_win(Sharing sharing) const {
        if (sharing.workers == 0) return time({}, {}) < best_;
        const int32_t steps = ceil_div(sharing.tiles * load_.steps_per_tile, sharing.workers);
        return time(sharing, {steps, ceil_div(steps, load_.steps_per_tile), ceil_div(sharing.workers, sharing.tiles)}) <
               best_;
    }

    void score(Sharing sharing) {
        const double result = time(sharing, worst_share(Shares(sharing, load_.steps_per_tile), load_.steps_per_tile));
        if (result < best_) {
            best_ = result;
            winner_ = sharing;
        }
    }

    Workload load_;
    CostWeights weights_;
    Sharing winner_;
    double best_ = std::numeric_limits<double>::infinity();
};

/// Calls `visit` with each count of stream-K tiles that leaves whole waves, of units or of resident workers, to run
/// data-parallel. Taking one wave more than the remainder makes the shares long, so that a tile has two peers at most.
template <class Visit>
void for_each_tile_count(const Workload& load, const Visit& visit) {
    const std::array<int64_t, 4> counts{load.tiles % load.units, load.tiles % load.units + int64_t{load.units},
                                        load.tiles % load.resident(),
                                        load.tiles % load.resident() + int64_t{load.resident()}};
    for (auto count = counts.begin(); count != counts.end(); ++count) {
        const bool repeated = std::find(counts.begin(), count, *count) != count;
        if (*count > 0 && *count <= load.tiles && !repeated) visit(static_cast<int32_t>(*count));
    }
}

/// Offers `tiles` to all of `places`, and to the multiples of `tiles` below that which best trade steps for reads.
inline void offer_places(Contest& contest, const Workload& load, const CostWeights& weights, int32_t tiles,
                         int32_t places) {
    contest.offer(tiles, places);
    const int32_t steps = load.steps_per_tile;
    const int32_t most_peers = std::min(places / tiles, steps);
    if (most_peers < 2) return;
    // lone_step * length + partial_read * steps / length is least here.
    const double ideal = std::sqrt(weights.partial_read * steps / lone_step(load, weights));
    const auto length = static_cast<int32_t>(std::clamp<double>(ideal, ceil_div(steps, most_peers), steps));
    contest.offer(tiles, tiles * ceil_div(steps, length));
    if (length < steps) contest.offer(tiles, tiles * ceil_div(steps, length + 1));
}

inline Sharing choose(const Workload& load, const CostWeights& weights, std::optional<int32_t> forced_workers) {
    if (forced_workers == 0) return {};
    Contest contest(load, weights);
    if (forced_workers) {
        for_each_tile_count(load, [&](int32_t tiles) { contest.offer(tiles, *forced_workers); });
        return contest.winner();
    }
    if (load.tiles % load.resident() == 0 || load.steps_per_tile == 1) return {};
    contest.offer(Sharing{});
    const auto saturating = static_cast<int32_t>(std::ceil(lone_step(load, weights)));
    for_each_tile_count(load, [&](int32_t tiles) {
        // One worker on each unit, just enough to keep it busy, and as many as fit.
        offer_places(contest, load, weights, tiles, load.units);
        if (saturating > 1) offer_places(contest, load, weights, tiles, load.units * saturating);
        if (load.occupancy > saturating) offer_places(contest, load, weights, tiles, load.resident());
    });
    // Dropping its padding costs no time, so with this offer the result is never slower than Policy::kCk.
    contest.offer(ck::choose(load, std::nullopt));
    return contest.winner();
}

}  // namespace tw::balanced

// Policy::kCk: the choices of Composable Kernel's StreamKTilePartitioner, found by bisection instead of a scan.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "base/arithmetic.hpp"
#include "schedule/cost.hpp"

namespace tw::ck {

/// The least value in [low, high] that passes, where `high` passes and so does everything after one that does.
template <class Test>
int32_t first_passing(int32_t low, int32_t high, const Test& passes) {
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (passes(middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return high;
}

inline int64_t cost(int32_t tiles, int32_t steps_per_tile, int32_t workers) {
    constexpr int64_t kStepsPerUnevenPenalty = 50;
    const int64_t length = ceil_div(tiles * steps_per_tile, workers);
    const int64_t peers = ceil_div(workers, tiles);
    return length + peers + (workers % tiles == 0 ? 0 : peers * length / kStepsPerUnevenPenalty);
}

/// The cheapest worker count in `range`, the smallest on a tie; 0 if none beats a whole tile.
///
/// Among counts with the same number of peers the cost never rises, so each such run is at its cheapest at its end.
/// A complete run ends at peers * tiles and costs ceil(steps / peers + peers), which is least near sqrt(steps).
inline int32_t cheapest_workers(int32_t tiles, int32_t steps_per_tile, IndexRange range) {
    if (range.empty()) return 0;
    const auto cost_of = [&](int32_t workers) { return cost(tiles, steps_per_tile, workers); };
    int32_t run_end = range.end - 1;
    const int32_t fewest_peers = ceil_div(range.first, tiles);
    const int32_t most_peers = run_end / tiles;
    if (fewest_peers <= most_peers) {
        int32_t peers = std::clamp(static_cast<int32_t>(std::sqrt(steps_per_tile)), fewest_peers, most_peers);
        if (peers < most_peers && cost_of((peers + 1) * tiles) < cost_of(peers * tiles)) ++peers;
        const int64_t least = cost_of(peers * tiles);
        if (least <= cost_of(run_end)) {
            run_end =
                tiles * first_passing(fewest_peers, peers, [&](int32_t p) { return cost_of(p * tiles) <= least; });
        }
    }
    const int64_t least = cost_of(run_end);
    if (least >= steps_per_tile) return 0;
    const int32_t run_first = std::max(range.first, round_down(run_end - 1, tiles) + 1);
    return first_passing(run_first, run_end, [&](int32_t workers) { return cost_of(workers) <= least; });
}

inline Sharing choose(const Workload& load, std::optional<int32_t> forced_workers) {
    const auto [all_tiles, steps, units, occupancy] = load;
    const int32_t waves = all_tiles / units;
    const bool remainder_only = waves < occupancy || (occupancy > 1 && waves % occupancy == occupancy - 1);
    const int32_t tiles = all_tiles % units + (remainder_only ? 0 : units);
    const IndexRange range = remainder_only ? IndexRange{tiles + 1, std::min(units, tiles * steps / 2)}
                                            : IndexRange{units, units * (occupancy - (waves - 1) % occupancy)};
    const int32_t workers = forced_workers ? *forced_workers : cheapest_workers(tiles, steps, range);
    return workers == 0 ? Sharing{} : Sharing{tiles, workers, 1};
}

}  // namespace tw::ck

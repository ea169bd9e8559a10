// The cost model that Policy::kBalanced minimises. Time is in k-steps of a fully busy unit; docs/stream-k.md states it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "schedule/schedule.hpp"

namespace tw {

/// In k-steps. The defaults suit a tile whose partial sums are a few times the size of one k-step's operands.
struct CostWeights {
    double segment_start = 1;  ///< Filling the pipeline, for every segment.
    double partial_write = 2;  ///< Writing a partial tile and signalling it.
    double partial_read = 1;   ///< Reading and adding one.
    /// One k-step of a worker alone on its unit, with nobody to hide its latency. At 1 a lone worker saturates the
    /// unit; at the occupancy, which caps it, resident workers never slow each other.
    double lone_step = 1.5;
};

/// The work to share out, and the machine.
struct Workload {
    int32_t tiles = 0;
    int32_t steps_per_tile = 0;
    int32_t units = 1;
    int32_t occupancy = 1;

    [[nodiscard]] int32_t resident() const { return units * occupancy; }
};

inline Workload workload_of(const Schedule& schedule) {
    return {schedule.tiles(), schedule.steps_per_tile(), schedule.units(), schedule.occupancy()};
}

/// The most that any stream-K worker or tile has. The model charges each of them with these.
struct WorstShare {
    int32_t steps = 0;
    int32_t segments = 0;  ///< Of one worker.
    int32_t peers = 0;     ///< Segments of one tile.
};

/// Workers of one length differ by at most one segment, and so do the tiles under them, so the rounded-up mean of each
/// such run is its maximum. All groups are alike.
inline WorstShare worst_share(const Shares& shares, int32_t steps_per_tile) {
    const auto [tiles, workers, groups] = shares.sharing();
    if (tiles == 0) return {};
    const auto before_worker = [&](int32_t worker) {
        const int32_t tile = worker == workers ? tiles : shares.iterations_of(worker).first / steps_per_tile;
        return shares.segments_before(worker, tile);
    };
    const auto before_tile = [&](int32_t tile) {
        return shares.segments_before(shares.owner(tile * steps_per_tile), tile);
    };
    const auto most = [](const auto& before, int32_t first, int32_t end) {
        return first < end ? ceil_div(before(end) - before(first), end - first) : 0;
    };
    const int32_t big = shares.group_big_workers();
    const int32_t group_tiles = tiles / groups;
    const int32_t mixed = std::min(shares.iterations_of(big).first / steps_per_tile, group_tiles - 1);
    return {shares.iterations_of(0).size(),
            std::max(most(before_worker, 0, big), most(before_worker, big, shares.group_workers())),
            std::max({most(before_tile, 0, mixed), most(before_tile, mixed, mixed + 1),
                      most(before_tile, mixed + 1, group_tiles)})};
}

inline double lone_step(const Workload& load, const CostWeights& weights) {
    return std::min<double>(weights.lone_step, load.occupancy);
}

/// Never falls when a field of `worst` rises.
inline double modelled_time(const Workload& load, Sharing sharing, int32_t first_data_parallel, WorstShare worst,
                            const CostWeights& weights) {
    // Only a worker's first and last segments can be partial.
    const int32_t partials = worst.peers > 1 ? std::min(worst.segments, 2) : 0;
    const double share = worst.steps + worst.segments * weights.segment_start + partials * weights.partial_write;
    const double whole = load.steps_per_tile + weights.segment_start;
    const int32_t sharers = sharing.tiles > 0 ? sharing.workers : 0;
    const int32_t wholes = load.tiles - sharing.tiles;

    // Workers are dealt to places in turn. The busiest place has the first worker of one kind or the other.
    const auto busiest = [&](int32_t places) {
        const auto dealt = [&](int32_t count, int32_t turn) {
            return count / places + (turn < count % places ? 1 : 0);
        };
        const int32_t offset = first_data_parallel % places;
        return std::max(dealt(sharers, 0) * share + dealt(wholes, offset == 0 ? 0 : places - offset) * whole,
                        dealt(sharers, offset) * share + dealt(wholes, 0) * whole);
    };
    double time = busiest(load.units);
    if (load.occupancy > 1) time = std::max(time, lone_step(load, weights) * busiest(load.resident()));
    if (partials > 0) time += weights.partial_read * worst.peers * ceil_div(sharing.tiles, load.units);
    return time;
}

inline double modelled_time(const Schedule& schedule, const CostWeights& weights) {
    return modelled_time(workload_of(schedule), schedule.shares().sharing(), schedule.first_data_parallel_worker(),
                         worst_share(schedule.shares(), schedule.steps_per_tile()), weights);
}

}  // namespace tw

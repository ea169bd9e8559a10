// Seeded random requests for schedules, and a schedule in words for the message of a failure.
#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "schedule/make_schedule.hpp"

namespace tw::test {

struct ScheduleLimits {
    int32_t tiles_per_side = 0;
    int32_t steps = 0;
    int32_t units = 0;
};

/// From 1 to `most`. The bound is itself random half the time, so that small values are common.
inline int32_t random_count(std::mt19937_64& random, int32_t most) {
    const uint64_t bound = random() % 2 == 0 ? most : random() % most + 1;
    return static_cast<int32_t>(random() % bound) + 1;
}

/// A problem with ragged edges and a machine, with every option at its default.
inline ScheduleRequest random_shape(std::mt19937_64& random, ScheduleLimits limits) {
    const auto count = [&](int32_t most) { return random_count(random, most); };
    const Tile tile{count(256), count(256), count(256)};
    const auto side = [&](int32_t tiles, int64_t size) { return count(tiles) * size - count(256) % size; };
    return {{side(limits.tiles_per_side, tile.m), side(limits.tiles_per_side, tile.n), side(limits.steps, tile.k)},
            tile,
            count(limits.units),
            count(4)};
}

/// The same with a random policy and options.
inline ScheduleRequest random_request(std::mt19937_64& random, ScheduleLimits limits) {
    ScheduleRequest request = random_shape(random, limits);
    // Data-parallel has one chance in eight, since the other policies often choose it too.
    request.policy = static_cast<Policy>(random() % (random() % 2 == 0 ? 2 : 4));
    request.reduction = random() % 4 == 0 ? Reduction::kAtomic : Reduction::kOrdered;
    request.swizzle = random_count(random, 9);
    if (random() % 3 != 0) return request;
    if (request.policy == Policy::kSplitK) {
        request.splits = random_count(random, 8);
    } else if (request.policy != Policy::kDataParallel) {
        request.stream_k_workers = random_count(random, 4 * request.units) - 1;
    }
    return request;
}

inline std::string describe(const Schedule& schedule) {
    const Sharing sharing = schedule.shares().sharing();
    return concat(schedule.tile_rows(), " x ", schedule.tile_columns(), " tiles of ", schedule.steps_per_tile(),
                  " steps on ", schedule.units(), " x ", schedule.occupancy(), ", policy ",
                  static_cast<int>(schedule.policy()), ", swizzle ", schedule.swizzle(), ", sharing ", sharing.tiles,
                  " tiles among ", sharing.workers, " workers in ", sharing.groups, " groups");
}

}  // namespace tw::test

// The flat form of a schedule: one row of integers for each segment.
#pragma once

#include <array>
#include <cstdint>

#include "schedule/schedule.hpp"

namespace tw {

inline constexpr int64_t kScheduleTableColumns = 6;

/// In the order of tw_segment_column.
constexpr std::array<int64_t, kScheduleTableColumns> table_row(int32_t worker, const Segment& segment) {
    return {worker, segment.tile_row, segment.tile_column, segment.first_step, segment.steps, segment.slot};
}

/// The rows of all workers before `worker`, which may lie past the grid.
constexpr int32_t table_rows_before(const Schedule& schedule, int32_t worker) {
    if (worker <= schedule.stream_k_workers()) return schedule.first_slot_of_worker(worker);
    const int32_t whole_tiles = lesser(worker, schedule.workers()) - schedule.first_data_parallel_worker();
    return schedule.stream_k_segments() + greater(whole_tiles, 0);
}

constexpr int32_t table_rows(const Schedule& schedule) {
    return table_rows_before(schedule, schedule.workers());
}

}  // namespace tw

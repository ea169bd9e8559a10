#include "cli/support/schedule_view.hpp"

#include <ostream>

#include "cli/support/table.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using std::to_string;

constexpr int64_t kRowsAtEachEnd = 6;
constexpr int64_t kSegmentsInARow = 3;

/// Role r has the blocks from element r up to element r + 1.
std::array<int64_t, kRoleNames.size() + 1> role_borders(const ScheduleView& schedule) {
    return {0, schedule.get(TW_PARTITIONER_STREAM_K_WORKERS), schedule.get(TW_PARTITIONER_FIRST_DATA_PARALLEL_WORKER),
            schedule.get(TW_PARTITIONER_WORKERS), schedule.get(TW_PARTITIONER_GRID)};
}

std::string run_text(int64_t first, int64_t count) {
    if (count == 0) return "";
    return count == 1 ? to_string(first) : to_string(first) + "-" + to_string(first + count - 1);
}

std::string position_text(int64_t row, int64_t column) {
    return '(' + join(std::array{row, column}, ", ") + ')';
}

std::string grid_text(const ScheduleView& schedule) {
    const auto borders = role_borders(schedule);
    std::string text = counted(borders.back(), "block");
    const char* separator = ": ";
    for (size_t role = 0; role < kRoleNames.size(); ++role) {
        const int64_t count = borders[role + 1] - borders[role];
        if (count == 0) continue;
        text += separator + (role == TW_ROLE_REDUCER ? counted(count, kRoleNames[role])
                                                     : to_string(count) + " " + kRoleNames[role]);
        separator = ", ";
    }
    return text;
}

std::string sharing_text(const ScheduleView& schedule) {
    const int64_t tiles = schedule.get(TW_PARTITIONER_STREAM_K_TILES);
    if (tiles == 0) return "none";
    const int64_t big = schedule.get(TW_PARTITIONER_BIG_STEPS);
    const std::string steps = schedule.get(TW_PARTITIONER_BIG_WORKERS) == 0
                                  ? counted(big - 1, "k-step")
                                  : to_string(big - 1) + " or " + counted(big, "k-step");
    return counted(tiles, "tile") + ", in shares of " + steps;
}

std::string workspace_text(const ScheduleView& schedule) {
    const int64_t slots = schedule.get(TW_PARTITIONER_SLOTS);
    if (slots == 0) return "none";
    return byte_size(schedule.workspace(TW_WORKSPACE_BYTES)) + ": " + counted(slots, "slot") + " of f32 and " +
           counted(schedule.get(TW_PARTITIONER_STREAM_K_TILES), "counter");
}

std::vector<std::string> reducer_row(const ScheduleView& schedule, int64_t block) {
    const int64_t tile = block - schedule.get(TW_PARTITIONER_WORKERS);
    return {to_string(block), kRoleNames[TW_ROLE_REDUCER], "",
            run_text(schedule.tile(tile, TW_OUTPUT_TILE_FIRST_SLOT), schedule.tile(tile, TW_OUTPUT_TILE_SLOTS)),
            position_text(schedule.tile(tile, TW_OUTPUT_TILE_ROW), schedule.tile(tile, TW_OUTPUT_TILE_COLUMN))};
}

std::vector<std::string> block_row(const ScheduleView& schedule, int64_t block) {
    const int64_t role = schedule.worker(block, TW_WORKER_ROLE);
    if (role == TW_ROLE_REDUCER) return reducer_row(schedule, block);
    std::string slots;
    std::string segments;
    for (const SegmentView& segment : schedule.segments(block, kSegmentsInARow)) {
        if (segment.slot >= 0) slots += (slots.empty() ? "" : ", ") + to_string(segment.slot);
        segments += (segments.empty() ? "" : "; ") + segment_text(segment);
    }
    if (const int64_t more = schedule.worker(block, TW_WORKER_SEGMENTS) - kSegmentsInARow; more > 0) {
        segments += "; " + to_string(more) + " more";
        if (!slots.empty()) slots += ", ...";
    }
    const int64_t steps =
        schedule.worker(block, TW_WORKER_END_ITERATION) - schedule.worker(block, TW_WORKER_FIRST_ITERATION);
    return {to_string(block), kRoleNames.at(role), to_string(steps), slots, segments};
}

}  // namespace

std::array<int64_t, 3> ScheduleView::problem() const {
    return {get(TW_PARTITIONER_M), get(TW_PARTITIONER_N), get(TW_PARTITIONER_K)};
}

std::array<int64_t, 3> ScheduleView::tile_shape() const {
    return {get(TW_PARTITIONER_TILE_M), get(TW_PARTITIONER_TILE_N), get(TW_PARTITIONER_TILE_K)};
}

double ScheduleView::data_parallel_waves() const {
    const double time = estimate(TW_ESTIMATE_TIME);
    return time > 0 ? estimate(TW_ESTIMATE_WAVES) * estimate(TW_ESTIMATE_DATA_PARALLEL_TIME) / time : 0;
}

std::vector<SegmentView> ScheduleView::segments(int64_t index, int64_t limit) const {
    std::vector<SegmentView> found;
    const int64_t end = worker(index, TW_WORKER_END_ITERATION);
    for (int64_t at = worker(index, TW_WORKER_FIRST_ITERATION); at < end && std::ssize(found) < limit;
         at += found.back().steps) {
        const auto of_iteration = [&](tw_iteration_key key) {
            return call(tw_partitioner_iteration_get, partitioner_, at, key);
        };
        const int64_t number = of_iteration(TW_ITERATION_TILE);
        const auto of_tile = [&](tw_output_tile_key key) { return tile(number, key); };
        const int64_t slot = of_tile(TW_OUTPUT_TILE_FIRST_SLOT) + index - of_tile(TW_OUTPUT_TILE_FIRST_WORKER);
        found.push_back({number, of_tile(TW_OUTPUT_TILE_ROW), of_tile(TW_OUTPUT_TILE_COLUMN),
                         of_iteration(TW_ITERATION_STEP), of_iteration(TW_ITERATION_STEPS_LEFT),
                         of_tile(TW_OUTPUT_TILE_SLOTS) > 0 ? slot : -1});
    }
    return found;
}

std::string segment_text(const SegmentView& segment) {
    return position_text(segment.tile_row, segment.tile_column) + " k " + run_text(segment.first_step, segment.steps);
}

void print_schedule_summary(std::ostream& stream, const ScheduleView& schedule) {
    const auto number = [&](tw_partitioner_key key) { return to_string(schedule.get(key)); };
    Table table;
    table.add({"problem", join(schedule.problem(), " x ") + ", in tiles of " + join(schedule.tile_shape(), " x ")});
    table.add({"tiles", number(TW_PARTITIONER_TILE_ROWS) + " x " + number(TW_PARTITIONER_TILE_COLUMNS) + " of " +
                            counted(schedule.get(TW_PARTITIONER_STEPS_PER_TILE), "k-step") + ", in bands of " +
                            counted(schedule.get(TW_PARTITIONER_SWIZZLE), "row")});
    table.add({"units", number(TW_PARTITIONER_UNITS) + ", at occupancy " + number(TW_PARTITIONER_OCCUPANCY)});
    table.add({"policy", std::string(schedule.policy()) + ", with " + schedule.reduction() + " reduction"});
    table.add({"grid", grid_text(schedule)});
    table.add({"shared", sharing_text(schedule)});
    table.add({"workspace", workspace_text(schedule)});
    table.add({"estimate", fixed(schedule.estimate(TW_ESTIMATE_WAVES), 2) + " waves, " +
                               fixed(100 * schedule.estimate(TW_ESTIMATE_EFFICIENCY), 0) +
                               "% efficient; data-parallel takes " + fixed(schedule.data_parallel_waves(), 2)});
    stream << table;
}

void print_schedule_workers(std::ostream& stream, const ScheduleView& schedule) {
    const auto borders = role_borders(schedule);
    Table table({">block", "role", ">k-steps", "slots", "segments: (tile row, tile column) k first-last"});
    for (size_t role = 0; role < kRoleNames.size(); ++role) {
        const int64_t hidden = borders[role + 1] - borders[role] - 2 * kRowsAtEachEnd;
        for (int64_t block = borders[role]; block < borders[role + 1]; ++block) {
            if (block == borders[role] + kRowsAtEachEnd && hidden > 1) {
                table.add({"...", to_string(hidden) + " more"});
                block += hidden;
            }
            table.add(block_row(schedule, block));
        }
    }
    stream << table;
}

}  // namespace tw::cli

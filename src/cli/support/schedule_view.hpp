// A tw_partitioner as the commands read it, and as they show it to people.
#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "cli/support/api.hpp"

namespace tw::cli {

using Partitioner = Handle<tw_partitioner, tw_partitioner_destroy>;
using PartitionerOptions = Handle<tw_partitioner_options, tw_partitioner_options_destroy>;

/// Indexed by tw_policy, tw_reduction and tw_role.
inline constexpr std::array kPolicyNames{"balanced", "ck", "data-parallel", "split-k"};
inline constexpr std::array kReductionNames{"ordered", "atomic"};
inline constexpr std::array kRoleNames{"stream-K", "padding", "data-parallel", "reducer"};

struct SegmentView {
    int64_t tile;
    int64_t tile_row;
    int64_t tile_column;
    int64_t first_step;
    int64_t steps;
    int64_t slot;  ///< -1 if it has none.
};

/// Does not own the partitioner.
class ScheduleView {
public:
    explicit ScheduleView(const tw_partitioner* partitioner) : partitioner_(partitioner) {}

    [[nodiscard]] int64_t get(tw_partitioner_key key) const { return call(tw_partitioner_get, partitioner_, key); }
    [[nodiscard]] int64_t worker(int64_t index, tw_worker_key key) const {
        return call(tw_partitioner_worker_get, partitioner_, index, key);
    }
    [[nodiscard]] int64_t tile(int64_t index, tw_output_tile_key key) const {
        return call(tw_partitioner_tile_get, partitioner_, index, key);
    }
    [[nodiscard]] double estimate(tw_estimate_key key) const {
        return call(tw_partitioner_estimate, partitioner_, key);
    }

    /// For f32 accumulators.
    [[nodiscard]] int64_t workspace(tw_workspace_key key) const {
        return call(tw_partitioner_workspace, partitioner_, int64_t{sizeof(float)}, key);
    }

    [[nodiscard]] const char* policy() const { return kPolicyNames.at(get(TW_PARTITIONER_POLICY)); }
    [[nodiscard]] const char* reduction() const { return kReductionNames.at(get(TW_PARTITIONER_REDUCTION)); }
    [[nodiscard]] std::array<int64_t, 3> problem() const;
    [[nodiscard]] std::array<int64_t, 3> tile_shape() const;
    [[nodiscard]] double data_parallel_waves() const;

    /// A worker's first segments: at most `limit`, since it may have millions.
    [[nodiscard]] std::vector<SegmentView> segments(int64_t index, int64_t limit) const;

private:
    const tw_partitioner* partitioner_;
};

/// Such as "(0, 1) k 4-9". Both ends are included.
std::string segment_text(const SegmentView& segment);

/// A few lines: the tiles, the grid, the workspace and the estimate.
void print_schedule_summary(std::ostream& stream, const ScheduleView& schedule);

/// A row for each block. Of a long run of blocks with one role, only the two ends are listed.
void print_schedule_workers(std::ostream& stream, const ScheduleView& schedule);

/// An SVG document: each unit's segments over time, beside the same for data-parallel. Its size is bounded.
std::string draw_timeline(const ScheduleView& schedule);

}  // namespace tw::cli

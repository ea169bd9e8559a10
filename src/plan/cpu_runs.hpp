// Shares out a band whose tiles are single tokens, which the planner chooses when whole panels would leave threads
// idle.
//
// Each thread gets an even stretch of the band's tiles. Its tiles of one column make a run, which the kernel takes at
// once, so only a column at either end of a stretch is decoded twice. Four tokens, five columns and three threads:
//
//      a a b b c
//      a a b c c      Thread b has three runs: of two tokens, of four and of one.
//      a b b c c
//      a b b c c
#pragma once

#include <algorithm>

#include "plan/plan.hpp"

namespace tw {

class TileRuns {
public:
    static bool applies_to(const Plan& plan) {
        const Schedule& schedule = plan.schedule;
        return schedule.tile().m == 1 && schedule.swizzle() > 1 && schedule.tile_rows() > 1 &&
               schedule.stream_k_tiles() == 0 && !plan.problem.has_experts();
    }

    TileRuns(IndexRange tiles, int64_t tokens, int32_t threads)
        : tiles_(tiles),
          tokens_(tokens),
          threads_(lesser(threads, tiles.size())),
          runs_each_(
              lesser(ceil_div(int64_t{ceil_div(tiles.size(), threads_)} - 1, tokens) + 1, tiles.size() / tokens)) {}

    /// The same number for each thread, so that even shares of the runs are even shares of the work.
    [[nodiscard]] int32_t count() const { return static_cast<int32_t>(threads_ * runs_each_); }

    /// A thread's last may be empty.
    [[nodiscard]] IndexRange operator[](int32_t index) const {
        const int64_t thread = index / runs_each_;
        const int64_t column = start_of(thread) / tokens_ + index % runs_each_;
        const int64_t end = lesser(start_of(thread + 1), (column + 1) * tokens_);
        const int64_t first = std::clamp(column * tokens_, start_of(thread), end);
        return {tiles_.first + static_cast<int32_t>(first), tiles_.first + static_cast<int32_t>(end)};
    }

private:
    [[nodiscard]] int64_t start_of(int64_t thread) const { return tiles_.size() * thread / threads_; }

    IndexRange tiles_;
    int64_t tokens_;
    int32_t threads_;
    int64_t runs_each_;
};

}  // namespace tw

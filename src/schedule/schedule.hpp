// Which worker computes which k-steps of which output tile. Plain data, for host and device; make_schedule.hpp makes
// it.
//
// An iteration is one k-step of one tile, and iterations are numbered tile after tile. The grid of workers is
//
//     | stream-K: even shares of the first tiles | padding | data-parallel: one tile each | reducers |
//
// Only Policy::kCk has padding or reducers, and neither has segments. Every count is below 2^31, and no query divides.
#pragma once

#include <cstdint>

#include "base/arithmetic.hpp"
#include "base/fast_division.hpp"
#include "layout/tile.hpp"
#include "schedule/range.hpp"
#include "schedule/shares.hpp"
#include "schedule/tile_order.hpp"

namespace tw {

/// The values are those of tw_policy.
enum class Policy : int32_t { kBalanced = 0, kCk = 1, kDataParallel = 2, kSplitK = 3 };

/// The values are those of tw_reduction.
enum class Reduction : int32_t { kOrdered = 0, kAtomic = 1 };

inline constexpr int32_t kNoSlot = -1;
inline constexpr int32_t kDefaultSwizzle = 8;

/// A worker's run of k-steps within one tile.
struct Segment {
    int32_t tile = 0;
    int32_t tile_row = 0;
    int32_t tile_column = 0;
    int32_t first_step = 0;
    int32_t steps = 0;
    /// Its partial buffer. kNoSlot under Reduction::kAtomic, and for a whole tile that no reducer waits for.
    int32_t slot = kNoSlot;
    bool whole_tile = false;

    [[nodiscard]] TW_HOST_DEVICE constexpr bool covers_whole_tile() const { return whole_tile; }
};

/// What a schedule remembers of the request that made it.
struct ScheduleSettings {
    Tile problem;
    Tile tile;
    int32_t units = 1;
    int32_t occupancy = 1;  ///< Workers resident on each unit.
    Policy policy = Policy::kBalanced;
    Reduction reduction = Reduction::kOrdered;
    int32_t swizzle = kDefaultSwizzle;  ///< Tile rows in a band.

    friend constexpr bool operator==(const ScheduleSettings&, const ScheduleSettings&) = default;
};

class Segments;

class Schedule {
public:
    /// No tiles and no workers.
    constexpr Schedule() = default;

    TW_HOST_DEVICE constexpr Schedule(const ScheduleSettings& settings, const TileOrder& order, int32_t steps_per_tile,
                                      Sharing sharing, int32_t padding, int32_t reducers)
        : settings_(settings),
          order_(order),
          steps_(steps_per_tile),
          shares_(sharing, steps_per_tile),
          first_data_parallel_(sharing.workers + padding),
          workers_(first_data_parallel_ + (tiles() - sharing.tiles)),
          reducers_(reducers) {}

    [[nodiscard]] TW_HOST_DEVICE constexpr Tile problem() const { return settings_.problem; }
    [[nodiscard]] TW_HOST_DEVICE constexpr Tile tile() const { return settings_.tile; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t units() const { return settings_.units; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t occupancy() const { return settings_.occupancy; }
    [[nodiscard]] TW_HOST_DEVICE constexpr Policy policy() const { return settings_.policy; }
    [[nodiscard]] TW_HOST_DEVICE constexpr Reduction reduction() const { return settings_.reduction; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t swizzle() const { return settings_.swizzle; }

    // Tiles.

    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t tile_rows() const { return order_.rows(); }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t tile_columns() const { return order_.columns(); }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t tiles() const { return tile_rows() * tile_columns(); }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t steps_per_tile() const { return steps_.value(); }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t iterations() const { return tiles() * steps_per_tile(); }
    [[nodiscard]] TW_HOST_DEVICE constexpr TilePosition position(int32_t tile) const { return order_.position(tile); }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t tile_at(TilePosition at) const { return order_.tile_at(at); }

    /// The quotient is the iteration's tile, and the remainder its k-step.
    [[nodiscard]] TW_HOST_DEVICE constexpr Division locate(int32_t iteration) const { return steps_.divide(iteration); }

    /// A band is `swizzle` tile rows, and a contiguous run of tiles.
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t bands() const { return order_.bands(); }
    [[nodiscard]] TW_HOST_DEVICE constexpr IndexRange band_rows(int32_t band) const { return order_.band_rows(band); }
    [[nodiscard]] TW_HOST_DEVICE constexpr IndexRange band_tiles(int32_t band) const {
        const IndexRange rows = band_rows(band);
        return {rows.first * tile_columns(), rows.end * tile_columns()};
    }

    // Workers.

    [[nodiscard]] TW_HOST_DEVICE constexpr const Shares& shares() const { return shares_; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t stream_k_tiles() const { return shares_.sharing().tiles; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t stream_k_workers() const { return shares_.sharing().workers; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t stream_k_iterations() const {
        return stream_k_tiles() * steps_per_tile();
    }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t first_data_parallel_worker() const { return first_data_parallel_; }

    /// The grid without its reducers: all that a kernel walks if the last arriver at a tile sums it.
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t workers() const { return workers_; }

    /// Block workers() + t reduces tile t.
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t reducers() const { return reducers_; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t grid() const { return workers_ + reducers_; }

    /// The workers that have segments. Only under Policy::kCk is this less than workers().
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t busy_workers() const {
        return lesser(stream_k_workers(), stream_k_iterations()) + (tiles() - stream_k_tiles());
    }

    /// Empty for padding, reducers and anything past the grid.
    [[nodiscard]] TW_HOST_DEVICE constexpr IndexRange iterations_of(int32_t worker) const {
        if (worker < stream_k_workers()) return shares_.iterations_of(worker);
        if (worker < first_data_parallel_ || worker >= workers_) return {};
        const int32_t first = (worker - first_data_parallel_ + stream_k_tiles()) * steps_per_tile();
        return {first, first + steps_per_tile()};
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t owner(int32_t iteration) const {
        if (iteration < stream_k_iterations()) return shares_.owner(iteration);
        return first_data_parallel_ + (steps_.quotient(iteration) - stream_k_tiles());
    }

    /// The workers with segments in a run of tiles that is not empty, and any padding between them.
    [[nodiscard]] TW_HOST_DEVICE constexpr IndexRange workers_of(IndexRange tiles) const {
        return {owner(tiles.first * steps_per_tile()), owner(tiles.end * steps_per_tile() - 1) + 1};
    }

    /// For a range-based for. The schedule must outlive the result.
    [[nodiscard]] TW_HOST_DEVICE constexpr Segments segments(int32_t worker) const;

    /// Only those that lie in `tiles`.
    [[nodiscard]] TW_HOST_DEVICE constexpr Segments segments(int32_t worker, IndexRange tiles) const;

    // Partial buffers. Under Reduction::kOrdered each stream-K segment has a slot, numbered in iteration order.

    [[nodiscard]] TW_HOST_DEVICE constexpr bool has_slots() const {
        return reduction() == Reduction::kOrdered && stream_k_tiles() > 0;
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t stream_k_segments() const {
        return shares_.segments_before(stream_k_workers(), stream_k_tiles());
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t slots() const { return has_slots() ? stream_k_segments() : 0; }

    /// One arrival counter for each stream-K tile, indexed by tile.
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t counters() const { return has_slots() ? stream_k_tiles() : 0; }

    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t segments_in(int32_t tile) const {
        return workers_of({tile, tile + 1}).size();
    }

    /// For tile <= stream_k_tiles(). Its segments_in(tile) slots follow in k order. If there is only one and there are
    /// no reducers, that segment has stored the tile itself and left its slot unwritten.
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t first_slot_of_tile(int32_t tile) const {
        return shares_.segments_before(shares_.owner(tile * steps_per_tile()), tile);
    }

    /// For worker <= stream_k_workers().
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t first_slot_of_worker(int32_t worker) const {
        if (worker == stream_k_workers()) return stream_k_segments();
        return shares_.segments_before(worker, steps_.quotient(shares_.iterations_of(worker).first));
    }

    /// The first segment of `rest`, which is what remains of the iterations of `worker`.
    [[nodiscard]] TW_HOST_DEVICE constexpr Segment first_segment(int32_t worker, IndexRange rest) const {
        const auto [tile, first_step] = locate(rest.first);
        const auto [row, column] = position(tile);
        const int32_t steps = lesser(rest.size(), steps_per_tile() - first_step);
        const bool whole = steps == steps_per_tile();
        const bool buffered = whole ? tile < reducers_ : reduction() == Reduction::kOrdered;
        const int32_t slot = buffered ? shares_.segments_before(worker, tile) : kNoSlot;
        return {tile, row, column, first_step, steps, slot, whole};
    }

    friend constexpr bool operator==(const Schedule&, const Schedule&) = default;

private:
    ScheduleSettings settings_;
    TileOrder order_;
    FastDivisor steps_;
    Shares shares_;
    int32_t first_data_parallel_ = 0;
    int32_t workers_ = 0;
    int32_t reducers_ = 0;
};

/// A worker's segments in iteration order. It is its own iterator, so a kernel can copy it to look ahead.
class Segments {
public:
    struct End {};

    TW_HOST_DEVICE constexpr Segments(const Schedule& schedule, int32_t worker, IndexRange iterations)
        : schedule_(&schedule), worker_(worker), rest_(iterations) {}

    [[nodiscard]] TW_HOST_DEVICE constexpr Segments begin() const { return *this; }
    [[nodiscard]] TW_HOST_DEVICE constexpr End end() const { return {}; }
    [[nodiscard]] TW_HOST_DEVICE constexpr bool empty() const { return rest_.empty(); }

    TW_HOST_DEVICE constexpr bool operator!=(End /*end*/) const { return !empty(); }
    TW_HOST_DEVICE constexpr Segment operator*() const { return schedule_->first_segment(worker_, rest_); }
    TW_HOST_DEVICE constexpr Segments& operator++() {
        rest_.first = (schedule_->locate(rest_.first).quotient + 1) * schedule_->steps_per_tile();
        return *this;
    }

private:
    const Schedule* schedule_;
    int32_t worker_;
    IndexRange rest_;
};

TW_HOST_DEVICE constexpr Segments Schedule::segments(int32_t worker) const {
    return {*this, worker, iterations_of(worker)};
}

TW_HOST_DEVICE constexpr Segments Schedule::segments(int32_t worker, IndexRange tiles) const {
    const IndexRange all = iterations_of(worker);
    const int32_t first = greater(all.first, tiles.first * steps_per_tile());
    return {*this, worker, {first, lesser(all.end, tiles.end * steps_per_tile())}};
}

}  // namespace tw

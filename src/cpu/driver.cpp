#include "cpu/driver.hpp"

#include <memory>

#include "layout/tile_grid.hpp"

namespace tw::cpu {
namespace {

class Driver {
public:
    Driver(const Plan& plan, const Kernel& kernel, const WeightsView& weights, const Operands& operands, Team& team)
        : plan_(plan),
          schedule_(plan.schedule),
          grid_{plan.problem.shape(), schedule_.tile()},
          kernel_(kernel),
          weights_(weights),
          blocks_(ceil_div(weights.k, kernel.description.micro.k)),
          team_(team),
          x_{static_cast<const std::byte*>(operands.x), plan.problem.x_stride, plan.problem.x_type},
          y_{static_cast<std::byte*>(operands.y), plan.problem.y_stride, plan.problem.y_type},
          trace_(operands.trace) {
        void* start = operands.workspace;
        size_t space = plan.workspace_bytes;
        activations_ = static_cast<std::byte*>(std::align(kCpuWorkspaceAlignment, 1, start, space));
        partials_ = reinterpret_cast<float*>(activations_ + cpu_activation_bytes(schedule_, kernel.description));
    }

    void run_band(int32_t band) const {
        const IndexRange tile_rows = schedule_.band_rows(band);
        const Interval tokens{tile_rows.first * grid_.child.m, lesser(tile_rows.end * grid_.child.m, grid_.parent.m)};
        prepare(tokens);
        const IndexRange tiles = schedule_.band_tiles(band);
        const IndexRange workers = schedule_.workers_of(tiles);
        team_.for_each(plan_.units, workers.size(), [&](int32_t item) {
            const int32_t worker = workers.first + item;
            for (const Segment segment : schedule_.segments(worker, tiles)) run_segment(worker, segment, tokens);
        });
    }

    void sum_shared_tiles(const InstructionSet& isa) const {
        team_.for_each(plan_.units, schedule_.stream_k_tiles(), [&](int32_t tile) {
            const int32_t segments = schedule_.segments_in(tile);
            if (segments == 1) return;
            const auto [tile_row, tile_column] = schedule_.position(tile);
            const TileRegion region = grid_.region(tile_row, tile_column);
            const float* first = slot(schedule_.first_slot_of_tile(tile));
            for (int64_t row = 0; row < region.rows; ++row) {
                isa.sum_rows(first + row * grid_.child.n, segments, slot_floats(), region.columns,
                             y_.at(region.row + row, region.column));
            }
        });
    }

private:
    [[nodiscard]] int64_t slot_floats() const { return grid_.child.m * grid_.child.n; }
    [[nodiscard]] float* slot(int32_t index) const { return partials_ + index * slot_floats(); }

    void prepare(Interval tokens) const {
        // A few tokens take less time than opening a parallel region does.
        constexpr int64_t kBlocksWorthSharing = 128;
        const int32_t threads = tokens.size() * blocks_ < kBlocksWorthSharing ? 1 : plan_.units;
        team_.for_each(threads, static_cast<int32_t>(tokens.size()), [&](int32_t token) {
            kernel_.prepare(x_.at(tokens.first, 0), {token, token + 1}, weights_.k, {activations_, tokens.size()});
        });
    }

    void run_segment(int32_t worker, const Segment& segment, Interval band) const {
        const TileRegion region = grid_.region(segment.tile_row, segment.tile_column);
        const int64_t blocks_per_step = grid_.child.k / kernel_.description.micro.k;
        const TileTask task{
            .tokens = {region.row - band.first, region.row - band.first + region.rows},
            .rows = {region.column, region.column + region.columns},
            .blocks = {segment.first_step * blocks_per_step,
                       lesser((segment.first_step + segment.steps) * blocks_per_step, blocks_)},
            .micro_tokens = plan_.tiles.micro.m,
            .out = segment.covers_whole_tile()
                       ? y_.at(region.row, region.column)
                       : OutputRows{reinterpret_cast<std::byte*>(slot(segment.slot)), grid_.child.n, TW_TYPE_F32},
        };
        kernel_.multiply(weights_, {activations_, band.size()}, task);
        // From what the kernel was given rather than from the segment, so that a trace is evidence of the work done.
        if (trace_ != nullptr) {
            trace_->record({worker, (band.first + task.tokens.first) / grid_.child.m, task.rows.first / grid_.child.n,
                            task.blocks.first / blocks_per_step, ceil_div(task.blocks.size(), blocks_per_step),
                            segment.slot});
        }
    }

    const Plan& plan_;
    const Schedule& schedule_;
    TileGrid grid_;
    const Kernel& kernel_;
    const WeightsView& weights_;
    int64_t blocks_;
    Team& team_;
    InputRows x_;
    OutputRows y_;
    Trace* trace_;
    std::byte* activations_;
    float* partials_;
};

}  // namespace

void run_plan(const Plan& plan, const InstructionSet& isa, const Kernel& kernel, const WeightsView& weights,
              const Operands& operands, Team& team) {
    const Driver driver(plan, kernel, weights, operands, team);
    for (int32_t band = 0; band < plan.schedule.bands(); ++band) driver.run_band(band);
    if (plan.schedule.has_slots()) driver.sum_shared_tiles(isa);
}

}  // namespace tw::cpu

// The CPU planner's schedules for many cores, walked without any arithmetic or timing.
#include "plan/cpu_planner.hpp"

#include "cli/workload.hpp"
#include "layout/tile_grid.hpp"
#include "plan/cpu_phases.hpp"
#include "support/check.hpp"
#include "tilewright/format.h"

namespace {

using namespace tw;

/// Like the Q4_K kernels of AVX-512, AVX2 and dotprod: one for each width of panel.
constexpr CpuKernelDescription kKernels[] = {{"32 rows", {4, 32, 256}, 144, 320, 90},
                                             {"16 rows", {5, 16, 256}, 144, 320, 40},
                                             {"8 rows", {4, 8, 256}, 144, 384, 20}};

Plan plan_for(const CpuKernelDescription& kernel, int32_t threads, int64_t m, cli::MatrixShape shape) {
    DeviceDescription device;
    device.units = threads;
    device.micro_bytes = 48 << 10;
    device.macro_bytes = 32 << 20;
    const Problem problem{{TW_FORMAT_Q4_K, shape.n, shape.k}, m, TW_TYPE_F32, TW_TYPE_F32, shape.k, shape.n};
    return plan_for_cpu(problem, {}, device, kernel);
}

/// The results that one task of a phase computes.
int64_t results_of(const Plan& plan, const CpuPhase& phase, int32_t task) {
    const int32_t tile = phase.tiles.first + task;
    const IndexRange tiles =
        TileRuns::applies_to(plan) ? TileRuns(phase.tiles, phase.tokens, plan.units)[task] : IndexRange{tile, tile + 1};
    if (tiles.empty()) return 0;
    const auto [row, column] = plan.schedule.position(tiles.first);
    assert_int_equal(plan.schedule.position(tiles.end - 1).column, column);
    const TileRegion region = TileGrid{plan.problem.shape(), plan.schedule.tile()}.region(row, column);
    return tiles.size() * region.rows * region.columns;
}

/// The results of the busiest thread, when each keeps to the even stretch of tasks that it starts with and all meet at
/// the end of each band.
int64_t busiest_load(const Plan& plan) {
    int64_t busiest = 0;
    int64_t total = 0;
    for (int64_t index = 0; index < cpu_phase_count(plan); ++index) {
        const CpuPhase phase = cpu_phase(plan, index);
        if (phase.kind != CpuPhase::Kind::kMultiply) continue;
        int64_t longest = 0;
        for (int32_t thread = 0, task = 0; thread < plan.units; ++thread) {
            int64_t load = 0;
            for (; task < phase.tasks * (thread + 1) / plan.units; ++task) load += results_of(plan, phase, task);
            longest = greater(longest, load);
            total += load;
        }
        busiest += longest;
    }
    assert_int_equal(total, plan.problem.m * plan.problem.weights.n);
    return busiest;
}

/// A piece is the least that a thread can be given: one panel over all of k, whose splitting would change the bits, by
/// one token, or by all the tokens if one register tile holds them. Since the odd piece out must be at most 5% of a
/// share, there is enough work when every thread can have twenty.
bool has_enough_to_share(const CpuKernelDescription& kernel, int32_t threads, int64_t m, int64_t panels) {
    return (m <= kernel.micro.m ? 1 : m) * panels >= 20 * int64_t{threads};
}

struct Tally {
    int plans = 0;
    int with_enough = 0;
    int even = 0;
};

void check_balance(const CpuKernelDescription& kernel, int32_t threads, int64_t m, cli::MatrixShape shape,
                   Tally& tally) {
    const Plan plan = plan_for(kernel, threads, m, shape);
    assert_int_equal(plan.schedule.stream_k_tiles(), 0);
    const int64_t busiest = busiest_load(plan);
    const int64_t panels = shape.n / kernel.micro.n;
    const bool has_enough = has_enough_to_share(kernel, threads, m, panels);
    // Against all the threads that there are, whether or not the plan wakes them.
    const bool is_even = 100 * busiest * threads <= 105 * m * shape.n;
    // With any amount of work, no sharing of whole panels among the woken threads does better.
    const bool is_least = 100 * busiest <= 105 * ceil_div(panels, plan.units) * kernel.micro.n * m;
    if ((has_enough && !is_even) || !is_least) {
        fail_with("%s, m %ld, n %ld, k %ld: one of %d threads has %ld results", kernel.name, m, shape.n, shape.k,
                  threads, busiest);
    }
    tally = {tally.plans + 1, tally.with_enough + has_enough, tally.even + is_even};
}

void schedules_are_balanced_and_never_split_k(void**) {
    Tally tally;
    for (const CpuKernelDescription& kernel : kKernels) {
        for (const cli::MatrixShape shape : cli::kCpuShapes) {
            for (const int64_t m : cli::kCpuTokens) {
                for (int32_t threads = 4; threads <= 192; ++threads) check_balance(kernel, threads, m, shape, tally);
            }
        }
    }
    print_message("Of %d plans, %d have enough work to share and %d are within 5%%\n", tally.plans, tally.with_enough,
                  tally.even);
}

void runs_cover_each_tile_once(void**) {
    for (int32_t tokens = 1; tokens <= 9; ++tokens) {
        for (int32_t columns = 1; columns <= 9; ++columns) {
            for (int32_t threads = 1; threads <= 90; ++threads) {
                const IndexRange tiles{7, 7 + tokens * columns};
                const TileRuns runs(tiles, tokens, threads);
                int32_t next = tiles.first;
                for (int32_t index = 0; index < runs.count(); ++index) {
                    assert_int_equal(runs[index].first, next);
                    next += runs[index].size();
                }
                assert_int_equal(next, tiles.end);
            }
        }
    }
}

void the_threads_that_read_one_token_pack_the_weights(void**) {
    for (const CpuKernelDescription& kernel : kKernels) {
        for (const cli::MatrixShape shape : cli::kCpuShapes) {
            for (int32_t threads = 1; threads <= 192; ++threads) {
                assert_int_equal(cpu_threads_for_one_token(shape.n, shape.k, kernel, threads),
                                 plan_for(kernel, threads, 1, shape).units);
            }
        }
    }
}

void threads_follow_the_size_of_the_product(void**) {
    for (const CpuKernelDescription& kernel : kKernels) {
        assert_int_equal(plan_for(kernel, 64, 1, {64, 256}).units, 1);
        assert_in_range(plan_for(kernel, 64, 1, {512, 512}).units, 1, 4);
        assert_in_range(plan_for(kernel, 64, 1, {1024, 1024}).units, 2, 16);
        assert_int_equal(plan_for(kernel, 192, 32, {4096, 4096}).units, 192);
    }
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(schedules_are_balanced_and_never_split_k),
        cmocka_unit_test(runs_cover_each_tile_once),
        cmocka_unit_test(the_threads_that_read_one_token_pack_the_weights),
        cmocka_unit_test(threads_follow_the_size_of_the_product),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// The CPU planner's schedules for many cores, walked without any arithmetic or timing.
#include "plan/cpu_planner.hpp"

#include <functional>
#include <queue>

#include "cli/workload.hpp"
#include "layout/tile_grid.hpp"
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

/// The products of the busiest thread over an even share, when each tile goes to the thread that is free first and
/// all threads meet at the end of each band.
double imbalance(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    const TileGrid grid{plan.problem.shape(), schedule.tile()};
    int64_t busiest = 0;
    for (int32_t band = 0; band < schedule.bands(); ++band) {
        std::priority_queue loads(std::greater<>{}, std::vector<int64_t>(plan.units));
        int64_t longest = 0;
        const IndexRange tiles = schedule.band_tiles(band);
        for (int32_t tile = tiles.first; tile < tiles.end; ++tile) {
            const auto [row, column] = schedule.position(tile);
            const TileRegion region = grid.region(row, column);
            const int64_t load = loads.top() + region.rows * region.columns;
            loads.pop();
            loads.push(load);
            longest = greater(longest, load);
        }
        busiest += longest;
    }
    return static_cast<double>(busiest * plan.units) / static_cast<double>(grid.parent.m * grid.parent.n);
}

/// Neither a panel nor the depth is ever split, and a tile of under 16 tokens spends more on decoding its weights than
/// balance could gain. So 5% takes 20 pieces of a band for each thread: a panel by 16 tokens, or by all that there are.
bool has_enough_to_share(const Plan& plan, const CpuKernelDescription& kernel) {
    const int64_t tokens = plan.problem.m / plan.schedule.bands();
    return greater<int64_t>(tokens / 16, 1) * (plan.problem.weights.n / kernel.micro.n) >= 20 * int64_t{plan.units};
}

void schedules_are_balanced_and_never_split_k(void**) {
    int plans = 0;
    int judged = 0;
    int uneven = 0;
    for (const CpuKernelDescription& kernel : kKernels) {
        for (const cli::MatrixShape shape : cli::kCpuShapes) {
            for (const int64_t m : cli::kCpuTokens) {
                for (int32_t threads = 4; threads <= 192; ++threads, ++plans) {
                    const Plan plan = plan_for(kernel, threads, m, shape);
                    assert_int_equal(plan.schedule.stream_k_tiles(), 0);
                    if (!has_enough_to_share(plan, kernel)) continue;
                    ++judged;
                    if (const double found = imbalance(plan); found > 1.05) {
                        ++uneven;
                        print_message("%.3f: %s, m %ld, n %ld, k %ld, %d threads\n", found, kernel.name, m, shape.n,
                                      shape.k, threads);
                    }
                }
            }
        }
    }
    print_message("%d of %d plans have enough work to share\n", judged, plans);
    assert_true(judged > plans / 5);
    assert_int_equal(uneven, 0);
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
        cmocka_unit_test(threads_follow_the_size_of_the_product),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// How the planner shares the standard grid among many threads. Nothing is run or timed.
#include <queue>

#include "cli/workload.hpp"
#include "support/check.hpp"
#include "support/partitioner.hpp"
#include "support/product.hpp"

namespace {

using namespace tw::test;

Plan plan_on(tw_context* context, int64_t m, int64_t n, int64_t k) {
    Plan plan;
    assert_ok(tw_plan_create_for_shape(context, TW_FORMAT_Q4_K, n, k, 0, m, nullptr, plan.out()));
    return plan;
}

/// The outputs that the busiest thread computes, over the mean, if a free thread always takes the band's next tile.
double imbalance(const tw_plan* plan, int32_t threads) {
    Partitioner schedule;
    assert_ok(tw_plan_partitioner(plan, schedule.out()));
    assert_int_equal(schedule.get(TW_PARTITIONER_STREAM_K_TILES), 0);
    const int64_t m = schedule.get(TW_PARTITIONER_M);
    const int64_t n = schedule.get(TW_PARTITIONER_N);
    const int64_t tile_m = schedule.get(TW_PARTITIONER_TILE_M);
    const int64_t tile_n = schedule.get(TW_PARTITIONER_TILE_N);
    const int64_t band_tiles = schedule.get(TW_PARTITIONER_SWIZZLE) * schedule.get(TW_PARTITIONER_TILE_COLUMNS);
    const int64_t tiles = schedule.get(TW_PARTITIONER_TILES);
    const std::vector<int64_t> table = schedule.table();

    int64_t total = 0;
    for (int64_t first = 0; first < tiles; first += band_tiles) {
        std::priority_queue<int64_t, std::vector<int64_t>, std::greater<>> free_at(
            {}, std::vector<int64_t>(plan_number(plan, TW_PLAN_UNITS)));
        int64_t last = 0;
        for (int64_t tile = first; tile < std::min(first + band_tiles, tiles); ++tile) {
            const int64_t* row = &table[tile * TW_SEGMENT_COLUMNS];
            const int64_t end = free_at.top() + std::min(tile_m, m - row[TW_SEGMENT_TILE_ROW] * tile_m) *
                                                    std::min(tile_n, n - row[TW_SEGMENT_TILE_COLUMN] * tile_n);
            free_at.pop();
            free_at.push(end);
            last = std::max(last, end);
        }
        total += last;
    }
    return static_cast<double>(total * threads) / static_cast<double>(m * n);
}

void plans_are_even_where_there_is_enough_work(void**) {
    int checked = 0;
    for (const int32_t threads : {4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192}) {
        const Context context = open_context("cpu", threads);
        for (const auto [n, k] : tw::cli::kCpuShapes) {
            for (const int64_t m : tw::cli::kCpuTokens) {
                // Enough work: each thread gets 20 pieces of 32 rows by 16 tokens from a band of at most 128 tokens.
                // Finer pieces would even the threads out only by reading and decoding the weights more often.
                if (n / 32 * std::clamp<int64_t>(m / 16, 1, 8) < 20 * threads) continue;
                const double ratio = imbalance(plan_on(context, m, n, k), threads);
                if (ratio > 1.05)
                    fail_with("%ld x %ld x %ld on %d threads is %.3f of perfect", m, n, k, threads, ratio);
                ++checked;
            }
        }
    }
    assert_true(checked > 100);
}

void small_products_wake_few_threads(void**) {
    const Context context = open_context("cpu", 64);
    assert_int_equal(plan_number(plan_on(context, 1, 64, 256), TW_PLAN_UNITS), 1);
    assert_in_range(plan_number(plan_on(context, 1, 768, 768), TW_PLAN_UNITS), 2, 24);
    assert_int_equal(plan_number(plan_on(context, 128, 4096, 4096), TW_PLAN_UNITS), 64);
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(plans_are_even_where_there_is_enough_work),
        cmocka_unit_test(small_products_wake_few_threads),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Properties of seeded random schedules, each checked by walking every worker and counting.
#include <algorithm>
#include <random>
#include <type_traits>
#include <vector>

#include "schedule/make_schedule.hpp"
#include "schedule/table.hpp"
#include "support/check.hpp"
#include "support/process.hpp"
#include "support/random_schedule.hpp"

namespace {

using namespace tw;

static_assert(std::is_trivially_copyable_v<Schedule> && sizeof(Schedule) <= 256);
static_assert(Schedule().grid() == 0 && Schedule().slots() == 0 && Schedule().segments(0).empty());

// Two tiles of 40 steps among seven workers: the fourth one crosses the border.
constexpr Schedule kSmall({}, TileOrder(5, 2, 8), 40, {2, 7, 1}, 1, 2);
static_assert((*kSmall.segments(3)).steps == 4 && kSmall.slots() == 8);
static_assert((*kSmall.segments(3, {1, 2})).slot == 4);

/// cmocka's assertions are calls, which would be most of the time here.
#define expect(condition) ((condition) ? void() : fail_with("%s, for %s", #condition, test::describe(schedule).c_str()))

/// Each segment must begin where the one before it ended, so every (tile, k-step) is covered once, and slots must
/// count up with the segments, so no two share one.
void check_walk(const Schedule& schedule) {
    const bool ordered = schedule.reduction() == Reduction::kOrdered;
    int32_t tile = 0;
    int32_t step = 0;
    int32_t segments = 0;
    int32_t tile_began = 0;
    int32_t busy = 0;
    for (int32_t worker = 0; worker <= schedule.grid(); ++worker) {
        expect(table_rows_before(schedule, worker) == segments);
        busy += schedule.segments(worker).empty() ? 0 : 1;
        for (const Segment segment : schedule.segments(worker)) {
            expect(segment.tile == tile && segment.first_step == step && segment.steps > 0);
            expect(segment.covers_whole_tile() == (segment.steps == schedule.steps_per_tile()));
            const bool shared = tile < schedule.stream_k_tiles();
            expect(shared == (worker < schedule.stream_k_workers()));
            const bool buffered = ordered && shared && (!segment.covers_whole_tile() || schedule.reducers() > 0);
            expect(segment.slot == (buffered ? segments : kNoSlot) && segment.slot < schedule.slots());
            const int32_t iteration = tile * schedule.steps_per_tile() + step;
            expect(schedule.owner(iteration) == worker && schedule.owner(iteration + segment.steps - 1) == worker);
            ++segments;
            step += segment.steps;
            expect(step <= schedule.steps_per_tile());
            if (step < schedule.steps_per_tile()) continue;
            expect(schedule.segments_in(tile) == segments - tile_began);
            expect(!shared || schedule.first_slot_of_tile(tile) == tile_began);
            ++tile;
            step = 0;
            tile_began = segments;
            expect(tile != schedule.stream_k_tiles() || schedule.slots() == (ordered ? segments : 0));
        }
    }
    expect(tile == schedule.tiles() && step == 0);
    expect(busy == schedule.busy_workers() && segments == table_rows(schedule));
    expect(schedule.policy() == Policy::kCk || busy == schedule.grid());
}

/// Band by band, as the CPU driver goes: each output tile must get all its steps, from within its own band.
void check_bands(const Schedule& schedule, std::vector<int32_t>& steps) {
    steps.assign(schedule.tiles(), 0);
    for (int32_t band = 0; band < schedule.bands(); ++band) {
        const IndexRange tiles = schedule.band_tiles(band);
        const IndexRange workers = schedule.workers_of(tiles);
        for (int32_t worker = workers.first; worker < workers.end; ++worker) {
            for (const Segment segment : schedule.segments(worker, tiles)) {
                expect(segment.tile_row / schedule.swizzle() == band && segment.tile_row < schedule.tile_rows());
                expect(segment.tile_column >= 0 && segment.tile_column < schedule.tile_columns());
                expect(schedule.tile_at({segment.tile_row, segment.tile_column}) == segment.tile);
                steps[segment.tile_row * schedule.tile_columns() + segment.tile_column] += segment.steps;
            }
        }
    }
    expect(std::ranges::count(steps, schedule.steps_per_tile()) == schedule.tiles());
}

void check_random_schedules(int count, test::ScheduleLimits limits) {
    std::mt19937_64 random(count);
    std::vector<int32_t> steps;
    int shared = 0;
    for (int i = 0; i < count; ++i) {
        const Schedule schedule = make_schedule(test::random_request(random, limits));
        check_walk(schedule);
        check_bands(schedule, steps);
        shared += schedule.stream_k_tiles() > 0 ? 1 : 0;
    }
    assert_true(shared > count / 3);
}

void half_a_million_schedules_cover_each_step_once(void**) {
    check_random_schedules(test::is_brief() ? 10'000 : 500'000, {.tiles_per_side = 12, .steps = 96, .units = 40});
}

void large_schedules_cover_each_step_once(void**) {
    check_random_schedules(test::is_brief() ? 100 : 2'000, {.tiles_per_side = 100, .steps = 200'000, .units = 1'000});
}

void schedules_at_the_limit_do_not_overflow(void**) {
    constexpr int32_t kMost = kMaxScheduleCount;
    for (const Policy policy : {Policy::kBalanced, Policy::kCk, Policy::kDataParallel, Policy::kSplitK}) {
        for (const int32_t tiles : {1, 2, 133, 1001}) {
            for (const int32_t units : {1, 132, 50'000}) {
                ScheduleRequest request{{tiles, 1, kMost / tiles}, {1, 1, 1}, units, 2, policy};
                request.swizzle = kMost;
                check_walk(make_schedule(request));
                if (policy != Policy::kBalanced && policy != Policy::kCk) continue;
                request.stream_k_workers = 1;
                check_walk(make_schedule(request));
            }
        }
    }
    const Schedule wide = make_schedule({{kMost, 1, 1}, {1, 1, 1}, 132});
    assert_int_equal((*wide.segments(kMost - 1)).tile_row, kMost - 1);
    assert_int_equal(wide.band_tiles(wide.bands() - 1).end, kMost);
    const Schedule deep = make_schedule({{1, 1, kMost}, {1, 1, 1}, kMost, 1, Policy::kSplitK});
    assert_int_equal((*deep.segments(kMost - 1)).slot, kMost - 1);
    assert_int_equal(deep.slots(), kMost);
}

void split_k_gives_each_worker_one_even_part_of_one_tile(void**) {
    const Schedule schedule =
        make_schedule({.problem = {3, 2, 10}, .tile = {1, 1, 1}, .policy = Policy::kSplitK, .splits = 4});
    assert_int_equal(schedule.grid(), 24);
    for (int32_t worker = 0; worker < schedule.grid(); ++worker) {
        assert_int_equal((*schedule.segments(worker)).tile, worker / 4);
        assert_int_equal(schedule.iterations_of(worker).size(), worker % 4 < 2 ? 3 : 2);
    }
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(half_a_million_schedules_cover_each_step_once),
        cmocka_unit_test(large_schedules_cover_each_step_once),
        cmocka_unit_test(schedules_at_the_limit_do_not_overflow),
        cmocka_unit_test(split_k_gives_each_worker_one_even_part_of_one_tile),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

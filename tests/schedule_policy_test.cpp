// The policies' choices, against slow and plain versions of the cost model and of Composable Kernel's search.
#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "schedule/make_schedule.hpp"
#include "support/check.hpp"
#include "support/process.hpp"
#include "support/random_schedule.hpp"

namespace {

using namespace tw;

const int kShapes = test::is_brief() ? 1'000 : 10'000;
constexpr test::ScheduleLimits kLimits{.tiles_per_side = 48, .steps = 512, .units = 304};
constexpr double kRounding = 1e-12;

WorstShare counted_worst_share(const Schedule& schedule) {
    WorstShare worst;
    std::vector<int32_t> peers(schedule.stream_k_tiles());
    for (int32_t worker = 0; worker < schedule.stream_k_workers(); ++worker) {
        int32_t steps = 0;
        int32_t segments = 0;
        for (const Segment segment : schedule.segments(worker)) {
            steps += segment.steps;
            worst.steps = std::max(worst.steps, steps);
            worst.segments = std::max(worst.segments, ++segments);
            worst.peers = std::max(worst.peers, ++peers[segment.tile]);
        }
    }
    return worst;
}

/// The cost model as docs/stream-k.md states it, by dealing out every worker.
double counted_time(const Schedule& schedule, const CostWeights& weights) {
    const auto [steps, segments, peers] = counted_worst_share(schedule);
    const int32_t partials = peers > 1 ? std::min(segments, 2) : 0;
    const double share = steps + segments * weights.segment_start + partials * weights.partial_write;
    const auto busiest = [&](int32_t places) {
        std::vector<double> load(places);
        for (int32_t worker = 0; worker < schedule.workers(); ++worker) {
            const bool shares = worker < schedule.stream_k_workers();
            if (shares && schedule.stream_k_tiles() > 0) load[worker % places] += share;
            if (shares || schedule.segments(worker).empty()) continue;
            load[worker % places] += schedule.steps_per_tile() + weights.segment_start;
        }
        return std::ranges::max(load);
    };
    const double lone_step = std::min<double>(weights.lone_step, schedule.occupancy());
    const double rounds = std::ceil(static_cast<double>(schedule.stream_k_tiles()) / schedule.units());
    return std::max(busiest(schedule.units()), lone_step * busiest(schedule.units() * schedule.occupancy())) +
           (peers > 1 ? weights.partial_read * peers * rounds : 0);
}

CostWeights random_weights(std::mt19937_64& random) {
    const auto weight = [&] { return (test::random_count(random, 100) - 1) / 10.0; };
    return {weight(), weight(), weight(), 1 + weight()};
}

void the_closed_form_cost_equals_the_counted_one(void**) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 3 * kShapes; ++i) {
        const Schedule schedule = make_schedule(test::random_request(random, {16, 200, 64}));
        const CostWeights weights = random_weights(random);
        const double counted = counted_time(schedule, weights);
        const double modelled = modelled_time(schedule, weights);
        if (std::abs(modelled - counted) > kRounding * counted) {
            fail_with("modelled %g but counted %g, for %s", modelled, counted, test::describe(schedule).c_str());
        }
    }
}

/// The geometric mean of the rival's time over balanced's.
double speed_up_over(Policy rival, bool default_weights) {
    std::mt19937_64 random(2);
    double log_sum = 0;
    for (int i = 0; i < kShapes; ++i) {
        ScheduleRequest request = test::random_shape(random, kLimits);
        if (!default_weights) request.weights = random_weights(random);
        const Schedule balanced = make_schedule(request);
        assert_true(balanced.stream_k_workers() <= request.units * request.occupancy);
        assert_true(balanced.slots() <= 3 * request.units * request.occupancy);
        request.policy = rival;
        const double ratio =
            counted_time(make_schedule(request), request.weights) / counted_time(balanced, request.weights);
        if (ratio < 1 - kRounding) fail_with("a rival takes %g of %s", ratio, test::describe(balanced).c_str());
        log_sum += std::log(ratio);
    }
    return std::exp(log_sum / kShapes);
}

void balanced_is_never_slower_than_ck_or_data_parallel(void**) {
    for (const bool default_weights : {true, false}) {
        const double over_ck = speed_up_over(Policy::kCk, default_weights);
        const double over_data_parallel = speed_up_over(Policy::kDataParallel, default_weights);
        print_message("%s weights: %.3f times as fast as ck, %.3f times as fast as data-parallel\n",
                      default_weights ? "default" : "random", over_ck, over_data_parallel);
        assert_true(over_ck > 1.05 && over_data_parallel > over_ck);
    }
}

void bisection_finds_what_a_scan_of_every_count_finds(void**) {
    std::mt19937_64 random(3);
    for (int i = 0; i < 10 * kShapes; ++i) {
        const int32_t tiles = test::random_count(random, i % 2 == 0 ? 8 : 300);
        const int32_t steps = test::random_count(random, 3000);
        const int32_t first = tiles + test::random_count(random, 100) - 1;
        const IndexRange range{first, first + test::random_count(random, 600) - 1};
        int32_t cheapest = 0;
        int64_t least = steps;
        for (int32_t workers = range.first; workers < range.end; ++workers) {
            const int64_t cost = ck::cost(tiles, steps, workers);
            if (cost < least) cheapest = workers;
            least = std::min(least, cost);
        }
        assert_int_equal(ck::cheapest_workers(tiles, steps, range), cheapest);
    }
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_closed_form_cost_equals_the_counted_one),
        cmocka_unit_test(balanced_is_never_slower_than_ck_or_data_parallel),
        cmocka_unit_test(bisection_finds_what_a_scan_of_every_count_finds),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

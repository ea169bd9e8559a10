// How long make_schedule() takes, over random shapes, for each policy and size of machine.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#include "support/random_schedule.hpp"

namespace {

constexpr int kShapes = 2'000;
constexpr int kRepeats = 20;
constexpr int kTrials = 3;

/// The least of a few trials, so that an interruption does not pass for a slow shape.
double nanoseconds(const tw::ScheduleRequest& request) {
    double least = std::numeric_limits<double>::infinity();
    for (int trial = 0; trial < kTrials; ++trial) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < kRepeats; ++i) {
            const tw::Schedule schedule = tw::make_schedule(request);
            // The compiler must believe that the schedule is read, and that the request may have changed.
            asm volatile("" : : "r"(&schedule), "r"(&request) : "memory");
        }
        const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
        least = std::min(least, elapsed.count() / kRepeats);
    }
    return least;
}

}  // namespace

int main() try {
    constexpr const char* kNames[] = {"balanced", "ck", "data-parallel", "split-k"};
    std::printf("%-14s %12s %9s %9s\n", "policy", "units up to", "mean ns", "worst ns");
    for (int32_t policy = 0; policy < std::ssize(kNames); ++policy) {
        for (const int32_t units : {304, 1'000'000}) {
            std::mt19937_64 random(1);
            std::vector<double> times;
            for (int i = 0; i < kShapes; ++i) {
                tw::ScheduleRequest request = tw::test::random_shape(random, {units > 304 ? 1'400 : 64, 1'000, units});
                request.policy = tw::Policy{policy};
                times.push_back(nanoseconds(request));
            }
            std::printf("%-14s %12d %9.0f %9.0f\n", kNames[policy], units,
                        std::reduce(times.begin(), times.end()) / kShapes, std::ranges::max(times));
        }
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}

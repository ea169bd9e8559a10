// Measurements: of a plan for tuning, and of the hardware's limits for benchmarks.
#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

#include "cpu/kernel.hpp"
#include "cpu/team.hpp"
#include "tilewright/context.h"

namespace tw::cpu {

/// The shortest of several runs, since noise only ever adds time.
template <class Run>
double least_seconds(const Run& run) {
    using Clock = std::chrono::steady_clock;
    constexpr int kLeastRuns = 3;
    const auto end = Clock::now() + std::chrono::milliseconds(20);
    double least = std::numeric_limits<double>::infinity();
    for (int runs = 0; runs < kLeastRuns || Clock::now() < end; ++runs) {
        const auto start = Clock::now();
        run();
        least = std::min(least, std::chrono::duration<double>(Clock::now() - start).count());
    }
    return least;
}

double measure_limit(tw_limit limit, const InstructionSet& isa, Team& team, int32_t threads);

}  // namespace tw::cpu

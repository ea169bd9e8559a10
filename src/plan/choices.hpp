// The checks on a caller's choices that hold for every back end.
#pragma once

#include "base/error.hpp"
#include "layout/validate.hpp"
#include "plan/plan.hpp"

namespace tw {

inline void check_choices(const Problem& problem, const PlanChoices& choices) {
    // With this, no product of two sides overflows.
    constexpr int64_t kLongestSide = int64_t{1} << 30;
    const auto check_sides = [&](const Tile& tile) {
        if (greater(tile.m, greater(tile.n, tile.k)) > kLongestSide) {
            fail(TW_ERR_OVERFLOW, "the tile ", tile, " has a side past the limit of ", kLongestSide);
        }
    };
    if (choices.tiles) {
        validate(*choices.tiles);
        check_sides(choices.tiles->midi);
    }
    const bool may_split = choices.policy.value_or(Policy::kDataParallel) != Policy::kDataParallel;
    if (problem.has_experts() && (choices.schedule || may_split)) {
        fail(TW_ERR_UNSUPPORTED, "the ids decide how experts are shared out, so they take no partitioner or policy");
    }
    if (!choices.schedule) return;
    const Schedule& schedule = *choices.schedule;
    check_sides(schedule.tile());
    require(schedule.problem() == problem.shape(), "the partitioner is for a product of ", schedule.problem(),
            ", but this one is ", problem.shape());
    if (choices.tiles) {
        require(schedule.tile() == choices.tiles->midi, "the partitioner's tile is ", schedule.tile(),
                ", but the tiling's midi tile is ", choices.tiles->midi);
    }
}

}  // namespace tw

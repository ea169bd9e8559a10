// Chooses a kernel, a tile and a schedule for a GPU. Pure functions: they need no card and no vendor's runtime.
#pragma once

#include <string>
#include <vector>

#include "gpu/card.hpp"
#include "plan/plan.hpp"

namespace tw::gpu {

/// Kernels count tokens, rows and depth in 32 bits.
inline constexpr int64_t kMaxSide = int64_t{1} << 30;

/// Throws TW_ERR_OVERFLOW past kMaxSide.
void check_sides(const Tile& shape);

/// Every plan that keeps `choices`, the quickest under the cost model first. Throws, with the reason, if there is none.
std::vector<Plan> ranked_plans(const Card& card, const Problem& problem, const PlanChoices& choices);

/// For matrices that neither 16-bit type can hold, which only their executor knows. Any plan has workspace for it.
Plan exact_fallback(const Card& card, const Problem& problem);

std::string explain_plan(const Card& card, const Plan& plan);

}  // namespace tw::gpu

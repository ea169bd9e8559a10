// A plan as text, and back. docs/plans.md gives the format.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "backend/backend.hpp"

namespace tw {

std::string save_plan(const Plan& plan, const DeviceDescription& device);

/// Empty if the text does not fit this device, problem and choices. Throws TW_ERR_BAD_FILE if it is no saved plan.
///
/// Nothing in the text is trusted: it only supplies choices to the planner, whose result must save as the same text.
std::optional<Plan> restore_plan(std::string_view text, const Problem& problem, const PlanChoices& choices,
                                 const Device& device);

}  // namespace tw

// Plans a mixture of experts as the plain product that it is on average.
#pragma once

#include <string>

#include "plan/cpu_planner.hpp"

namespace tw::cpu {

Plan plan_experts(const Problem& problem, const PlanChoices& choices, const DeviceDescription& device,
                  const CpuKernelDescription& kernel);

std::string explain_experts(const Plan& plan);

}  // namespace tw::cpu

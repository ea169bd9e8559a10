// The one loop nest of the CPU back end. It holds no format's name and no partition arithmetic of its own.
#pragma once

#include "cpu/weights.hpp"

namespace tw::cpu {

/// Runs the phases of plan/cpu_phases.hpp in order, each on the team.
void run_plan(const Plan& plan, Parts parts, const Operands& operands, const Cores& cores);

/// Runs some tasks of one phase on this thread.
void run_tasks(const Plan& plan, Parts parts, const Operands& operands, const Cores& cores, int64_t phase,
               IndexRange tasks);

}  // namespace tw::cpu

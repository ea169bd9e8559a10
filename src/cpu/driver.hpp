// The one loop nest of the CPU back end. It holds no format's name and no partition arithmetic of its own.
#pragma once

#include "backend/backend.hpp"
#include "cpu/kernel.hpp"
#include "cpu/team.hpp"

namespace tw::cpu {

/// Walks the plan's schedule one band, which is one macro tile of tokens, at a time: the team prepares the band's
/// activations and then runs its workers. Tiles that several workers share are summed at the end, in order of depth.
void run_plan(const Plan& plan, const InstructionSet& isa, const Kernel& kernel, const WeightsView& weights,
              const Operands& operands, Team& team);

}  // namespace tw::cpu

// What the operating system says of this CPU.
#pragma once

#include "plan/plan.hpp"

namespace tw::cpu {

/// The name and caches, with one unit for each CPU that affinity and the cgroup quota allow. `isa` is left empty.
DeviceDescription describe_machine();

}  // namespace tw::cpu

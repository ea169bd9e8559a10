// One good call of every function of the C API, or several where it has several paths.
#pragma once

#include <vector>

#include "faults/call.hpp"

namespace tw::test {

/// On new handles, which each call keeps alive. On the GPU that TILEWRIGHT_TEST_DEVICE names, if it is set, they are
/// only the calls that involve a context.
std::vector<Call> every_call();

bool is_on_a_gpu();

/// Runs a call that must succeed.
Outcome run_well(const Call& call);

}  // namespace tw::test

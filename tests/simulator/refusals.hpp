// Makes the simulated runtime fail. The functions are weak, so that a test that also runs on the CPU need not link it.
#pragma once

#include <cstdint>

namespace tw::simulator {

/// From now on each call that does not release something asks `refuses` first, and if so does nothing but fail.
[[gnu::weak]] void refuse_calls_when(bool (*refuses)());

/// Blocks of the card's memory that have not been freed.
[[gnu::weak]] int64_t held_allocations();

}  // namespace tw::simulator

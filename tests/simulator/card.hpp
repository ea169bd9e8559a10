// The card that the simulator stands in for, which TILEWRIGHT_SIMULATED_CARD names.
#pragma once

#include <string_view>

#include "layout/tensor_core.hpp"

namespace tw::simulator {

struct Card {
    std::string_view name;
    const char* target;  ///< As the HIP runtime reports it.
    TensorCoreShape instruction;
    int shared_bytes;
    bool flushes_subnormals = false;
};

const Card& card();

/// For what would hang or fault a real card, or leave its result undefined.
[[noreturn]] void fault(std::string_view what);

}  // namespace tw::simulator

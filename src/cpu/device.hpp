// The CPU as a back end.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "backend/backend.hpp"

namespace tw::cpu {

/// `isa_cap` may be empty, and `threads` 0 for all that the process may use.
std::shared_ptr<const Device> open_cpu(std::string_view isa_cap, int32_t threads);

}  // namespace tw::cpu

// A check of the kernels on the very card, runtime and compiler that a user has.
#pragma once

#include "gpu/runtime.hpp"

namespace tw::gpu {

/// Runs a small product through each family of kernels and both operand types. Throws TW_ERR_DEVICE if one is wrong.
void require_known_answer(const runtime::Gpu& gpu);

}  // namespace tw::gpu

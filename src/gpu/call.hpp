// One product, as the launches that it takes.
#pragma once

#include "gpu/weights.hpp"

namespace tw::gpu {

/// Loads every kernel that a call on this format may launch.
void prepare_kernels(const runtime::Gpu& gpu, int32_t format);

/// Neither allocates on the card nor synchronises.
void queue_product(const runtime::Gpu& gpu, Parts parts, const Plan& plan, const Operands& operands);

}  // namespace tw::gpu

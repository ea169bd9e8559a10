// A weight matrix on a GPU, and the launches that multiply by it.
#pragma once

#include <memory>

#include "backend/backend.hpp"
#include "gpu/runtime.hpp"

namespace tw::gpu {

/// Packs the rows, which may be in host or device memory, or borrows them from device memory.
std::unique_ptr<Weights> load_weights(const runtime::Gpu& gpu, const WeightsDescription& weights,
                                      const SourceRows& source);

// As the methods of Device.
void execute(const runtime::Gpu& gpu, const Plan& plan, Parts parts, const Operands& operands);
void execute_on_host(const runtime::Gpu& gpu, const Plan& plan, Parts parts, const Operands& operands);
double measure(const runtime::Gpu& gpu, const Plan& plan, Parts parts);

}  // namespace tw::gpu

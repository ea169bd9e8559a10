// The ways of running a plan that Device declares.
#pragma once

#include "backend/backend.hpp"
#include "gpu/runtime.hpp"

namespace tw::gpu {

std::unique_ptr<Weights> load_weights(const runtime::Gpu& gpu, const WeightsDescription& weights,
                                      const SourceRows& source);

void execute(const runtime::Gpu& gpu, const Plan& plan, Parts parts, const Operands& operands);
void execute_on_host(const runtime::Gpu& gpu, const Plan& plan, Parts parts, const Operands& operands);
double measure(const runtime::Gpu& gpu, const Plan& plan, Parts parts);

}  // namespace tw::gpu

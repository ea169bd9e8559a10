// A weight matrix on a GPU, and the launches that multiply by it.
#pragma once

#include <memory>
#include <span>

#include "backend/backend.hpp"
#include "gpu/runtime.hpp"

namespace tw::gpu {

/// Packs `bytes`, which may be in host or device memory, or borrows them from device memory.
std::unique_ptr<Weights> load_weights(const runtime::Gpu& gpu, const WeightsDescription& weights,
                                      std::span<const std::byte> bytes);

}  // namespace tw::gpu

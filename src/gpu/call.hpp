// One product, as the launches that it takes.
#pragma once

#include "backend/backend.hpp"
#include "gpu/runtime.hpp"
#include "gpu/scaling.hpp"

namespace tw::gpu {

struct Matrix {
    const std::byte* bytes = nullptr;  ///< Packed units, or GGUF blocks if borrowed.
    Scaling scaling;
};

/// Loads every kernel that a call on this format may launch.
void prepare_kernels(const runtime::Gpu& gpu, int32_t format);

/// The rows of a dense matrix.
BlockRows block_rows(const WeightsDescription& weights, const std::byte* bytes);

void queue_packing(const runtime::Gpu& gpu, const BlockRows& rows, std::byte* strips, void* stream);

/// Adds the rows to `measures`, which is on the card. They must start a strip.
void queue_measuring(const BlockRows& rows, MatrixMeasures* measures, void* stream);

/// Neither allocates nor synchronises.
void queue_product(const runtime::Gpu& gpu, const Matrix& matrix, const Plan& plan, const Operands& operands);

}  // namespace tw::gpu

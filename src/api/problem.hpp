// Turns a caller's numbers and buffers into a checked Problem and checked Operands.
#pragma once

#include <cstdint>

#include "api/handles.hpp"

namespace tw::api {

WeightsDescription describe_weights(int32_t format, int64_t n, int64_t k, uint32_t flags);

/// `flags` are the executor's.
Problem describe_problem(const WeightsDescription& weights, uint32_t flags, int64_t m, const tw_plan_options& options);

/// From the first element to the last: the final row needs no padding. describe_problem() has ruled out overflow.
int64_t x_bytes(const Problem& problem);
int64_t y_bytes(const Problem& problem);

/// Checks what the buffer's length does not: that it is aligned to its elements.
void require_aligned(const void* data, tw_type type, const char* name);

}  // namespace tw::api

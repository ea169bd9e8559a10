// Turns a caller's numbers and buffers into a checked Problem and checked Operands.
#pragma once

#include <cstdint>
#include <span>

#include "api/handles.hpp"

namespace tw::api {

WeightsDescription describe_weights(int32_t format, int64_t n, int64_t k, uint32_t flags);

/// `flags` are the executor's.
Problem describe_problem(const WeightsDescription& weights, uint32_t flags, int64_t m, const tw_plan_options& options);

/// From the first element to the last: the final row needs no padding. describe_problem() has ruled out overflow.
int64_t x_bytes(const Problem& problem);
int64_t y_bytes(const Problem& problem);

struct NamedBytes {
    std::span<const std::byte> bytes;
    const char* name;
};

void require_aligned(const NamedBytes& buffer, tw_type type);
void require_apart(const NamedBytes& a, const NamedBytes& b);

}  // namespace tw::api

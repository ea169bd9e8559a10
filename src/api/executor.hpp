// Making an executor of one matrix or one stack, from a caller's bytes or a model's.
#pragma once

#include <memory>
#include <optional>

#include "api/handles.hpp"

namespace tw::api {

struct Shard {
    int64_t first_row;
    int64_t rows;
    int64_t first_column;
    int64_t columns;
};

/// A caller's arguments, not yet checked.
struct ExecutorRequest {
    int32_t format;
    int64_t n;
    int64_t k;
    const void* weights;
    size_t weights_bytes;
    uint32_t flags;
    std::optional<int64_t> experts = std::nullopt;
    std::optional<Shard> shard = std::nullopt;
    std::shared_ptr<const void> lender = nullptr;  ///< Owns the bytes; a borrowing executor keeps it alive.
};

void create_executor(const tw_context* context, const ExecutorRequest& request, tw_executor** out);

}  // namespace tw::api

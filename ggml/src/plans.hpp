// The plans and the workspace of one of ggml's calling threads. Both stay valid until that thread next asks.
#pragma once

#include <span>

#include "library.hpp"

namespace tw::ggml {

struct PlanRequest {
    int64_t m;
    int64_t x_stride;
    int64_t experts_per_token;
    int64_t threads;
    bool is_exact;

    auto operator<=>(const PlanRequest&) const = default;
};

struct Planned {
    const tw_plan* plan;
    std::span<std::byte> workspace;
};

/// A model's layers share a few plans. Keeping them saves less in planning than in cache misses on the other threads.
Planned plan_for(const tw_executor* executor, const PlanRequest& request);

int64_t plan_number(const tw_plan* plan, tw_plan_key key);

}  // namespace tw::ggml

// Runs products through the C API, with every buffer against a guard page and every output poisoned.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/handle.hpp"
#include "support/reference.hpp"
#include "tilewright/tilewright.h"

namespace tw::test {

using Context = Handle<tw_context, tw_context_destroy>;
using Executor = Handle<tw_executor, tw_executor_destroy>;
using Plan = Handle<tw_plan, tw_plan_destroy>;
using PlanOptions = Handle<tw_plan_options, tw_plan_options_destroy>;

/// "cpu:ISA" for each instruction set that this machine runs, best first; only TILEWRIGHT_EXPECTED_ISA if that is set.
const std::vector<std::string>& cpu_devices();

Context open_context(const std::string& device, int32_t threads);

Executor make_executor(tw_context* context, int32_t format, std::span<const uint8_t> weights, int64_t k,
                       uint32_t flags);

inline Executor make_q4k_executor(tw_context* context, std::span<const uint8_t> weights, int64_t k,
                                  uint32_t flags = 0) {
    return make_executor(context, TW_FORMAT_Q4_K, weights, k, flags);
}

/// Calls check(executor, is_exact) for each instruction set and mode.
template <class Check>
void on_every_kernel(int32_t format, std::span<const uint8_t> weights, int64_t k, const Check& check) {
    for (const std::string& device : cpu_devices()) {
        const Context context = open_context(device, 2);
        check(make_executor(context, format, weights, k, 0), false);
        check(make_executor(context, format, weights, k, TW_EXECUTOR_EXACT), true);
    }
}

PlanOptions plan_options(std::initializer_list<std::pair<int32_t, int64_t>> settings = {});

int64_t plan_number(const tw_plan* plan, int32_t key);
std::string plan_text(const tw_plan* plan, int32_t key);

/// Through tw_matmul().
std::vector<float> multiply(const tw_executor* executor, std::span<const float> x);

/// Through tw_execute() on the CPU, with a workspace full of 0xFF. Returns the bytes of y, which start as 0xFF too.
std::vector<uint8_t> execute_bytes(const tw_plan* plan, const tw_executor* executor, std::span<const std::byte> x);

/// Likewise, for dense f32.
std::vector<float> execute(const tw_plan* plan, const tw_executor* executor, std::span<const float> x);

bool same_bits(std::span<const float> a, std::span<const float> b);

}  // namespace tw::test

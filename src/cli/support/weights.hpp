// A weight matrix as GGUF stores it, and where to get one.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cli/support/api.hpp"

namespace tw::cli {

/// n rows of k weights. The bytes are someone else's.
struct Weights {
    int32_t format;
    int64_t n;
    int64_t k;
    std::span<const uint8_t> bytes;
};

/// One matrix of a tensor, in the mapped file. Only a mixture of experts has a matrix other than 0.
Weights tensor_weights(const tw_gguf* gguf, int64_t tensor, int64_t matrix = 0);

/// What --borrow and --exact ask for.
inline uint32_t executor_flags(bool borrow, bool exact) {
    return (borrow ? TW_EXECUTOR_BORROW : 0) | (exact ? TW_EXECUTOR_EXACT : 0);
}

Executor make_executor(tw_context* context, const Weights& weights, uint32_t flags);

/// Whether the device multiplies by the format. Only making an executor can tell, so this makes a tiny one.
bool runs_format(tw_context* context, int32_t format);

std::vector<int32_t> known_formats();

std::vector<int32_t> runnable_formats(tw_context* context);

/// Whether the tensor has elements, in one of the formats.
bool is_runnable(const tw_gguf* gguf, int64_t tensor, const std::vector<int32_t>& formats);

/// Such as "Q4_K", or "type 77" for an id that the library does not know.
std::string format_name(int32_t format);

/// Such as "Q4_K, Q6_K".
std::string format_names(const std::vector<int32_t>& formats);

}  // namespace tw::cli

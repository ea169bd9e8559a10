// Weights as GGUF stores them, and the formats that a device runs.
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
    int64_t experts = 0;  ///< If not 0, so many such matrices follow each other.

    [[nodiscard]] int64_t rows() const { return experts > 0 ? experts * n : n; }
};

/// What --borrow and --exact ask for.
inline uint32_t executor_flags(bool borrow, bool exact) {
    return (borrow ? TW_EXECUTOR_BORROW : 0) | (exact ? TW_EXECUTOR_EXACT : 0);
}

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

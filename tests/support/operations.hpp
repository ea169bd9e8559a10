// The checks of tilewright/operations.h that hold on every device.
#pragma once

#include <cstdint>
#include <span>

#include "tilewright/context.h"

namespace tw::test {

/// `tokens` are the batch sizes to try.
void check_epilogues(tw_context* context, std::span<const int64_t> tokens);
void check_joined_executors(tw_context* context, std::span<const int64_t> tokens);
void check_gated_executors(tw_context* context, std::span<const int64_t> tokens);
void check_experts(tw_context* context, std::span<const int64_t> tokens);

// For every format that the device runs.
void check_lookup(tw_context* context);
void check_reading_back(tw_context* context);  ///< For the CPU only.
void check_shards(tw_context* context);

}  // namespace tw::test

// Chooses tiles, threads and a schedule for a CPU, from its caches and a small cost model.
//
//   macro  a band of tokens, whose prepared activations all threads share, by every row
//   midi   one worker's tokens by a few panels of rows; their running sums stay in the L1 cache. Or a single
//          token by one panel, which threads take in runs: see cpu_runs.hpp
//   micro  the kernel's register tile, one block of weights deep
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace tw {

/// The most tokens whose sums a kernel holds at once. It takes a taller tile in several passes.
inline constexpr int64_t kMaxCpuTileTokens = 192;

inline constexpr int64_t kCpuWorkspaceAlignment = 64;

struct CpuKernelDescription {
    const char* name;
    Tile micro;
    int64_t weight_block_bytes;      ///< Of one row, over micro.k.
    int64_t activation_block_bytes;  ///< Of one prepared token, over micro.k.
    double products_per_cycle;       ///< Sustained, on one core.
    bool pairs_tokens = false;       ///< Preparing a token also writes to the next one's blocks.
};

Plan plan_for_cpu(const Problem& problem, const PlanChoices& choices, const DeviceDescription& device,
                  const CpuKernelDescription& kernel);

std::vector<Plan> cpu_candidates(const Problem& problem, const PlanChoices& choices, const DeviceDescription& device,
                                 const CpuKernelDescription& kernel);

std::string explain_cpu_plan(const Plan& plan, const DeviceDescription& device, const CpuKernelDescription& kernel);

/// How many of `most` threads share the panels of n rows by k, in even stretches.
int32_t cpu_threads_for_one_token(int64_t n, int64_t k, const CpuKernelDescription& kernel, int32_t most);

/// The workspace starts with one band's prepared activations, this long with a spare block for pairs_tokens. The
/// schedule's slots follow.
int64_t cpu_activation_bytes(const Plan& plan, const CpuKernelDescription& kernel);

}  // namespace tw

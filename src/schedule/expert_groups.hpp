// How a mixture of experts becomes one product that the partitioner can share out.
//
// A choice is one token's use of one expert. Choices are sorted by expert and cut into groups, and each group is one
// tile row of the schedule, so a busy expert simply has more tiles:
//
//     sorted choices   | 0 0 0 0 0 0 | 2 | 5 5 |
//     groups of 4      | 0 0 0 | 0 0 0 | 2 | 5 5 | (empty) ...
//
// The ids may not be known when the product is planned, so the schedule has as many tile rows as any ids could need.
#pragma once

#include <cstdint>

#include "base/arithmetic.hpp"
#include "base/portability.hpp"

namespace tw {

struct ExpertGroup {
    int32_t expert = 0;
    int32_t first = 0;  ///< Among the sorted choices.
    int32_t count = 0;
};

/// An expert's first choice opens a group, and so does every `group_size`-th after it.
TW_HOST_DEVICE constexpr int64_t most_expert_groups(int64_t choices, int64_t experts, int64_t group_size) {
    const int64_t chosen = lesser(choices, experts);
    return chosen + (choices - chosen) / group_size;
}

/// Group `index` of the `groups` that share all of an expert's choices evenly.
TW_HOST_DEVICE constexpr ExpertGroup expert_group(const ExpertGroup& all, int32_t index, int32_t groups) {
    const int32_t size = all.count / groups;
    const int32_t larger = all.count % groups;
    return {all.expert, all.first + index * size + lesser(index, larger), size + (index < larger ? 1 : 0)};
}

}  // namespace tw

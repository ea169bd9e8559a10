// How joined and gated matrices and experts lie over a GPU's schedule. Pure functions, for planning and launching.
//
//     joined    | tiles of Q | tiles of K | tiles of V |      Each matrix starts a tile.
//     gated     | tiles of the gate | tiles of up |           But a tile of the small kernel has the same rows of both.
//     experts   A tile row for each group of choices. With one token to a tile, that is simply each choice.
//
// One launch multiplies one format, so an executor of several is cut into runs.
#pragma once

#include <vector>

#include "gpu/catalogue.hpp"
#include "plan/plan.hpp"

namespace tw::gpu {

/// Whether the small kernel's warps divide between a gate and its up matrix.
inline bool pairs_gate(const Problem& problem, Family family) {
    return problem.fusion.gate && family == Family::kSmall;
}

/// The rows of one matrix in a tile.
inline int64_t rows_in_tile(const Problem& problem, Family family, const Tile& tile) {
    return pairs_gate(problem, family) ? tile.n / 2 : tile.n;
}

inline bool sorts_choices(const Problem& problem, const Tile& tile) {
    return problem.has_experts() && tile.m > 1;
}

/// Whether Y is more than a product's sums, in their order.
bool has_ending(const Problem& problem);

/// The rows of all the matrices, of one expert.
int64_t joined_rows(const Problem& problem);

/// The product that the schedule covers. For experts it has room for any ids.
Tile scheduled_shape(const Problem& problem, Family family, const Tile& tile);

/// What uniformly random ids would give.
double likely_experts(const Problem& problem);
int64_t likely_tile_rows(const Problem& problem, int64_t tile_tokens);

bool has_one_format(const Problem& problem);

/// A problem for each run of matrices that one launch can take. Those of a gate each give f32 sums, side by side.
std::vector<Problem> runs_of_one_format(const Problem& problem);

}  // namespace tw::gpu

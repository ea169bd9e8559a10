#include "gpu/fusion.hpp"

#include <algorithm>
#include <cmath>

#include "schedule/expert_groups.hpp"

namespace tw::gpu {
namespace {

bool same_layout(const WeightsDescription& a, const WeightsDescription& b) {
    return a.format == b.format && a.borrowed == b.borrowed;
}

}  // namespace

bool has_ending(const Problem& problem) {
    return problem.adds_to_y || problem.fusion.gate || problem.has_experts() ||
           std::ranges::any_of(problem.matrices(), &WeightsDescription::has_bias);
}

int64_t joined_rows(const Problem& problem) {
    return problem.fusion.gate ? 2 * problem.weights.n : problem.weights.n;
}

Tile scheduled_shape(const Problem& problem, Family family, const Tile& tile) {
    Tile shape = problem.shape();
    if (problem.has_experts() && problem.m > 0) {
        // Ids that name no expert may form groups too.
        shape.m = most_expert_groups(problem.y_rows(), problem.weights.experts + 1, tile.m) * tile.m;
    }
    if (problem.fusion.count == 1) return shape;
    const int64_t rows = rows_in_tile(problem, family, tile);
    shape.n = 0;
    for (const WeightsDescription& matrix : problem.matrices()) shape.n += round_up(matrix.n, rows);
    return shape;
}

double likely_experts(const Problem& problem) {
    if (!problem.has_experts()) return 1;
    const double experts = problem.weights.experts;
    return experts * (1 - std::pow(1 - 1 / experts, static_cast<double>(problem.y_rows())));
}

int64_t likely_tile_rows(const Problem& problem, int64_t tile_tokens) {
    if (!problem.has_experts() || tile_tokens == 1) return ceil_div(problem.y_rows(), tile_tokens);
    // An expert's count is about normal, with its mean as its variance. Each multiple of the tile that it passes adds
    // a group; only the nearest few are in doubt.
    constexpr int kDoubtful = 3;
    const double mean = static_cast<double>(problem.y_rows()) / problem.weights.experts;
    const auto size = static_cast<double>(tile_tokens);
    const double certain = std::max(std::floor(mean / size) - 1, 0.0);
    double further = certain;
    for (int i = 1; mean > 0 && i <= kDoubtful; ++i) {
        further += std::erfc(((certain + i) * size + 0.5 - mean) / std::sqrt(2 * mean)) / 2;
    }
    return std::llround(likely_experts(problem) + further * problem.weights.experts);
}

bool has_one_format(const Problem& problem) {
    const auto matrices = problem.matrices();
    return std::ranges::all_of(matrices,
                               [&](const WeightsDescription& each) { return same_layout(each, matrices[0]); });
}

std::vector<Problem> runs_of_one_format(const Problem& problem) {
    std::vector<Problem> runs;
    for (const WeightsDescription& matrix : problem.matrices()) {
        if (!runs.empty() && same_layout(runs.back().weights, matrix)) {
            Problem& run = runs.back();
            run.fusion.parts[run.fusion.count++] = matrix;
            run.weights.n += matrix.n;
            continue;
        }
        Problem& run = runs.emplace_back(problem);
        run.weights = matrix;
        run.fusion = {{matrix}};
        if (!problem.fusion.gate) continue;
        run.y_type = TW_TYPE_F32;
        run.y_stride = joined_rows(problem);
        run.adds_to_y = false;
    }
    return runs;
}

}  // namespace tw::gpu

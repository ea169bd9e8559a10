#include "cpu/expert_plan.hpp"

#include "cpu/routing.hpp"
#include "schedule/make_schedule.hpp"

namespace tw::cpu {

Plan plan_experts(const Problem& problem, const PlanChoices& choices, const DeviceDescription& device,
                  const CpuKernelDescription& kernel) {
    const int64_t band = expert_band_tokens(problem);
    const int64_t band_choices = greater<int64_t>(band * problem.experts_per_token, 1);
    const int64_t chosen = lesser<int64_t>(band_choices, problem.weights.experts);

    Problem average = problem;
    average.m = ceil_div(band_choices, chosen);
    average.weights.n *= chosen;
    average.weights.experts = 0;
    average.experts_per_token = 1;
    Plan plan = plan_for_cpu(average, choices, device, kernel);
    plan.problem = problem;
    plan.estimated_seconds *= band == 0 ? 0 : static_cast<double>(problem.m) / static_cast<double>(band);

    // Any one expert may get every choice, so a tile is as tall as the kernel can take.
    TileHierarchy& tiles = plan.tiles;
    if (!choices.tiles) {
        tiles.micro.m = kernel.micro.m;
        tiles.midi.m = lesser(round_up(band_choices, tiles.micro.m), round_down(kMaxCpuTileTokens, tiles.micro.m));
        tiles.midi.n = lesser(tiles.midi.n, round_up(problem.weights.n, tiles.micro.n));
        tiles.macro = {tiles.midi.m, round_up(problem.weights.n, tiles.midi.n), tiles.macro.k};
    }
    const int64_t groups = band == 0 ? 0 : most_expert_groups(band_choices, problem.weights.experts, tiles.midi.m);
    plan.schedule = make_schedule({.problem = {groups * tiles.midi.m, problem.weights.n, problem.weights.k},
                                   .tile = tiles.midi,
                                   .units = plan.units,
                                   .policy = Policy::kDataParallel,
                                   .swizzle = 1});
    plan.workspace_bytes = static_cast<size_t>(checked_add(
        cpu_activation_bytes(plan, kernel), kCpuWorkspaceAlignment + Routing::bytes(plan), "the workspace's size"));
    return plan;
}

std::string explain_experts(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    return concat("Kernel ", plan.kernel, ": the best that is allowed here.\nThe choices of ", cpu_band_tokens(plan),
                  " tokens at a time are sorted by expert into at most ", schedule.tile_rows(), " groups of at most ",
                  schedule.tile().m, ".\nEach group is a row of ", schedule.tile_columns(), " tiles, which ",
                  plan.units, " threads share, so a busy expert gets more of them.\n");
}

}  // namespace tw::cpu

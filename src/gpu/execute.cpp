#include "gpu/execute.hpp"

#include <algorithm>

#include "gpu/call.hpp"

namespace tw::gpu {
namespace {

using runtime::own_stream;

/// Buffers of the library's own for one plan, with a copy of any ids.
struct Scratch {
    Scratch(const runtime::Gpu& gpu, const Plan& plan, const int32_t* host_ids)
        : x(runtime::allocate_scratch(gpu, x_bytes(plan.problem), "x")),
          y(runtime::allocate_scratch(gpu, y_bytes(plan.problem), "y")),
          workspace(runtime::allocate_scratch(gpu, plan.workspace_bytes, "the workspace")) {
        if (!plan.problem.has_experts()) return;
        const size_t bytes = plan.problem.y_rows() * sizeof(int32_t);
        ids = runtime::allocate_scratch(gpu, bytes, "ids");
        runtime::copy(ids.get(), host_ids, bytes, own_stream());
    }

    [[nodiscard]] Operands operands() const {
        return {x.get(), y.get(), workspace.get(), own_stream(), nullptr, reinterpret_cast<const int32_t*>(ids.get())};
    }

    runtime::Allocation x;
    runtime::Allocation y;
    runtime::Allocation workspace;
    runtime::Allocation ids;
};

}  // namespace

std::unique_ptr<Weights> load_weights(const runtime::Gpu& gpu, const WeightsDescription& weights,
                                      const SourceRows& source) {
    const runtime::Scope scope(gpu);
    prepare_kernels(gpu, weights.format);
    return std::make_unique<GpuWeights>(gpu, weights, source);
}

void execute(const runtime::Gpu& gpu, const Plan& plan, Parts parts, const Operands& operands) {
    const runtime::Scope scope(gpu);
    require_reachable(gpu, operands.x, "x");
    require_reachable(gpu, operands.y, "y");
    if (plan.workspace_bytes > 0) require_reachable(gpu, operands.workspace, "workspace");
    if (plan.problem.has_experts()) require_reachable(gpu, operands.ids, "ids");
    queue_product(gpu, parts, plan, operands);
}

void execute_on_host(const runtime::Gpu& gpu, const Plan& plan, Parts parts, const Operands& operands) {
    const runtime::Scope scope(gpu);
    const Scratch scratch(gpu, plan, operands.ids);
    runtime::copy(scratch.x.get(), operands.x, x_bytes(plan.problem), own_stream());
    queue_product(gpu, parts, plan, scratch.operands());
    runtime::copy(operands.y, scratch.y.get(), y_bytes(plan.problem), own_stream());
    runtime::synchronise(own_stream());
}

double measure(const runtime::Gpu& gpu, const Plan& plan, Parts parts) {
    // Near 1 in all three types. Zeros would draw less power, and run faster than real data.
    constexpr int kActivationByte = 0x3F;
    constexpr double kSeconds = 1e-3;
    constexpr double kMostCalls = 64;
    const runtime::Scope scope(gpu);
    const std::vector<int32_t> ids = even_ids(plan.problem);
    const Scratch scratch(gpu, plan, ids.data());
    runtime::fill(scratch.x.get(), kActivationByte, x_bytes(plan.problem), own_stream());
    const int calls = static_cast<int>(std::clamp(kSeconds / plan.estimated_seconds, 1.0, kMostCalls));
    const double seconds = runtime::time_queued([&] {
        for (int call = 0; call < calls; ++call) queue_product(gpu, parts, plan, scratch.operands());
    });
    return seconds / calls;
}

}  // namespace tw::gpu

#include "api/barrier.hpp"
#include "api/problem.hpp"
#include "formats/table.hpp"
#include "plan/cpu_phases.hpp"

using namespace tw;
using namespace tw::api;

namespace {

std::string in_words(const Fusion& fusion) {
    std::string words = fusion.gate ? concat("activation ", static_cast<int32_t>(*fusion.gate), " of ") : "";
    for (const WeightsDescription& weights : fusion.matrices()) {
        if (&weights != fusion.parts.data()) words += " and ";
        if (weights.experts > 0) words += concat(weights.experts, " experts with ");
        words += concat(weights.borrowed ? "borrowed " : "packed ", format_traits(weights.format).name, " weights of ",
                        weights.n, " by ", weights.k, weights.has_bias ? " with a bias" : "");
    }
    return words;
}

void require_match(const tw_plan& plan, const tw_executor& executor) {
    if (plan.plan.problem.fusion != executor.fusion) {
        fail(TW_ERR_INVALID_ARGUMENT, "the plan is for ", in_words(plan.plan.problem.fusion), ", but the executor has ",
             in_words(executor.fusion));
    }
    const DeviceDescription& planned = plan.device->description();
    const DeviceDescription& actual = executor.device->description();
    require(plan.device == executor.device || planned == actual, "the plan is for ", planned.device, " (", planned.isa,
            ", ", planned.units, " units), but the executor is on ", actual.device, " (", actual.isa, ", ",
            actual.units, " units)");
}

std::span<const std::byte> bytes(const void* data, size_t length, int64_t needed, const char* name) {
    return buffer(static_cast<const std::byte*>(data), length, needed, name);
}

struct Lengths {
    size_t x;
    size_t y;
    size_t workspace;
    size_t ids = 0;
};

void require_experts(const tw_executor& executor, bool expected) {
    require((executor.description.experts > 0) == expected,
            expected ? "the executor is not a stack of experts"
                     : "a stack of experts needs ids, which tw_matmul_experts() and tw_execute_experts() take");
}

/// Returns the ids, whose values are left to check.
std::span<const int32_t> check_operands(const tw_plan& plan, const tw_executor& executor, const Operands& operands,
                                        const Lengths& lengths) {
    require_match(plan, executor);
    const Problem& problem = plan.plan.problem;
    if (problem.m == 0) return {};
    const auto x = bytes(operands.x, lengths.x, x_bytes(problem), "x");
    const auto y = bytes(operands.y, lengths.y, y_bytes(problem), "y");
    const auto workspace =
        bytes(operands.workspace, lengths.workspace, static_cast<int64_t>(plan.plan.workspace_bytes), "workspace");
    const auto ids = id_buffer(operands.ids, lengths.ids, problem.has_experts() ? problem.y_rows() : 0);
    require_aligned(operands.x, problem.x_type, "x");
    require_aligned(operands.y, problem.y_type, "y");
    require_disjoint(x, y, "x and y overlap");
    require_disjoint(x, workspace, "x and workspace overlap");
    require_disjoint(y, workspace, "y and workspace overlap");
    require_disjoint(ids, y, "ids and y overlap");
    require_disjoint(ids, workspace, "ids and workspace overlap");
    return ids;
}

void execute(const tw_plan& plan, const tw_executor& executor, const Operands& operands, const Lengths& lengths,
             bool with_ids = false) {
    require_experts(executor, with_ids);
    const auto ids = check_operands(plan, executor, operands, lengths);
    if (with_ids && !plan.device->description().is_gpu) require_ids_below(ids, executor.description.experts, "experts");
    if (plan.plan.problem.m > 0) executor.device->execute(plan.plan, executor.parts, operands);
}

/// The lengths count elements.
void execute_on_host(const tw_executor& executor, int64_t m, const tw_plan_options& options, const Operands& operands,
                     const Lengths& lengths) {
    const Problem problem = describe_problem(executor.description, executor.fusion, executor.flags, m, options);
    const auto x = buffer(static_cast<const float*>(operands.x), lengths.x, m * problem.weights.k, "x");
    const auto y = buffer(static_cast<float*>(operands.y), lengths.y, problem.y_rows() * problem.weights.n, "y");
    const auto ids = id_buffer(operands.ids, lengths.ids, problem.has_experts() ? problem.y_rows() : 0);
    if (m == 0) return;
    require_aligned(operands.x, TW_TYPE_F32, "x");
    require_aligned(operands.y, TW_TYPE_F32, "y");
    require_disjoint(x, y, "x and y overlap");
    require_disjoint(ids, y, "ids and y overlap");
    require_ids_below(ids, problem.weights.experts, "experts");
    executor.device->execute_on_host(executor.device->plan(problem, options.choices), executor.parts, operands);
}

CpuPhase checked_phase(const tw_plan& plan, int64_t phase) {
    if (plan.device->description().is_gpu) fail(TW_ERR_UNSUPPORTED, "only a plan for the CPU has tasks");
    const int64_t phases = cpu_phase_count(plan.plan);
    require(phase >= 0 && phase < phases, "phase is ", phase, ", but the plan has ", phases);
    return cpu_phase(plan.plan, phase);
}

}  // namespace

tw_status tw_matmul(const tw_executor* executor, int64_t m, const float* x, size_t x_count, float* y, size_t y_count) {
    return guarded([&] {
        require_experts(deref(executor, "executor"), false);
        execute_on_host(*executor, m, {}, {x, y}, {x_count, y_count, 0});
    });
}

tw_status tw_matmul_experts(const tw_executor* executor, int64_t m, int64_t experts_per_token, const float* x,
                            size_t x_count, const int32_t* ids, size_t ids_count, float* y, size_t y_count) {
    return guarded([&] {
        require_experts(deref(executor, "executor"), true);
        tw_plan_options options;
        options.experts_per_token = checked_experts_per_token(experts_per_token);
        execute_on_host(*executor, m, options, {.x = x, .y = y, .ids = ids}, {x_count, y_count, 0, ids_count});
    });
}

tw_status tw_execute(const tw_plan* plan, const tw_executor* executor, const void* x, size_t x_bytes, void* y,
                     size_t y_bytes, void* workspace, size_t workspace_bytes, void* stream) {
    return guarded([&] {
        execute(deref(plan, "plan"), deref(executor, "executor"), {x, y, workspace, stream},
                {x_bytes, y_bytes, workspace_bytes});
    });
}

tw_status tw_execute_experts(const tw_plan* plan, const tw_executor* executor, const void* x, size_t x_bytes,
                             const int32_t* ids, size_t ids_count, void* y, size_t y_bytes, void* workspace,
                             size_t workspace_bytes, void* stream) {
    return guarded([&] {
        execute(deref(plan, "plan"), deref(executor, "executor"), {x, y, workspace, stream, nullptr, ids},
                {x_bytes, y_bytes, workspace_bytes, ids_count}, true);
    });
}

tw_status tw_plan_tasks(const tw_plan* plan, int64_t phase, int64_t* out) {
    return guarded([&] { deref(out, "out") = checked_phase(deref(plan, "plan"), phase).tasks; });
}

tw_status tw_execute_tasks(const tw_plan* plan, const tw_executor* executor, const void* x, size_t x_bytes,
                           const int32_t* ids, size_t ids_count, void* y, size_t y_bytes, void* workspace,
                           size_t workspace_bytes, int64_t phase, int64_t first_task, int64_t tasks) {
    return guarded([&] {
        const int32_t all = checked_phase(deref(plan, "plan"), phase).tasks;
        const int32_t first = checked_count(first_task, 0, all, "first_task");
        const int32_t count = checked_count(tasks, 0, all - first, "tasks");
        const Operands operands{x, y, workspace, nullptr, nullptr, ids};
        const auto checked_ids = check_operands(*plan, deref(executor, "executor"), operands,
                                                {x_bytes, y_bytes, workspace_bytes, ids_count});
        if (phase == 0) require_ids_below(checked_ids, executor->description.experts, "experts");
        executor->device->execute_tasks(plan->plan, executor->parts, operands, phase, {first, first + count});
    });
}

tw_status tw_execute_traced(const tw_plan* plan, const tw_executor* executor, const void* x, size_t x_bytes, void* y,
                            size_t y_bytes, void* workspace, size_t workspace_bytes, int64_t* table,
                            size_t table_count) {
    return guarded([&] {
        const tw_plan& self = deref(plan, "plan");
        if (self.device->description().is_gpu) fail(TW_ERR_UNSUPPORTED, "only a run on the CPU can be traced");
        const int64_t rows = table_rows(self.plan.schedule);
        const auto cells = buffer(table, table_count, rows * kScheduleTableColumns, "table");
        const Problem& problem = self.plan.problem;
        require_disjoint(cells, bytes(x, x_bytes, tw::x_bytes(problem), "x"), "table and x overlap");
        require_disjoint(cells, bytes(y, y_bytes, tw::y_bytes(problem), "y"), "table and y overlap");
        Trace trace(rows);
        execute(self, deref(executor, "executor"), {x, y, workspace, nullptr, &trace},
                {x_bytes, y_bytes, workspace_bytes});
        if (!trace.is_exactly_full()) fail(TW_ERR_INTERNAL, "the run did not have the schedule's ", rows, " segments");
        trace.write(table);
    });
}

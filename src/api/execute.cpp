#include "api/barrier.hpp"
#include "api/problem.hpp"
#include "formats/table.hpp"

using namespace tw;
using namespace tw::api;

namespace {

std::string in_words(const WeightsDescription& weights) {
    return concat(weights.borrowed ? "borrowed " : "packed ", format_traits(weights.format).name, " weights of ",
                  weights.n, " by ", weights.k);
}

void require_match(const tw_plan& plan, const tw_executor& executor) {
    if (plan.plan.problem.weights != executor.description) {
        fail(TW_ERR_INVALID_ARGUMENT, "the plan is for ", in_words(plan.plan.problem.weights),
             ", but the executor has ", in_words(executor.description));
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
};

void execute(const tw_plan& plan, const tw_executor& executor, const Operands& operands, const Lengths& lengths) {
    require_match(plan, executor);
    const Problem& problem = plan.plan.problem;
    if (problem.m == 0) return;
    const auto x = bytes(operands.x, lengths.x, x_bytes(problem), "x");
    const auto y = bytes(operands.y, lengths.y, y_bytes(problem), "y");
    const auto workspace =
        bytes(operands.workspace, lengths.workspace, static_cast<int64_t>(plan.plan.workspace_bytes), "workspace");
    require_aligned(operands.x, problem.x_type, "x");
    require_aligned(operands.y, problem.y_type, "y");
    require_disjoint(x, y, "x and y overlap");
    require_disjoint(x, workspace, "x and workspace overlap");
    require_disjoint(y, workspace, "y and workspace overlap");
    executor.weights->execute(plan.plan, operands);
}

}  // namespace

tw_status tw_execute(const tw_plan* plan, const tw_executor* executor, const void* x, size_t x_bytes, void* y,
                     size_t y_bytes, void* workspace, size_t workspace_bytes, void* stream) {
    return guarded([&] {
        execute(deref(plan, "plan"), deref(executor, "executor"), {x, y, workspace, stream},
                {x_bytes, y_bytes, workspace_bytes});
    });
}

tw_status tw_execute_traced(const tw_plan* plan, const tw_executor* executor, const void* x, size_t x_bytes, void* y,
                            size_t y_bytes, void* workspace, size_t workspace_bytes, int64_t* table,
                            size_t table_count) {
    return guarded([&] {
        const tw_plan& self = deref(plan, "plan");
        if (self.device->description().is_gpu) fail(TW_ERR_UNSUPPORTED, "only a run on the CPU can be traced");
        const int64_t rows = table_rows(self.plan.schedule);
        buffer(table, table_count, rows * kScheduleTableColumns, "table");
        Trace trace(rows);
        execute(self, deref(executor, "executor"), {x, y, workspace, nullptr, &trace},
                {x_bytes, y_bytes, workspace_bytes});
        if (!trace.is_exactly_full()) fail(TW_ERR_INTERNAL, "the run did not have the schedule's ", rows, " segments");
        trace.write(table);
    });
}

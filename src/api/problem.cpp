#include "api/problem.hpp"

#include "base/checked.hpp"
#include "formats/table.hpp"

namespace tw::api {
namespace {

int64_t extent_bytes(int64_t rows, int64_t stride, int64_t columns, tw_type type) {
    return rows == 0 ? 0 : ((rows - 1) * stride + columns) * type_bytes(type);
}

int64_t checked_stride(int64_t given, int64_t rows, int64_t columns, const char* name) {
    const int64_t stride = given == 0 ? columns : given;
    require(stride >= columns, "the stride of ", name, " is ", stride, ", less than its ", columns, " columns");
    checked_mul(checked_mul(rows, stride, name), sizeof(float), name);
    return stride;
}

}  // namespace

WeightsDescription describe_weights(int32_t format, int64_t n, int64_t k, uint32_t flags) {
    constexpr uint32_t kKnownFlags = TW_EXECUTOR_BORROW | TW_EXECUTOR_EXACT;
    require((flags & ~kKnownFlags) == 0, "flags is ", flags, ", which holds bits that are no tw_executor_flag");
    require(n >= 1 && k >= 1, "a matrix needs at least one row and one column, but n is ", n, " and k is ", k);
    matrix_bytes(format_traits(format), n, k);
    return {format, n, k, (flags & TW_EXECUTOR_BORROW) != 0};
}

Problem describe_problem(const WeightsDescription& weights, uint32_t flags, int64_t m, const tw_plan_options& options) {
    require(m >= 0, "m is ", m, " but must be at least 0");
    return {.weights = weights,
            .m = m,
            .x_type = options.x_type,
            .y_type = options.y_type,
            .x_stride = checked_stride(options.x_stride, m, weights.k, "x"),
            .y_stride = checked_stride(options.y_stride, m, weights.n, "y"),
            .exact = options.exact.value_or((flags & TW_EXECUTOR_EXACT) != 0),
            .batch_invariant = options.batch_invariant};
}

int64_t x_bytes(const Problem& problem) {
    return extent_bytes(problem.m, problem.x_stride, problem.weights.k, problem.x_type);
}

int64_t y_bytes(const Problem& problem) {
    return extent_bytes(problem.m, problem.y_stride, problem.weights.n, problem.y_type);
}

void require_aligned(const void* data, tw_type type, const char* name) {
    if (reinterpret_cast<uintptr_t>(data) % type_bytes(type) != 0) {
        fail(TW_ERR_ALIGNMENT, name, " is not aligned to its elements of ", type_bytes(type), " bytes");
    }
}

}  // namespace tw::api

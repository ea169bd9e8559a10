#include "api/barrier.hpp"
#include "api/problem.hpp"
#include "formats/table.hpp"

using namespace tw;
using namespace tw::api;

namespace {

int64_t executor_number(const tw_executor& executor, int32_t key) {
    switch (key) {
        case TW_EXECUTOR_FORMAT: return executor.description.format;
        case TW_EXECUTOR_N: return executor.description.n;
        case TW_EXECUTOR_K: return executor.description.k;
        case TW_EXECUTOR_FLAGS: return executor.flags;
        case TW_EXECUTOR_HELD_BYTES: return static_cast<int64_t>(executor.weights->held_bytes());
        default: unknown_key(key, "tw_executor_key");
    }
}

}  // namespace

tw_status tw_executor_create(tw_context* context, int32_t format, int64_t n, int64_t k, const void* weights,
                             size_t weights_bytes, uint32_t flags, tw_executor** out) {
    return guarded([&] {
        tw_executor*& result = deref(out, "out");
        const std::shared_ptr<const Device>& device = deref(context, "context").device;
        const WeightsDescription description = describe_weights(format, n, k, flags);
        const auto bytes = buffer(static_cast<const std::byte*>(weights), weights_bytes,
                                  matrix_bytes(format_traits(format), n, k), "weights");
        result = new tw_executor{device, description, flags, device->load(description, bytes)};
    });
}

void tw_executor_destroy(tw_executor* executor) {
    delete executor;
}

tw_status tw_executor_get(const tw_executor* executor, int32_t key, int64_t* out) {
    return guarded([&] { deref(out, "out") = executor_number(deref(executor, "executor"), key); });
}

tw_status tw_matmul(const tw_executor* executor, int64_t m, const float* x, size_t x_count, float* y, size_t y_count) {
    return guarded([&] {
        const tw_executor& self = deref(executor, "executor");
        const tw_plan_options defaults;
        const Problem problem = describe_problem(self.description, self.flags, m, defaults);
        const auto input = buffer(x, x_count, m * problem.weights.k, "x");
        const auto output = buffer(y, y_count, m * problem.weights.n, "y");
        if (m == 0) return;
        require_aligned(x, TW_TYPE_F32, "x");
        require_aligned(y, TW_TYPE_F32, "y");
        require_disjoint(input, output, "x and y overlap");
        self.weights->execute_on_host(self.device->plan(problem, defaults.choices), x, y);
    });
}

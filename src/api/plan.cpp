#include <cmath>

#include "api/barrier.hpp"
#include "api/partitioner_handle.hpp"
#include "api/problem.hpp"
#include "api/tiling_handle.hpp"
#include "backend/saved_plan.hpp"
#include "plan/choices.hpp"
#include "plan/cpu_phases.hpp"

using namespace tw;
using namespace tw::api;

namespace {

/// What every way of making a plan starts from.
struct Request {
    Request(std::shared_ptr<const Device> planner, const WeightsDescription& weights, const Fusion& fusion,
            uint32_t flags, int64_t m, const tw_plan_options* given)
        : device(std::move(planner)),
          options(given != nullptr ? *given : tw_plan_options{}),
          problem(describe_problem(weights, fusion, flags, m, options)) {
        check_choices(problem, options.choices);
    }

    Request(const tw_executor& executor, int64_t m, const tw_plan_options* given)
        : Request(executor.device, executor.description, executor.fusion, executor.flags, m, given) {}

    [[nodiscard]] tw_plan* plan_afresh() const {
        return new tw_plan(device, device->plan(problem, options.choices), TW_ORIGIN_PLANNED);
    }

    std::shared_ptr<const Device> device;
    tw_plan_options options;
    Problem problem;
};

tw_plan* tune(const Request& request, Parts parts) {
    if (request.problem.m == 0) return request.plan_afresh();
    // A rival must win by more than the noise of a measurement to displace the planner's own choice.
    constexpr double kMargin = 0.98;
    const std::vector<Plan> plans = request.device->candidates(request.problem, request.options.choices);
    const Plan* best = &plans.front();
    double least = request.device->measure(*best, parts);
    for (const Plan& plan : std::span(plans).subspan(1)) {
        if (const double seconds = request.device->measure(plan, parts); seconds < kMargin * least) {
            best = &plan;
            least = seconds;
        }
    }
    return new tw_plan(request.device, *best, TW_ORIGIN_TUNED, least);
}

int64_t nanoseconds(double seconds) {
    constexpr double kMost = 0x1p62;
    return std::llround(std::min(seconds * 1e9, kMost));
}

int64_t plan_number(const tw_plan& self, int32_t key) {
    const Problem& problem = self.plan.problem;
    switch (key) {
        case TW_PLAN_M: return problem.m;
        case TW_PLAN_N: return problem.weights.n;
        case TW_PLAN_K: return problem.weights.k;
        case TW_PLAN_FORMAT: return problem.weights.format;
        case TW_PLAN_X_TYPE: return problem.x_type;
        case TW_PLAN_Y_TYPE: return problem.y_type;
        case TW_PLAN_X_BYTES: return x_bytes(problem);
        case TW_PLAN_Y_BYTES: return y_bytes(problem);
        case TW_PLAN_WORKSPACE_BYTES: return static_cast<int64_t>(self.plan.workspace_bytes);
        case TW_PLAN_UNITS: return self.plan.units;
        case TW_PLAN_EXACT: return problem.exact ? 1 : 0;
        case TW_PLAN_ORIGIN: return self.origin;
        case TW_PLAN_ESTIMATED_NANOSECONDS: return nanoseconds(self.plan.estimated_seconds);
        case TW_PLAN_MEASURED_NANOSECONDS: return nanoseconds(self.measured_seconds);
        case TW_PLAN_PHASES: return self.device->description().is_gpu ? 0 : cpu_phase_count(self.plan);
        default: unknown_key(key, "tw_plan_key");
    }
}

const char* plan_text(const tw_plan& self, int32_t key) {
    const std::lock_guard lock(self.text_mutex);
    switch (key) {
        case TW_PLAN_KERNEL: return self.plan.kernel;
        case TW_PLAN_EXPLANATION:
            if (self.explanation.empty()) self.explanation = self.device->explain(self.plan);
            return self.explanation.c_str();
        case TW_PLAN_SAVED:
            if (self.saved.empty()) self.saved = save_plan(self.plan, self.device->description());
            return self.saved.c_str();
        default: unknown_key(key, "tw_plan_text_key");
    }
}

tw_tiling_backend backend_label(const DeviceDescription& device) {
    if (device.is_gpu) return TW_BACKEND_GPU;
    if (device.isa.starts_with("avx512")) return TW_BACKEND_CPU_AVX512;
    if (device.isa.starts_with("avx")) return TW_BACKEND_CPU_AVX2;
    return device.isa.starts_with("neon") ? TW_BACKEND_CPU_NEON : TW_BACKEND_SCALAR;
}

}  // namespace

tw_status tw_plan_create(const tw_executor* executor, int64_t m, const tw_plan_options* options, tw_plan** out) {
    return guarded([&] {
        tw_plan*& result = deref(out, "out");
        result = Request(deref(executor, "executor"), m, options).plan_afresh();
    });
}

tw_status tw_plan_create_for_shape(const tw_context* context, int32_t format, int64_t n, int64_t k, uint32_t flags,
                                   int64_t m, const tw_plan_options* options, tw_plan** out) {
    return guarded([&] {
        tw_plan*& result = deref(out, "out");
        const WeightsDescription weights = describe_weights(format, n, k, flags);
        result = Request(deref(context, "context").device, weights, {{weights}}, flags, m, options).plan_afresh();
    });
}

tw_status tw_plan_tune(const tw_executor* executor, int64_t m, const tw_plan_options* options, tw_plan** out) {
    return guarded([&] {
        tw_plan*& result = deref(out, "out");
        const tw_executor& self = deref(executor, "executor");
        result = tune(Request(self, m, options), self.parts);
    });
}

tw_status tw_plan_load(const tw_executor* executor, int64_t m, const tw_plan_options* options, const char* saved,
                       tw_plan** out) {
    return guarded([&] {
        tw_plan*& result = deref(out, "out");
        const Request request(deref(executor, "executor"), m, options);
        const std::optional<Plan> plan =
            restore_plan(&deref(saved, "saved"), request.problem, request.options.choices, *request.device);
        result = plan ? new tw_plan(request.device, *plan, TW_ORIGIN_LOADED) : request.plan_afresh();
    });
}

void tw_plan_destroy(tw_plan* plan) {
    delete plan;
}

tw_status tw_plan_get(const tw_plan* plan, int32_t key, int64_t* out) {
    return guarded([&] { deref(out, "out") = plan_number(deref(plan, "plan"), key); });
}

tw_status tw_plan_text(const tw_plan* plan, int32_t key, const char** out) {
    return guarded([&] { deref(out, "out") = plan_text(deref(plan, "plan"), key); });
}

tw_status tw_plan_tiling(const tw_plan* plan, tw_tiling** out) {
    return guarded([&] {
        tw_tiling*& result = deref(out, "out");
        const tw_plan& self = deref(plan, "plan");
        result = new tw_tiling(self.plan.kernel, backend_label(self.device->description()), self.plan.tiles,
                               self.plan.problem.weights.format);
    });
}

tw_status tw_plan_partitioner(const tw_plan* plan, tw_partitioner** out) {
    return guarded([&] {
        tw_partitioner*& result = deref(out, "out");
        result = new tw_partitioner{deref(plan, "plan").plan.schedule};
    });
}

#include "plans.hpp"

#include <array>
#include <map>
#include <vector>

namespace tw::ggml {
namespace {

/// Prompts come in any length, so old plans must go at some point.
constexpr size_t kMostPlans = 256;

using Plan = std::unique_ptr<tw_plan, void (*)(tw_plan*)>;

/// Executors that agree in these can share a plan.
constexpr std::array kKindKeys{TW_EXECUTOR_FORMAT, TW_EXECUTOR_N, TW_EXECUTOR_K, TW_EXECUTOR_EXPERTS,
                               TW_EXECUTOR_FLAGS};
using Kind = std::array<int64_t, kKindKeys.size()>;

Kind kind_of(const tw_executor* executor) {
    Kind kind{};
    for (size_t index = 0; index < kind.size(); ++index)
        check(tw_executor_get(executor, kKindKeys[index], &kind[index]));
    return kind;
}

Plan make_plan(const tw_executor* executor, const PlanRequest& request) {
    const auto options = make<tw_plan_options, tw_plan_options_destroy>(tw_plan_options_create);
    check(tw_plan_options_set(options.get(), TW_PLAN_OPTION_X_STRIDE, request.x_stride));
    check(tw_plan_options_set(options.get(), TW_PLAN_OPTION_EXPERTS_PER_TOKEN, request.experts_per_token));
    check(tw_plan_options_set(options.get(), TW_PLAN_OPTION_THREADS, request.threads));
    check(tw_plan_options_set(options.get(), TW_PLAN_OPTION_EXACT, request.is_exact ? 1 : 0));
    return make<tw_plan, tw_plan_destroy>(tw_plan_create, executor, request.m, options.get());
}

}  // namespace

Planned plan_for(const tw_executor* executor, const PlanRequest& request) {
    thread_local std::map<std::pair<Kind, PlanRequest>, Plan> plans;
    thread_local std::vector<std::byte> workspace;

    const std::pair key{kind_of(executor), request};
    auto found = plans.find(key);
    if (found == plans.end()) {
        if (plans.size() == kMostPlans) plans.clear();
        found = plans.emplace(key, make_plan(executor, request)).first;
    }
    const tw_plan* plan = found->second.get();
    const auto bytes = static_cast<size_t>(plan_number(plan, TW_PLAN_WORKSPACE_BYTES));
    if (workspace.size() < bytes) workspace.resize(bytes);
    return {plan, workspace};
}

int64_t plan_number(const tw_plan* plan, tw_plan_key key) {
    int64_t value = 0;
    check(tw_plan_get(plan, key, &value));
    return value;
}

}  // namespace tw::ggml

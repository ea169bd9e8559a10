#include <algorithm>

#include "base/half.hpp"
#include "bench/layers/workload.hpp"
#include "support/buffer.hpp"
#include "support/product.hpp"
#include "support/query.hpp"
#include "support/reference.hpp"

namespace tw::bench {
namespace {

using namespace tw::test;

template <class T>
Buffer on_device(const std::vector<T>& values) {
    return {bench_context(), {reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(T)}};
}

Buffer halves_on_device(const std::vector<float>& values) {
    std::vector<uint16_t> halves(values.size());
    std::ranges::transform(values, halves.begin(), float_to_half);
    return on_device(halves);
}

Executor make_matrix(const Step& step, size_t i, int64_t experts) {
    const std::vector<uint8_t>& bytes = step.weights[i];
    if (experts == 0) return make_q4k_executor(bench_context(), bytes, step.k);
    Executor stack;
    assert_ok(tw_executor_create_experts(bench_context(), TW_FORMAT_Q4_K, step.rows[i], step.k, bytes.data(),
                                         bytes.size(), 0, experts, stack.out()));
    return stack;
}

Executor make_fused(const Step& step, int64_t experts) {
    Executor all = make_matrix(step, 0, experts);
    for (size_t i = 1; i < step.rows.size(); ++i) {
        const Executor next = make_matrix(step, i, experts);
        Executor both;
        assert_ok(step.is_gated ? tw_executor_gate(all, next, TW_ACTIVATION_SILU, both.out())
                                : tw_executor_join(all, next, both.out()));
        std::swap(all, both);
    }
    return all;
}

PlanOptions options_for(const std::string& setting, tw_type type, const Step& step, const Workload& workload) {
    PlanOptions options = plan_options({{TW_PLAN_OPTION_X_TYPE, type},
                                        {TW_PLAN_OPTION_Y_TYPE, type},
                                        {TW_PLAN_OPTION_ADD_TO_Y, step.adds_to_y ? 1 : 0},
                                        {TW_PLAN_OPTION_EXPERTS_PER_TOKEN, workload.experts_per_token}});
    const size_t kernel = setting.find(':');
    if (kernel == std::string::npos) return options;
    const size_t tile = setting.find(':', kernel + 1);
    assert_ok(tw_plan_options_set_kernel(options, setting.substr(kernel + 1, tile - kernel - 1).c_str()));
    if (tile == std::string::npos) return options;
    const int64_t tokens = std::stoll(setting.substr(tile + 1));
    const int64_t rows = std::stoll(setting.substr(setting.rfind('x') + 1));
    Handle<tw_tiling, tw_tiling_destroy> tiling;
    Handle<tw_geometry, tw_geometry_destroy> sides;
    assert_ok(tw_geometry_create(tokens, rows, kQ4KWeights, sizeof(float), sides.out()));
    assert_ok(tw_tiling_create("given", TW_BACKEND_GPU, TW_WEIGHTS_ALONG_N, TW_FORMAT_Q4_K, sides, sides, sides,
                               tiling.out()));
    assert_ok(tw_plan_options_set_tiling(options, tiling));
    return options;
}

class Tilewright final : public Runner {
public:
    Tilewright(const std::string& setting, const Workload& workload)
        : workload_(workload),
          type_(setting.starts_with("f32") ? TW_TYPE_F32 : TW_TYPE_F16),
          ids_(on_device(workload.ids)) {
        for (const Step& step : workload.steps) {
            std::vector<Executor> copies(workload.copies);
            for (Executor& copy : copies) copy = make_fused(step, workload.experts);
            Plan plan;
            assert_ok(tw_plan_create(copies[0], workload.m, options_for(setting, type_, step, workload), plan.out()));
            const auto zeros = [&](int32_t key) { return on_device(std::vector<uint8_t>(plan_number(plan, key))); };
            calls_.push_back({std::move(copies), type_ == TW_TYPE_F32 ? on_device(step.x) : halves_on_device(step.x),
                              zeros(TW_PLAN_Y_BYTES), zeros(TW_PLAN_WORKSPACE_BYTES), std::move(plan)});
        }
        replay_ = make_replay([this](void* stream) {
            for (int64_t turn = 0; turn < workload_.calls; ++turn) {
                for (const Call& call : calls_) queue(call, turn, stream);
            }
        });
    }

    void run() override { replay_(); }

    [[nodiscard]] std::vector<float> result(size_t step, int64_t count) const override {
        const std::vector<uint8_t> bytes = calls_[step].y.read();
        std::vector<float> y(count);
        for (int64_t i = 0; i < count; ++i) {
            y[i] = type_ == TW_TYPE_F32 ? reinterpret_cast<const float*>(bytes.data())[i]
                                        : half_to_float(reinterpret_cast<const uint16_t*>(bytes.data())[i]);
        }
        return y;
    }

    [[nodiscard]] std::string detail() const override {
        std::string text;
        for (const Call& call : calls_) {
            Handle<tw_partitioner, tw_partitioner_destroy> schedule;
            assert_ok(tw_plan_partitioner(call.plan, schedule.out()));
            const auto get = [&](int32_t key) { return std::to_string(query(tw_partitioner_get, schedule, key)); };
            text += plan_text(call.plan, TW_PLAN_KERNEL) + " " + get(TW_PARTITIONER_TILE_M) + "x" +
                    get(TW_PARTITIONER_TILE_N) + " modelled " +
                    std::to_string(plan_number(call.plan, TW_PLAN_ESTIMATED_NANOSECONDS)) + " ns; ";
        }
        return text;
    }

private:
    struct Call {
        std::vector<Executor> copies;
        Buffer x;
        Buffer y;
        Buffer workspace;
        Plan plan;
    };

    void queue(const Call& call, int64_t turn, void* stream) const {
        const auto& [copies, x, y, workspace, plan] = call;
        const tw_executor* executor = copies[turn % workload_.copies];
        if (workload_.experts == 0) {
            return assert_ok(tw_execute(plan, executor, x.address(), x.size(), y.address(), y.size(),
                                        workspace.address(), workspace.size(), stream));
        }
        const int32_t* ids = reinterpret_cast<const int32_t*>(ids_.address()) + turn * workload_.y_rows();
        assert_ok(tw_execute_experts(plan, executor, x.address(), x.size(), ids, workload_.y_rows(), y.address(),
                                     y.size(), workspace.address(), workspace.size(), stream));
    }

    const Workload& workload_;
    tw_type type_;
    Buffer ids_;
    std::vector<Call> calls_;
    std::function<void()> replay_;
};

}  // namespace

std::unique_ptr<Runner> make_tilewright(const std::string& setting, const Workload& workload) {
    return std::make_unique<Tilewright>(setting, workload);
}

}  // namespace tw::bench

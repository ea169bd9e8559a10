#include "bench/ggml_library.hpp"
#include "bench/layers/workload.hpp"
#include "support/query.hpp"

namespace tw::bench {
namespace {

/// One graph of all the calls, built as llama.cpp builds a model's, so that ggml may fuse what it can.
class Ggml final : public Runner {
public:
    Ggml(const std::string& library, bool repacks, const Workload& workload)
        : ggml_(library),
          workload_(workload),
          weights_(ggml_, workload.copies * kMostMatrices, 0),
          operands_(ggml_, workload.calls * kMostNodes, 1, workload.calls * kMostNodes) {
        silence(ggml_);
        const bool is_gpu = test::query(tw_context_get, bench_context(), TW_CONTEXT_IS_GPU) != 0;
        backend_.reset(is_gpu ? ggml_.call("ggml_backend_cuda_init", 0) : ggml_.call("ggml_backend_cpu_init"));
        if (!is_gpu) {
            const auto threads = static_cast<int>(test::query(tw_context_get, bench_context(), TW_CONTEXT_UNITS));
            ggml_.call<void>("ggml_backend_cpu_set_n_threads", backend_.get(), threads);
        }
        void* buffer_type = ggml_.call("ggml_backend_get_default_buffer_type", backend_.get());

        build_graph();
        weights_.allocate(repacks ? repack_buffer_type(ggml_, backend_.get()) : buffer_type);
        constexpr int kUsageWeights = 1;
        ggml_.call<void>("ggml_backend_buffer_set_usage", weights_.buffer(), kUsageWeights);
        operands_.allocate(buffer_type);
        for (const auto& [tensor, bytes] : contents_)
            ggml_.call<void>("ggml_backend_tensor_set", tensor, bytes.data(), size_t{0}, bytes.size());
    }

    void run() override { ggml_.call<int>("ggml_backend_graph_compute", backend_.get(), graph_); }

    [[nodiscard]] std::vector<float> result(size_t step, int64_t count) const override {
        std::vector<float> y(count);
        ggml_.call<void>("ggml_backend_tensor_get", results_[step], y.data(), size_t{0}, y.size() * sizeof(float));
        return y;
    }

private:
    static constexpr int64_t kMostMatrices = 7;
    static constexpr int64_t kMostNodes = 32;
    static constexpr int kI32 = 26;

    template <class T>
    void* tensor(const Arena& arena, int type, std::array<int64_t, 3> sizes, std::span<const T> values) {
        void* made = ggml_.call("ggml_new_tensor_3d", arena.context(), type, sizes[0], sizes[1], sizes[2]);
        contents_.emplace_back(made, std::as_bytes(values));
        return made;
    }

    void build_graph() {
        const Workload& load = workload_;
        graph_ = ggml_.call("ggml_new_graph_custom", operands_.context(), static_cast<size_t>(load.calls * kMostNodes),
                            false);
        std::vector<std::vector<std::vector<void*>>> matrices;  // By step, then by copy.
        std::vector<void*> xs;
        for (const Step& step : load.steps) {
            matrices.emplace_back(load.copies);
            for (std::vector<void*>& copy : matrices.back()) {
                for (size_t i = 0; i < step.rows.size(); ++i) {
                    copy.push_back(tensor<uint8_t>(weights_, TW_FORMAT_Q4_K,
                                                   {step.k, step.rows[i], std::max<int64_t>(load.experts, 1)},
                                                   step.weights[i]));
                }
            }
            xs.push_back(tensor<float>(
                operands_, kF32, {step.k, load.experts == 0 ? load.m : 1, load.experts == 0 ? 1 : load.m}, step.x));
        }
        for (int64_t turn = 0; turn < load.calls; ++turn) {
            void* ids = load.experts == 0 ? nullptr
                                          : tensor(operands_, kI32, {load.experts_per_token, load.m, 1},
                                                   std::span(load.ids).subspan(turn * load.y_rows(), load.y_rows()));
            results_.clear();
            for (size_t i = 0; i < load.steps.size(); ++i)
                add_step(load.steps[i], matrices[i][turn % load.copies], xs[i], ids, xs[0]);
        }
    }

    void add_step(const Step& step, const std::vector<void*>& matrices, void* x, void* ids, void* residual) {
        void* context = operands_.context();
        std::vector<void*> ys;
        ys.reserve(matrices.size());
        for (void* matrix : matrices) {
            ys.push_back(ids == nullptr ? ggml_.call("ggml_mul_mat", context, matrix, x)
                                        : ggml_.call("ggml_mul_mat_id", context, matrix, x, ids));
        }
        if (step.is_gated) ys = {ggml_.call("ggml_swiglu_split", context, ys[0], ys[1])};
        if (step.adds_to_y) ys = {ggml_.call("ggml_add", context, ys[0], residual)};
        for (void* y : ys) ggml_.call<void>("ggml_build_forward_expand", graph_, y);
        results_.push_back(ys[0]);
    }

    Library ggml_;
    const Workload& workload_;
    std::unique_ptr<void, void (*)(void*)> backend_{nullptr, ggml_.find<void, void*>("ggml_backend_free")};
    Arena weights_;
    Arena operands_;
    std::vector<std::pair<void*, std::span<const std::byte>>> contents_;
    void* graph_ = nullptr;
    std::vector<void*> results_;
};

}  // namespace

std::unique_ptr<Runner> make_ggml(const std::string& library, bool repacks, const Workload& workload) {
    return std::make_unique<Ggml>(library, repacks, workload);
}

}  // namespace tw::bench

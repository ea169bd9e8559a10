#include "bench/ggml_library.hpp"
#include "bench/gpu/contender.hpp"

namespace tw::bench {
namespace {

class GgmlCuda final : public GpuContender {
public:
    GgmlCuda(const std::string& folder, const Matrix& matrix)
        : ggml_(folder + "/libggml-cuda.so"), n_(matrix.n), k_(matrix.k), weights_arena_(ggml_, matrix.copies, 0) {
        silence(ggml_);
        buffer_type_ = ggml_.call("ggml_backend_cuda_buffer_type", 0);
        for (int64_t i = 0; i < matrix.copies; ++i) weights_.push_back(weights_arena_.matrix(matrix.format, n_, k_));
        weights_arena_.allocate(buffer_type_);
        constexpr int kUsageWeights = 1;
        ggml_.call<void>("ggml_backend_buffer_set_usage", weights_arena_.buffer(), kUsageWeights);
        for (void* weights : weights_) set(weights, matrix.bytes.data(), matrix.bytes.size());
    }

    void prepare(std::span<const float> x, int64_t calls) override {
        // A new back end has no graphs left over from other sizes.
        backend_.reset(ggml_.call("ggml_backend_cuda_init", 0));
        const int64_t m = std::ssize(x) / k_;
        operands_ = std::make_unique<Arena>(ggml_, 2, 0);
        void* x_tensor = operands_->matrix(kF32, m, k_);
        y_ = operands_->matrix(kF32, m, n_);
        operands_->allocate(buffer_type_);
        set(x_tensor, x.data(), x.size_bytes());

        products_ = std::make_unique<Arena>(ggml_, calls, 1, 2 * calls + 1);
        std::vector<void*> results;
        std::vector<void*> rotation(calls);
        for (size_t call = 0; call < rotation.size(); ++call) rotation[call] = weights_[call % weights_.size()];
        graph_ = products_->products(rotation, x_tensor, results);
        void* y_address = ggml_.call("ggml_get_data", y_);
        for (void* result : results)
            ggml_.call<void>("ggml_backend_tensor_alloc", operands_->buffer(), result, y_address);
        // It captures a CUDA graph once it has seen the same graph twice.
        constexpr int kWarmUps = 3;
        for (int i = 0; i < kWarmUps; ++i) queue();
        wait();
    }

    void queue() override { ggml_.call<int>("ggml_backend_graph_compute_async", backend_.get(), graph_); }
    void wait() override { ggml_.call<void>("ggml_backend_synchronize", backend_.get()); }

    [[nodiscard]] std::vector<float> result(int64_t token) const override {
        std::vector<float> row(n_);
        const size_t bytes = row.size() * sizeof(float);
        ggml_.call<void>("ggml_backend_tensor_get", y_, row.data(), token * bytes, bytes);
        return row;
    }

private:
    void set(void* tensor, const void* data, size_t bytes) const {
        ggml_.call<void>("ggml_backend_tensor_set", tensor, data, size_t{0}, bytes);
    }

    Library ggml_;
    int64_t n_;
    int64_t k_;
    void* buffer_type_ = nullptr;
    Arena weights_arena_;
    std::unique_ptr<Arena> operands_;
    std::unique_ptr<Arena> products_;
    std::unique_ptr<void, void (*)(void*)> backend_{nullptr, ggml_.find<void, void*>("ggml_backend_free")};
    std::vector<void*> weights_;
    void* graph_ = nullptr;
    void* y_ = nullptr;
};

}  // namespace

std::unique_ptr<GpuContender> make_ggml_cuda(const std::string& folder, const Matrix& matrix) {
    return std::make_unique<GgmlCuda>(folder, matrix);
}

}  // namespace tw::bench

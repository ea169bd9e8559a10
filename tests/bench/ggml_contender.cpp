#include "bench/ggml_contender.hpp"

#include <stdexcept>

#include "bench/ggml_library.hpp"

namespace tw::bench {
namespace {

class GgmlContender final : public Contender {
public:
    GgmlContender(const std::string& folder, GgmlLayout layout, const Matrix& matrix)
        : ggml_(folder + "/libggml.so"), n_(matrix.n), k_(matrix.k), weights_arena_(ggml_, matrix.copies, 0) {
        for (int64_t i = 0; i < matrix.copies; ++i) weights_.push_back(weights_arena_.matrix(matrix.format, n_, k_));
        weights_arena_.allocate(layout == GgmlLayout::kCpuRepack && repacks(matrix.format)
                                    ? repack_buffer_type(ggml_, backend_)
                                    : plain_buffer_type_);
        for (void* weights : weights_) {
            ggml_.call<void>("ggml_backend_tensor_set", weights, matrix.bytes.data(), size_t{0}, matrix.bytes.size());
            if (layout == GgmlLayout::kIkRepack) ggml_.call<void>("iqk_repack_tensor", weights);
        }
    }

    void prepare(std::span<const float> x, int threads) override {
        m_ = static_cast<int64_t>(x.size()) / k_;
        operands_ = std::make_unique<Arena>(ggml_, 2, 0);
        void* x_tensor = operands_->matrix(kF32, m_, k_);
        y_ = operands_->matrix(kF32, m_, n_);
        operands_->allocate(plain_buffer_type_);
        ggml_.call<void>("ggml_backend_tensor_set", x_tensor, x.data(), size_t{0}, x.size_bytes());

        products_ = std::make_unique<Arena>(ggml_, weights_.size(), weights_.size());
        graphs_.clear();
        std::vector<void*> results;
        for (void* weights : weights_) graphs_.push_back(products_->products({&weights, 1}, x_tensor, results));
        // Every copy writes the same memory, as ours do.
        for (void* result : results) {
            ggml_.call<void>("ggml_backend_tensor_alloc", operands_->buffer(), result, ggml_.call("ggml_get_data", y_));
        }
        ggml_.call<void>("ggml_backend_cpu_set_n_threads", backend_, threads);
    }

    void run() override { compute_(backend_, graphs_[next_++ % graphs_.size()]); }

    [[nodiscard]] std::vector<float> result() const override {
        const auto* y = ggml_.call<const float*>("ggml_get_data", y_);
        return {y, y + m_ * n_};
    }

private:
    /// As llama.cpp does: a type that the repacking buffer cannot multiply stays where it is.
    [[nodiscard]] bool repacks(int32_t format) const {
        Arena weights(ggml_, 1, 0);
        Arena operands(ggml_, 2, 1);
        void* matrix = weights.matrix(format, n_, k_);
        weights.allocate(repack_buffer_type(ggml_, backend_));
        std::vector<void*> products;
        static_cast<void>(operands.products({&matrix, 1}, operands.matrix(kF32, 1, k_), products));
        return ggml_.call<bool>("ggml_backend_supports_op", backend_, products.front());
    }

    Library ggml_;
    int64_t m_ = 0;
    int64_t n_;
    int64_t k_;
    std::unique_ptr<void, void (*)(void*)> owned_backend_{ggml_.call("ggml_backend_cpu_init"),
                                                          ggml_.find<void, void*>("ggml_backend_free")};
    void* backend_ = owned_backend_.get();
    void* plain_buffer_type_ = ggml_.call("ggml_backend_cpu_buffer_type");
    int (*compute_)(void*, void*) = ggml_.find<int, void*, void*>("ggml_backend_graph_compute");
    Arena weights_arena_;
    std::unique_ptr<Arena> operands_;
    std::unique_ptr<Arena> products_;
    std::vector<void*> weights_;
    std::vector<void*> graphs_;
    void* y_ = nullptr;
    size_t next_ = 0;
};

}  // namespace

std::unique_ptr<Contender> make_ggml_contender(const std::string& folder, GgmlLayout layout, const Matrix& matrix) {
    return std::make_unique<GgmlContender>(folder, layout, matrix);
}

}  // namespace tw::bench

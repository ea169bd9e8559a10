#include "bench/ggml_contender.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace tw::bench {
namespace {

/// Calls a peer's C functions by name, so that the benchmark builds without the peer's headers.
class Library {
public:
    /// DEEPBIND: both peers export the same names, and each must find its own OpenMP runtime.
    explicit Library(const std::string& folder)
        : handle_(dlopen((folder + "/libggml.so").c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND)) {
        if (handle_ == nullptr) throw std::runtime_error(dlerror());
    }

    template <class Result, class... Arguments>
    auto find(const char* name) const {
        void* address = dlsym(handle_, name);
        if (address == nullptr) throw std::runtime_error(dlerror());
        return reinterpret_cast<Result (*)(Arguments...)>(address);
    }

    template <class Result = void*, class... Arguments>
    Result call(const char* name, Arguments... arguments) const {
        return find<Result, Arguments...>(name)(arguments...);
    }

private:
    void* handle_;
};

/// A ggml context and the buffer that holds its tensors.
class Arena {
public:
    Arena(const Library& ggml, size_t tensors, size_t graphs) : ggml_(ggml) {
        struct Parameters {
            size_t bytes;
            void* memory;
            bool metadata_only;
        };
        const size_t bytes = tensors * ggml.call<size_t>("ggml_tensor_overhead") +
                             graphs * ggml.call<size_t>("ggml_graph_overhead_custom", kGraphNodes, false);
        context_ = ggml.call("ggml_init", Parameters{bytes, nullptr, true});
    }
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena() {
        free_buffer_(buffer_);
        free_context_(context_);
    }

    [[nodiscard]] void* matrix(int type, int64_t rows, int64_t k) const {
        return ggml_.call("ggml_new_tensor_2d", context_, type, k, rows);
    }

    /// The graph of one product, whose result tensor is appended to `results`.
    [[nodiscard]] void* product(void* weights, void* x, std::vector<void*>& results) const {
        void* graph = ggml_.call("ggml_new_graph_custom", context_, kGraphNodes, false);
        results.push_back(ggml_.call("ggml_mul_mat", context_, weights, x));
        ggml_.call<void>("ggml_build_forward_expand", graph, results.back());
        return graph;
    }

    void allocate(void* buffer_type) {
        buffer_ = ggml_.call("ggml_backend_alloc_ctx_tensors_from_buft", context_, buffer_type);
        if (buffer_ == nullptr) throw std::bad_alloc();
    }

    [[nodiscard]] void* buffer() const { return buffer_; }

private:
    static constexpr size_t kGraphNodes = 8;

    const Library& ggml_;
    void (*free_buffer_)(void*) = ggml_.find<void, void*>("ggml_backend_buffer_free");
    void (*free_context_)(void*) = ggml_.find<void, void*>("ggml_free");
    void* context_ = nullptr;
    void* buffer_ = nullptr;
};

class GgmlContender final : public Contender {
public:
    GgmlContender(const std::string& folder, GgmlLayout layout, const Matrix& matrix)
        : ggml_(folder), n_(matrix.n), k_(matrix.k), weights_arena_(ggml_, matrix.copies, 0) {
        for (int64_t i = 0; i < matrix.copies; ++i) weights_.push_back(weights_arena_.matrix(matrix.format, n_, k_));
        weights_arena_.allocate(layout == GgmlLayout::kCpuRepack && repacks(matrix.format) ? repack_buffer_type()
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
        for (void* weights : weights_) graphs_.push_back(products_->product(weights, x_tensor, results));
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
    static constexpr int kF32 = 0;

    /// As llama.cpp does: a type that the repacking buffer cannot multiply stays where it is.
    [[nodiscard]] bool repacks(int32_t format) const {
        Arena weights(ggml_, 1, 0);
        Arena operands(ggml_, 2, 1);
        void* matrix = weights.matrix(format, n_, k_);
        weights.allocate(repack_buffer_type());
        std::vector<void*> products;
        static_cast<void>(operands.product(matrix, operands.matrix(kF32, 1, k_), products));
        return ggml_.call<bool>("ggml_backend_supports_op", backend_, products.front());
    }

    [[nodiscard]] void* repack_buffer_type() const {
        void (*const silent)(int, const char*, void*) = [](int, const char*, void*) {};
        ggml_.call<void>("ggml_log_set", silent, nullptr);  // It would announce every tensor that it repacks.
        void* lister = ggml_.call("ggml_backend_reg_get_proc_address", ggml_.call("ggml_backend_cpu_reg"),
                                  "ggml_backend_dev_get_extra_bufts");
        void* device = ggml_.call("ggml_backend_get_device", backend_);
        for (void** type = reinterpret_cast<void** (*)(void*)>(lister)(device); *type != nullptr; ++type) {
            if (ggml_.call<const char*>("ggml_backend_buft_name", *type) == std::string("CPU_REPACK")) return *type;
        }
        throw std::runtime_error("this ggml was built without CPU_REPACK");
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

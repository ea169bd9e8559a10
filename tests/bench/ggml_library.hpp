// A build of ggml, loaded at run time.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace tw::bench {

/// ggml's id of the type.
inline constexpr int kF32 = 0;

/// Calls a peer's C functions by name, so that the benchmark builds without the peer's headers.
class Library {
public:
    /// DEEPBIND: both peers export the same names, and each must find its own OpenMP runtime.
    explicit Library(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND)) {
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

/// It would announce every tensor that it repacks, and every card that it finds.
inline void silence(const Library& ggml) {
    void (*const silent)(int, const char*, void*) = [](int, const char*, void*) {};
    ggml.call<void>("ggml_log_set", silent, nullptr);
}

inline void* repack_buffer_type(const Library& ggml, void* backend) {
    silence(ggml);
    void* lister = ggml.call("ggml_backend_reg_get_proc_address", ggml.call("ggml_backend_cpu_reg"),
                             "ggml_backend_dev_get_extra_bufts");
    void* device = ggml.call("ggml_backend_get_device", backend);
    for (void** type = reinterpret_cast<void** (*)(void*)>(lister)(device); *type != nullptr; ++type) {
        if (ggml.call<const char*>("ggml_backend_buft_name", *type) == std::string("CPU_REPACK")) return *type;
    }
    throw std::runtime_error("this ggml was built without CPU_REPACK");
}

/// A ggml context and the buffer that holds its tensors.
class Arena {
public:
    Arena(const Library& ggml, size_t tensors, size_t graphs, size_t graph_nodes = kGraphNodes)
        : ggml_(ggml), graph_nodes_(graph_nodes) {
        struct Parameters {
            size_t bytes;
            void* memory;
            bool metadata_only;
        };
        const size_t bytes = tensors * ggml.call<size_t>("ggml_tensor_overhead") +
                             graphs * ggml.call<size_t>("ggml_graph_overhead_custom", graph_nodes, false);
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

    /// The graph of one product for each of `weights`. Their result tensors are appended to `results`.
    [[nodiscard]] void* products(std::span<void* const> weights, void* x, std::vector<void*>& results) const {
        void* graph = ggml_.call("ggml_new_graph_custom", context_, graph_nodes_, false);
        for (void* matrix : weights) {
            results.push_back(ggml_.call("ggml_mul_mat", context_, matrix, x));
            ggml_.call<void>("ggml_build_forward_expand", graph, results.back());
        }
        return graph;
    }

    void allocate(void* buffer_type) {
        buffer_ = ggml_.call("ggml_backend_alloc_ctx_tensors_from_buft", context_, buffer_type);
        if (buffer_ == nullptr) throw std::bad_alloc();
    }

    [[nodiscard]] void* context() const { return context_; }
    [[nodiscard]] void* buffer() const { return buffer_; }

private:
    static constexpr size_t kGraphNodes = 8;

    const Library& ggml_;
    size_t graph_nodes_;
    void (*free_buffer_)(void*) = ggml_.find<void, void*>("ggml_backend_buffer_free");
    void (*free_context_)(void*) = ggml_.find<void, void*>("ggml_free");
    void* context_ = nullptr;
    void* buffer_ = nullptr;
};

}  // namespace tw::bench

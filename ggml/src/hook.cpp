#include "hook.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "buffer.hpp"
#include "crew.hpp"
#include "work.hpp"

// The CPU back end may have been loaded privately, where the module cannot link to its copies of these.
ggml::cpu::tensor_traits::~tensor_traits() = default;
ggml::cpu::extra_buffer_type::~extra_buffer_type() = default;

namespace tw::ggml {
namespace {

std::array<std::atomic<int64_t>, GGML_OP_COUNT> runs;

/// Weights that stay in a mapped file or in a GPU's host buffer are multiplied in place.
bool is_ours_to_run(const ggml_tensor& op) {
    if (!can_run(op)) return false;
    ggml_backend_buffer_t buffer = op.src[0]->buffer;
    return is_in_our_buffer(*op.src[0]) || (buffer != nullptr && buffer->usage == GGML_BACKEND_BUFFER_USAGE_WEIGHTS &&
                                            ggml_backend_buffer_is_host(buffer));
}

/// Before it loads a tensor, llama.cpp asks whether an empty buffer of each type could serve the tensor's operation.
bool is_a_probe(const ggml_tensor* tensor) {
    return tensor != nullptr && is_in_our_buffer(*tensor) && tensor->buffer->size == 0 &&
           tensor->buffer->usage != GGML_BACKEND_BUFFER_USAGE_WEIGHTS;
}

/// What the CPU back end would answer if the sources were in plain memory.
bool cpu_supports(ggml_backend_dev_t cpu, ggml_tensor op) {
    std::array<ggml_tensor, GGML_MAX_SRC> plain{};
    for (size_t index = 0; index < plain.size(); ++index) {
        if (op.src[index] == nullptr || !is_in_our_buffer(*op.src[index])) continue;
        plain[index] = *op.src[index];
        plain[index].buffer = nullptr;
        op.src[index] = &plain[index];
    }
    return ggml_backend_dev_supports_op(cpu, &op);
}

template <class Visit>
void for_each_weight(const ggml_tensor& op, const Visit& visit) {
    if (Weight* result = weight_of(op)) visit(*result);
    for (const ggml_tensor* source : op.src) {
        if (Weight* weight = source != nullptr ? weight_of(*source) : nullptr) visit(*weight);
    }
}

struct OurOperation final : ::ggml::cpu::tensor_traits {
    bool work_size(int threads, const ggml_tensor* /*op*/, size_t& size) override {
        size = crew_bytes(threads);
        return true;
    }

    bool compute_forward(ggml_compute_params* thread, ggml_tensor* op) override {
        if (thread->ith == 0) runs[op->op].fetch_add(1, std::memory_order_relaxed);
        run_together(*thread, *op);
        return true;
    }
};

/// One of ggml's own kernels is about to read or write our weights. ggml asks the size of every operation's work
/// before it runs any, which is the time to unpack them.
struct TheirOperation final : ::ggml::cpu::tensor_traits {
    bool work_size(int /*threads*/, const ggml_tensor* op, size_t& /*size*/) override {
        for_each_weight(*op, [](Weight& weight) { weight.expose(); });
        return false;
    }

    bool compute_forward(ggml_compute_params* /*thread*/, ggml_tensor* /*op*/) override { return false; }
};

class Hook final : public ::ggml::cpu::extra_buffer_type {
public:
    bool supports_op(ggml_backend_dev_t cpu, const ggml_tensor* op) override {
        if (std::ranges::any_of(op->src, is_a_probe)) return is_a_probe(op->src[0]) && can_run(*op);
        return cpu_supports(cpu, *op);
    }

    ::ggml::cpu::tensor_traits* get_tensor_traits(const ggml_tensor* op) override {
        if (ggml_op_is_empty(op->op) || ggml_is_empty(op)) return nullptr;
        if (is_ours_to_run(*op)) return &ours_;
        bool has_weights = false;
        for_each_weight(*op, [&](Weight&) { has_weights = true; });
        return has_weights ? &theirs_ : nullptr;
    }

private:
    OurOperation ours_;
    TheirOperation theirs_;
};

}  // namespace

::ggml::cpu::extra_buffer_type& hook() {
    static Hook only;
    return only;
}

void install_hook() {
    auto& types = host().extra_buffer_types;
    types.insert(types.begin(), buffer_type());
    if (*host().published_buffer_types(host().cpu) == buffer_type()) return;
    types.erase(types.begin());
    throw std::runtime_error("it must be loaded before any model is");
}

int64_t runs_of(ggml_op op) {
    return runs[op];
}

}  // namespace tw::ggml

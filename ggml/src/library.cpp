#include "library.hpp"

#include <strings.h>

#include <bitset>

namespace tw::ggml {
namespace {

/// Both libraries number their types as GGUF does. A fork of ggml may not, so the names and sizes must agree too.
bool means_the_same(ggml_type type) {
    const char* name = nullptr;
    int64_t bytes = 0;
    return tw_format_name(type, &name) == TW_OK && strcasecmp(name, ggml_type_name(type)) == 0 &&
           tw_format_bytes(type, 1, ggml_blck_size(type), &bytes) == TW_OK &&
           static_cast<size_t>(bytes) == ggml_type_size(type);
}

bool can_plan(ggml_type type) {
    tw_plan* plan = nullptr;
    const tw_status status = tw_plan_create_for_shape(context(), type, 1, ggml_blck_size(type), 0, 1, nullptr, &plan);
    tw_plan_destroy(plan);
    return status == TW_OK;
}

}  // namespace

tw_context* context() {
    static const auto cpu = make<tw_context, tw_context_destroy>(tw_context_create, "cpu", 1);
    return cpu.get();
}

bool has_kernels(ggml_type type) {
    static const auto types = [] {
        std::bitset<GGML_TYPE_COUNT> found;
        for (size_t id = 0; id < found.size(); ++id) {
            const auto candidate = static_cast<ggml_type>(id);
            found[id] = ggml_is_quantized(candidate) && means_the_same(candidate) && can_plan(candidate);
        }
        return found;
    }();
    return types[type];
}

Shape Shape::of(const ggml_tensor& weights, bool needs_stack) {
    const int64_t matrices = weights.ne[2] * weights.ne[3];
    return {weights.type, weights.ne[1], weights.ne[0], matrices > 1 || needs_stack ? matrices : 0};
}

Executor make_executor(const Shape& shape, const void* blocks, uint32_t flags) {
    const auto create = [&](auto function, auto... experts) {
        return make<tw_executor, tw_executor_destroy>(function, context(), shape.type, shape.n, shape.k, blocks,
                                                      shape.bytes(), flags, experts...);
    };
    return shape.experts == 0 ? create(tw_executor_create) : create(tw_executor_create_experts, shape.experts);
}

}  // namespace tw::ggml

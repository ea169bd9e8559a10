#include "cli/support/weights.hpp"

#include <algorithm>

namespace tw::cli {

Weights tensor_weights(const tw_gguf* gguf, int64_t tensor, int64_t matrix) {
    const auto get = [&](int32_t key) { return call(tw_gguf_tensor_get, gguf, tensor, key); };
    const void* data = nullptr;
    const size_t all_bytes = call(tw_gguf_tensor_data, gguf, tensor, &data);
    const int64_t matrices = get(TW_GGUF_TENSOR_MATRICES);
    const std::string subject = std::string("tensor \"") + call(tw_gguf_tensor_name, gguf, tensor) + "\"";
    if (all_bytes == 0) throw Failure(subject + " has no elements");
    if (matrix >= matrices) {
        throw Failure(subject + " has no expert " + std::to_string(matrix) + "; it has " + std::to_string(matrices));
    }
    const size_t bytes = all_bytes / matrices;
    return {static_cast<int32_t>(get(TW_GGUF_TENSOR_FORMAT)),
            get(TW_GGUF_TENSOR_N),
            get(TW_GGUF_TENSOR_K),
            {static_cast<const uint8_t*>(data) + matrix * bytes, bytes}};
}

Executor make_executor(tw_context* context, const Weights& weights, uint32_t flags) {
    return Executor(call(tw_executor_create, context, weights.format, weights.n, weights.k, weights.bytes.data(),
                         weights.bytes.size(), flags));
}

bool runs_format(tw_context* context, int32_t format) {
    // A whole number of every format's blocks.
    constexpr int64_t kDepth = 256;
    int64_t bytes = 0;
    if (tw_format_bytes(format, 1, kDepth, &bytes) != TW_OK) return false;
    const std::vector<uint8_t> zeros(bytes);
    tw_executor* executor = nullptr;
    const tw_status status = tw_executor_create(context, format, 1, kDepth, zeros.data(), zeros.size(), 0, &executor);
    tw_executor_destroy(executor);
    if (status != TW_ERR_UNSUPPORTED) check(status);
    return status == TW_OK;
}

std::vector<int32_t> known_formats() {
    std::vector<int32_t> formats(tw_format_count());
    for (int32_t index = 0; index < tw_format_count(); ++index) formats[index] = call(tw_format_at, index);
    return formats;
}

std::vector<int32_t> runnable_formats(tw_context* context) {
    std::vector<int32_t> formats = known_formats();
    std::erase_if(formats, [context](int32_t format) { return !runs_format(context, format); });
    return formats;
}

bool is_runnable(const tw_gguf* gguf, int64_t tensor, const std::vector<int32_t>& formats) {
    const auto get = [&](int32_t key) { return call(tw_gguf_tensor_get, gguf, tensor, key); };
    return std::ranges::count(formats, get(TW_GGUF_TENSOR_FORMAT)) > 0 && get(TW_GGUF_TENSOR_BYTES) > 0;
}

std::string format_name(int32_t format) {
    const char* name = nullptr;
    return tw_format_name(format, &name) == TW_OK ? name : "type " + std::to_string(format);
}

std::string format_names(const std::vector<int32_t>& formats) {
    std::string names;
    for (const int32_t format : formats) names += (names.empty() ? "" : ", ") + format_name(format);
    return names;
}

}  // namespace tw::cli

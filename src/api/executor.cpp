#include "api/executor.hpp"

#include "api/barrier.hpp"
#include "api/problem.hpp"
#include "base/checked.hpp"
#include "formats/table.hpp"

using namespace tw;
using namespace tw::api;

namespace {

int64_t held_bytes(const tw_executor& executor) {
    size_t bytes = 0;
    for (const Part& part : executor.parts) bytes += part.weights->held_bytes();
    return static_cast<int64_t>(bytes);
}

int64_t executor_number(const tw_executor& executor, int32_t key) {
    switch (key) {
        case TW_EXECUTOR_FORMAT: return executor.description.format;
        case TW_EXECUTOR_N: return executor.description.n;
        case TW_EXECUTOR_K: return executor.description.k;
        case TW_EXECUTOR_FLAGS: return executor.flags;
        case TW_EXECUTOR_HELD_BYTES: return held_bytes(executor);
        case TW_EXECUTOR_EXPERTS: return executor.description.experts;
        default: unknown_key(key, "tw_executor_key");
    }
}

void require_within(int64_t first, int64_t count, int64_t all, const char* things) {
    require(first >= 0 && count >= 1 && count <= all - first, "a shard of ", count, " ", things, " from ", first,
            " on is empty or not within the matrix's ", all);
}

/// Narrows a matrix to one of its shards.
void cut(const Shard& shard, WeightsDescription& weights, SourceRows& source) {
    require_within(shard.first_row, shard.rows, weights.n, "rows");
    require_within(shard.first_column, shard.columns, weights.k, "columns");
    const FormatTraits& format = format_traits(weights.format);
    if (shard.first_column % format.block_weights != 0 || shard.columns % format.block_weights != 0) {
        fail(TW_ERR_QUANT_ALIGNMENT, "a shard of ", shard.columns, " columns from ", shard.first_column,
             " on is not whole ", format.name, " blocks of ", format.block_weights);
    }
    source.first = source.row(shard.first_row) + matrix_bytes(format, 1, shard.first_column);
    source.row_bytes = matrix_bytes(format, 1, shard.columns);
    weights.n = shard.rows;
    weights.k = shard.columns;
}

}  // namespace

void tw::api::create_executor(const tw_context* context, const ExecutorRequest& request, tw_executor** out) {
    tw_executor*& result = deref(out, "out");
    const std::shared_ptr<const Device>& device = deref(context, "context").device;
    WeightsDescription weights = describe_weights(request.format, request.n, request.k, request.flags);
    if (request.experts) weights.experts = checked_count(*request.experts, 1, kMostExperts, "experts");
    const FormatTraits& format = format_traits(weights.format);
    const int64_t rows = checked_mul(weights.n, greater(weights.experts, 1), "the experts' rows");
    const auto bytes = buffer(static_cast<const std::byte*>(request.weights), request.weights_bytes,
                              matrix_bytes(format, rows, weights.k), "weights");
    const int64_t row_bytes = matrix_bytes(format, 1, weights.k);
    SourceRows source{bytes.data(), row_bytes, row_bytes};
    if (request.shard) cut(*request.shard, weights, source);
    const Part part{weights.borrowed ? request.lender : nullptr, device->load(weights, source)};
    result = new tw_executor{device, weights, {{weights}}, request.flags, {part}};
}

tw_status tw_executor_create(tw_context* context, int32_t format, int64_t n, int64_t k, const void* weights,
                             size_t weights_bytes, uint32_t flags, tw_executor** out) {
    return guarded([&] { create_executor(context, {format, n, k, weights, weights_bytes, flags}, out); });
}

tw_status tw_executor_create_experts(tw_context* context, int32_t format, int64_t n, int64_t k, const void* weights,
                                     size_t weights_bytes, uint32_t flags, int64_t experts, tw_executor** out) {
    return guarded([&] { create_executor(context, {format, n, k, weights, weights_bytes, flags, experts}, out); });
}

tw_status tw_executor_create_shard(tw_context* context, int32_t format, int64_t n, int64_t k, const void* weights,
                                   size_t weights_bytes, uint32_t flags, int64_t first_row, int64_t rows,
                                   int64_t first_column, int64_t columns, tw_executor** out) {
    return guarded([&] {
        const Shard shard{first_row, rows, first_column, columns};
        create_executor(context, {format, n, k, weights, weights_bytes, flags, std::nullopt, shard}, out);
    });
}

void tw_executor_destroy(tw_executor* executor) {
    delete executor;
}

tw_status tw_executor_get(const tw_executor* executor, int32_t key, int64_t* out) {
    return guarded([&] { deref(out, "out") = executor_number(deref(executor, "executor"), key); });
}

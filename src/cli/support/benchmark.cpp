#include "cli/support/benchmark.hpp"

#include <algorithm>
#include <set>

#include "cli/support/elements.hpp"
#include "cli/support/reference.hpp"
#include "cli/workload.hpp"

namespace tw::cli {
namespace {

/// The mean over the sets of ids. An expert that several tokens choose counts once.
double bytes_per_call(const Layer& layer, const Operation& operation, const Inputs& inputs) {
    if (operation.is_lookup) {
        const int64_t row_bytes = layer.bytes() / layer.rows() + layer.k() * type_bytes(operation.y_type);
        return static_cast<double>(inputs.m * row_bytes);
    }
    const auto bytes = static_cast<double>(layer.bytes());
    if (layer.experts() == 0) return bytes;
    const int64_t set_size = inputs.y_rows(operation);
    double experts = 0;
    double sets = 0;
    for (auto set = inputs.ids.begin(); set != inputs.ids.end(); set += set_size, ++sets) {
        experts += static_cast<double>(std::set(set, set + set_size).size());
    }
    return bytes * experts / sets;
}

int64_t copies_of(const Layer& layer, uint32_t flags) {
    // A borrowed shard needs a copy of its whole matrix, so a thin one must make do with fewer.
    constexpr int64_t kMostWaste = 4;
    int64_t whole = 0;
    for (const Matrix& matrix : layer.matrices) whole += std::ssize(matrix.weights.bytes);
    const int64_t used = layer.bytes() * std::max<int64_t>(layer.experts(), 1);
    return rotation_copies((flags & TW_EXECUTOR_BORROW) != 0 ? std::max(used, whole / kMostWaste) : used);
}

}  // namespace

std::optional<Limits> measure_limits(const tw_context* context, bool exact) {
    double read = 0;
    const tw_status status = tw_context_measure(context, TW_LIMIT_READ, &read);
    if (status == TW_ERR_UNSUPPORTED) return std::nullopt;
    check(status);
    return Limits{read, call(tw_context_measure, context, exact ? TW_LIMIT_EXACT_MULTIPLY : TW_LIMIT_MULTIPLY)};
}

Rotation::Rotation(tw_context* context, std::span<const Layer> layers, uint32_t flags)
    : context_(context), layer_(layers.front()) {
    for (int64_t i = 0, copies = copies_of(layer_, flags); i < copies; ++i) {
        executors_.emplace_back(context, layers[i % layers.size()], flags, i >= std::ssize(layers));
    }
}

Measurement Rotation::measure(const Operation& operation, int64_t m) {
    constexpr int kTurns = 5;
    constexpr double kTurnSeconds = 0.015;
    // The ids take turns too, or the few experts or rows that they name would stay in the cache.
    constexpr int64_t kIdsInRotation = int64_t{1} << 16;
    const int64_t id_sets =
        operation.takes_ids(layer_) ? std::max<int64_t>(kIdsInRotation / m / operation.experts_per_token, 1) : 1;
    const Inputs inputs = random_inputs(layer_, operation, m, 0, id_sets);
    const DeviceCall device_call(context_, executors_.front(), operation, inputs);
    const auto run = [&] {
        device_call.run(executors_[calls_ % executors_.size()], calls_ / std::ssize(executors_) % id_sets);
        ++calls_;
    };
    std::vector<double> turns(kTurns);
    for (double& turn : turns) turn = time_turn(kTurnSeconds, run, [&] { device_call.wait(); });
    const double weights = operation.is_lookup ? 0 : static_cast<double>(layer_.rows() * layer_.k());
    return {median(turns), bytes_per_call(layer_, operation, inputs),
            2 * static_cast<double>(inputs.y_rows(operation)) * weights};
}

double measure_error(tw_context* context, const Layer& layer, const Operation& operation, uint32_t flags) {
    constexpr int64_t kTokens = 8;
    const int64_t experts = operation.is_lookup ? 0 : layer.experts();
    const int64_t m = std::max(kTokens, kTokens * experts / operation.experts_per_token);
    Inputs inputs = random_inputs(layer, operation, m, 1);
    for (size_t i = 0; i < inputs.ids.size() && experts > 0; ++i) inputs.ids[i] = static_cast<int32_t>(i % experts);
    const LoadedLayer executor(context, layer, flags);
    const DeviceCall device_call(context, executor, operation, inputs);
    device_call.run(executor);
    return relative_error(layer, operation, inputs, device_call.result());
}

}  // namespace tw::cli

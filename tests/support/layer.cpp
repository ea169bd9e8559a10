#include "support/layer.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>
#include <random>

#include "cli/support/random_blocks.hpp"
#include "support/query.hpp"

namespace tw::test {
namespace {

constexpr uint8_t kPoison = 0xFF;

uint64_t next_seed() {
    static uint64_t seed = 0;
    return ++seed;
}

/// A layer of two, whose executor is still to be made.
template <class Combine>
Layer of_both(const Layer& first, const Layer& second, const Combine& combine) {
    Layer both{first.context, {}, {}, first.borrowed};
    both.borrowed.insert(both.borrowed.end(), second.borrowed.begin(), second.borrowed.end());
    both.reference = [a = first.reference, b = second.reference, combine](std::span<const float> x, int64_t expert) {
        return combine(a(x, expert), b(x, expert));
    };
    return both;
}

/// Rows of f32 or bf16 with poisoned gaps.
struct RowLayout {
    int64_t rows;
    int64_t columns;
    int64_t gap;
    int64_t size;

    [[nodiscard]] int64_t at(int64_t i) const { return (i + i / columns * gap) * size; }

    [[nodiscard]] std::vector<uint8_t> write(std::span<const float> values) const {
        std::vector<uint8_t> bytes(at(rows * columns - 1) + size, kPoison);
        for (int64_t i = 0; i < std::ssize(values); ++i) {
            std::memcpy(&bytes[at(i)], reinterpret_cast<const uint8_t*>(&values[i] + 1) - size, size);
        }
        return bytes;
    }

    [[nodiscard]] std::vector<float> read(const std::vector<uint8_t>& bytes) const {
        std::vector<float> values(rows * columns);
        for (int64_t i = 0; i < rows * columns; ++i) {
            std::memcpy(reinterpret_cast<uint8_t*>(&values[i] + 1) - size, &bytes[at(i)], size);
        }
        if (write(values) != bytes) fail_with("a gap between the rows was written");
        return values;
    }

    /// Gaussian values that the rows hold exactly.
    [[nodiscard]] std::vector<float> random() const { return read(write(gaussian(rows * columns, next_seed()))); }
};

std::vector<double> expected_rows(const Layer& layer, const Call& call, std::span<const float> x,
                                  std::span<const float> old_y, int64_t per_token) {
    const int64_t n = layer.get(TW_EXECUTOR_N);
    const int64_t k = layer.get(TW_EXECUTOR_K);
    std::vector<double> y(old_y.begin(), old_y.end());
    y.resize(call.m * per_token * n);
    for (int64_t row = 0; row < call.m * per_token; ++row) {
        const int32_t id = call.ids.empty() ? 0 : call.ids[row];
        if (id < 0 || (id > 0 && id >= layer.get(TW_EXECUTOR_EXPERTS))) continue;
        const std::vector<double> values = layer.reference(x.subspan(row / per_token * k, k), id);
        for (int64_t column = 0; column < n; ++column) y[row * n + column] += values[column];
    }
    return y;
}

void expect_close(std::span<const float> y, std::span<const double> expected, double bound, const Call& call) {
    for (size_t i = 0; i < y.size(); ++i) {
        if (expected[i] == 0 && y[i] != 0) fail_with("y[%zu] is %g rather than 0", i, y[i]);
    }
    if (std::ranges::all_of(expected, [](double value) { return value == 0; })) return;
    const double error = relative_error(y, expected);
    if (error > bound) fail_with("at m = %ld the error is %g, past %g", call.m, error, bound);
}

Plan plan_of(const Layer& layer, const Call& call, int64_t per_token) {
    const int64_t type = call.in_bfloats ? TW_TYPE_BF16 : TW_TYPE_F32;
    const PlanOptions options = plan_options({{TW_PLAN_OPTION_X_TYPE, type},
                                              {TW_PLAN_OPTION_Y_TYPE, type},
                                              {TW_PLAN_OPTION_X_STRIDE, layer.get(TW_EXECUTOR_K) + call.gap},
                                              {TW_PLAN_OPTION_Y_STRIDE, layer.get(TW_EXECUTOR_N) + call.gap},
                                              {TW_PLAN_OPTION_ADD_TO_Y, call.adds_to_y ? 1 : 0},
                                              {TW_PLAN_OPTION_EXPERTS_PER_TOKEN, per_token}});
    for (const auto& [key, value] : call.options) assert_ok(tw_plan_options_set(options, key, value));
    assert_ok(tw_plan_options_set_kernel(options, call.kernel.c_str()));
    Plan plan;
    assert_ok(tw_plan_create(layer.executor, call.m, options, plan.out()));
    return plan;
}

}  // namespace

double activate(tw_activation activation, double x) {
    if (activation == TW_ACTIVATION_SILU) return x / (1 + std::exp(-x));
    if (activation == TW_ACTIVATION_GELU) return x / 2 * std::erfc(-x / std::numbers::sqrt2);
    // (1 + tanh(u)) / 2, in a form that does not cancel.
    const double u = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
    return x * std::exp(std::min(2 * u, 0.0)) / (1 + std::exp(-2 * std::abs(u)));
}

int64_t Layer::get(int32_t key) const {
    return query(tw_executor_get, executor, key);
}

Layer make_layer(tw_context* context, const MatrixShape& shape, uint32_t flags) {
    const auto [format, n, k, experts] = shape;
    const int64_t rows = n * std::max<int64_t>(experts, 1);
    const auto skipped = static_cast<int64_t>(next_seed() % 7);
    std::vector<uint8_t> blocks = cli::random_blocks(format, rows + skipped, k);
    blocks.erase(blocks.begin(), blocks.begin() + query(tw_format_bytes, format, skipped, k));
    auto weights = std::make_shared<std::vector<float>>(rows * k);
    assert_ok(tw_dequantize(format, blocks.data(), blocks.size(), weights->data(), weights->size()));

    const auto bytes = std::make_shared<Buffer>(context, blocks);
    Layer layer{context, {}, {}, {}};
    if ((flags & TW_EXECUTOR_BORROW) != 0) layer.borrowed = {bytes};
    assert_ok(experts == 0 ? tw_executor_create(context, format, n, k, bytes->address(), bytes->size(), flags,
                                                layer.executor.out())
                           : tw_executor_create_experts(context, format, n, k, bytes->address(), bytes->size(), flags,
                                                        experts, layer.executor.out()));
    layer.reference = [weights, shape](std::span<const float> x, int64_t expert) {
        std::vector<double> y(shape.n);
        for (int64_t row = 0; row < shape.n; ++row) {
            y[row] = std::inner_product(x.begin(), x.end(), &(*weights)[(expert * shape.n + row) * shape.k], 0.0,
                                        std::plus{}, std::multiplies<double>{});
        }
        return y;
    };
    return layer;
}

Layer with_bias(Layer layer) {
    const int64_t n = layer.get(TW_EXECUTOR_N);
    const std::vector<float> bias = gaussian(n * std::max<int64_t>(layer.get(TW_EXECUTOR_EXPERTS), 1), next_seed());
    Executor biased;
    assert_ok(tw_executor_with_bias(layer.executor, bias.data(), bias.size(), biased.out()));
    layer.executor = std::move(biased);
    layer.reference = [plain = layer.reference, bias, n](std::span<const float> x, int64_t expert) {
        std::vector<double> y = plain(x, expert);
        for (int64_t row = 0; row < n; ++row) y[row] += bias[expert * n + row];
        return y;
    };
    return layer;
}

Layer joined(Layer first, Layer second) {  // NOLINT(performance-unnecessary-value-param)
    Layer both = of_both(first, second, [](std::vector<double> a, const std::vector<double>& b) {
        a.insert(a.end(), b.begin(), b.end());
        return a;
    });
    assert_ok(tw_executor_join(first.executor, second.executor, both.executor.out()));
    return both;
}

Layer gated(Layer gate, Layer up, tw_activation activation) {  // NOLINT(performance-unnecessary-value-param)
    Layer both = of_both(gate, up, [activation](std::vector<double> a, const std::vector<double>& b) {
        for (size_t i = 0; i < a.size(); ++i) a[i] = activate(activation, a[i]) * b[i];
        return a;
    });
    assert_ok(tw_executor_gate(gate.executor, up.executor, activation, both.executor.out()));
    return both;
}

std::vector<int32_t> random_ids(int64_t count, int64_t end) {
    std::mt19937_64 random(next_seed());
    std::vector<int32_t> ids(count);
    for (int32_t& id : ids) id = static_cast<int32_t>(random() % end);
    return ids;
}

void expect_right(const Layer& layer, const Call& call, double bound) {
    const bool has_ids = !call.ids.empty();
    const int64_t per_token = has_ids ? std::ssize(call.ids) / call.m : 1;
    const int64_t size = call.in_bfloats ? 2 : 4;
    const RowLayout x_rows{call.m, layer.get(TW_EXECUTOR_K), call.gap, size};
    const RowLayout y_rows{call.m * per_token, layer.get(TW_EXECUTOR_N), call.gap, size};
    const std::vector<float> x_values = x_rows.random();
    const std::vector<float> old_y = call.adds_to_y ? y_rows.random() : std::vector<float>{};
    const std::vector<double> expected = expected_rows(layer, call, x_values, old_y, per_token);

    const Plan plan = plan_of(layer, call, per_token);
    const Buffer x(layer.context, x_rows.write(x_values));
    const Buffer y(layer.context, y_rows.write(old_y));
    const Buffer ids(layer.context, {reinterpret_cast<const uint8_t*>(call.ids.data()), call.ids.size() * 4});
    const Buffer workspace(layer.context, std::vector<uint8_t>(plan_number(plan, TW_PLAN_WORKSPACE_BYTES), kPoison));
    assert_ok(has_ids ? tw_execute_experts(plan, layer.executor, x.address(), x.size(),
                                           reinterpret_cast<const int32_t*>(ids.address()), call.ids.size(),
                                           y.address(), y.size(), workspace.address(), workspace.size(), nullptr)
                      : tw_execute(plan, layer.executor, x.address(), x.size(), y.address(), y.size(),
                                   workspace.address(), workspace.size(), nullptr));
    constexpr double kBfloatRounding = 0.003;
    expect_close(y_rows.read(y.read()), expected, call.in_bfloats ? std::hypot(bound, kBfloatRounding) : bound, call);

    if (call.adds_to_y || call.in_bfloats || !call.options.empty() || !call.kernel.empty()) return;
    std::vector<float> simple(expected.size(), NAN);
    assert_ok(has_ids
                  ? tw_matmul_experts(layer.executor, call.m, per_token, x_values.data(), x_values.size(),
                                      call.ids.data(), call.ids.size(), simple.data(), simple.size())
                  : tw_matmul(layer.executor, call.m, x_values.data(), x_values.size(), simple.data(), simple.size()));
    expect_close(simple, expected, bound, call);
}

}  // namespace tw::test

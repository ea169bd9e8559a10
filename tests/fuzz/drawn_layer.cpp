#include "fuzz/drawn_layer.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "cli/support/random_blocks.hpp"
#include "cli/support/weights.hpp"
#include "support/layer.hpp"
#include "support/query.hpp"
#include "support/reference.hpp"

namespace tw::fuzz {
namespace {

using namespace tw::test;

constexpr int64_t kMostRows = 72;
constexpr int64_t kMostExperts = 5;

/// The portable kernels are slow, so they get one input in eight.
tw_context* draw_context(Choices& choose) {
    static const Context best = open_context("cpu", 3);
    static const Context portable = open_context("cpu:portable", 1);
    return choose.below(8) == 0 ? portable : best;
}

int64_t draw_depth(Choices& choose) {
    switch (choose.below(4)) {
        case 0: return choose.from(1, 100);
        case 1: return 32 * choose.from(1, 20);
        default: return 256 * choose.from(1, 4);
    }
}

int64_t block_weights(int32_t format) {
    return query(tw_format_get, format, TW_FORMAT_BLOCK_WEIGHTS);
}

int32_t draw_format(Choices& choose, tw_context* context, int64_t k) {
    static const std::vector<int32_t> runnable = cli::runnable_formats(context);
    std::vector<int32_t> formats = runnable;
    std::erase_if(formats, [&](int32_t format) { return k % block_weights(format) != 0; });
    return formats[choose.below(std::ssize(formats))];
}

std::vector<uint8_t> draw_blocks(Choices& choose, int32_t format, int64_t rows, int64_t k) {
    static std::map<int32_t, std::vector<uint8_t>> pools;
    std::vector<uint8_t>& pool = pools[format];
    if (pool.empty()) pool = cli::random_blocks(format, kMostRows * kMostExperts + 64, 1024);
    const size_t first = choose.below(256) * query(tw_format_get, format, TW_FORMAT_BLOCK_BYTES);
    return {&pool[first], &pool[first] + query(tw_format_bytes, format, rows, k)};
}

/// Puts the matrix's blocks in the midst of a larger matrix of NaN scales.
tw_status create_shard(Choices& choose, tw_context* context, int32_t format, int64_t k, uint32_t flags, Matrix& matrix,
                       tw_executor** out) {
    const int64_t first_row = choose.below(4);
    const int64_t first_column = choose.below(3) * block_weights(format);
    const int64_t all_rows = first_row + matrix.n + choose.below(2);
    const int64_t all_columns = first_column + k + choose.below(2) * block_weights(format);
    const auto bytes = [&](int64_t rows, int64_t columns) { return query(tw_format_bytes, format, rows, columns); };
    std::vector<uint8_t> whole(bytes(all_rows, all_columns), 0xFF);
    for (int64_t row = 0; row < matrix.n; ++row) {
        std::copy_n(&matrix.blocks[bytes(row, k)], bytes(1, k),
                    &whole[bytes(first_row + row, all_columns) + bytes(1, first_column)]);
    }
    matrix.blocks = std::move(whole);
    return tw_executor_create_shard(context, format, all_rows, all_columns, matrix.blocks.data(), matrix.blocks.size(),
                                    flags, first_row, matrix.n, first_column, k, out);
}

/// Fills in the matrix, which has its n.
Executor draw_matrix(Choices& choose, tw_context* context, int64_t k, int64_t experts, Matrix& matrix) {
    const int32_t format = draw_format(choose, context, k);
    const int64_t rows = matrix.n * std::max<int64_t>(experts, 1);
    std::vector<uint8_t>& blocks = matrix.blocks;
    blocks = draw_blocks(choose, format, rows, k);
    matrix.weights.resize(rows * k);
    assert_ok(tw_dequantize(format, blocks.data(), blocks.size(), matrix.weights.data(), matrix.weights.size()));

    const auto flags = static_cast<uint32_t>(choose.below(4));
    Executor plain;
    if (experts > 0) {
        assert_ok(tw_executor_create_experts(context, format, matrix.n, k, blocks.data(), blocks.size(), flags, experts,
                                             plain.out()));
    } else if (choose.flag()) {
        assert_ok(create_shard(choose, context, format, k, flags, matrix, plain.out()));
    } else {
        plain = make_executor(context, format, blocks, k, flags);
    }
    if ((flags & TW_EXECUTOR_BORROW) == 0) blocks = std::vector<uint8_t>();
    if (!choose.flag()) return plain;

    matrix.bias = gaussian(rows, rows);
    Executor biased;
    assert_ok(tw_executor_with_bias(plain, matrix.bias.data(), matrix.bias.size(), biased.out()));
    return biased;
}

/// The slack is ten times the error that rounding gives on average, and a small part of a typical element.
[[clang::no_sanitize("address", "undefined")]] Expected dot(const float* x, const float* w, int64_t k, double bias,
                                                            bool exact) {
    double sum = 0;
    double x_squares = 0;
    double w_squares = 0;
    for (int64_t i = 0; i < k; ++i) {
        sum += double{x[i]} * w[i];
        x_squares += double{x[i]} * x[i];
        w_squares += double{w[i]} * w[i];
    }
    const double typical = std::sqrt(x_squares * w_squares / static_cast<double>(k));
    return {sum + bias, 10 * (exact ? kExactBound : kGaussianBound) * typical + kExactBound * std::abs(bias)};
}

Expected gated_element(tw_activation activation, Expected gate, Expected up) {
    constexpr double kSteepest = 1.2;
    const double factor = activate(activation, gate.value);
    const double factor_slack = kSteepest * gate.slack + kExactBound * std::abs(gate.value);
    return {factor * up.value, factor_slack * (std::abs(up.value) + up.slack) + std::abs(factor) * up.slack};
}

}  // namespace

DrawnLayer::DrawnLayer(Choices& choose)
    : k(draw_depth(choose)), experts(choose.flag() ? choose.from(1, kMostExperts) : 0) {
    tw_context* context = draw_context(choose);
    const int64_t make = choose.below(4);
    if (make == 2) gate = static_cast<tw_activation>(choose.below(TW_ACTIVATION_GELU_TANH + 1));
    matrices.resize(make < 2 ? 1 : gate ? 2 : choose.from(2, 4));
    for (Matrix& matrix : matrices) {
        const bool is_first = executor == nullptr;
        matrix.n = gate && !is_first ? matrices.front().n : choose.from(1, kMostRows);
        Executor made = draw_matrix(choose, context, k, experts, matrix);
        if (!is_first) {
            const Executor next = std::exchange(made, Executor());
            assert_ok(gate ? tw_executor_gate(executor, next, *gate, made.out())
                           : tw_executor_join(executor, next, made.out()));
        }
        executor = std::move(made);
    }
}

int64_t DrawnLayer::columns() const {
    int64_t all = 0;
    for (const Matrix& matrix : matrices) all += matrix.n;
    return gate ? all / 2 : all;
}

std::vector<Expected> DrawnLayer::multiply(std::span<const float> x, std::span<const int32_t> ids, bool exact) const {
    const int64_t m = std::ssize(x) / k;
    const int64_t rows = experts > 0 ? std::ssize(ids) : m;
    std::vector<Expected> y;
    for (int64_t row = 0; row < rows; ++row) {
        const int64_t expert = experts > 0 ? ids[row] : 0;
        const auto element = [&](const Matrix& matrix, int64_t column) {
            if (expert < 0) return Expected{};
            const int64_t at = expert * matrix.n + column;
            const double bias = matrix.bias.empty() ? 0 : matrix.bias[at];
            return dot(&x[row / (rows / m) * k], &matrix.weights[at * k], k, bias, exact);
        };
        for (const Matrix& matrix : std::span(matrices).first(gate ? 1 : matrices.size())) {
            for (int64_t column = 0; column < matrix.n; ++column) {
                const Expected plain = element(matrix, column);
                y.push_back(gate ? gated_element(*gate, plain, element(matrices.back(), column)) : plain);
            }
        }
    }
    return y;
}

}  // namespace tw::fuzz

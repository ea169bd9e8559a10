#include "cli/support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "cli/support/elements.hpp"

namespace tw::cli {
namespace {

/// How many rows of weights are decoded at a time: few enough to stay in cache while every token passes them.
constexpr int64_t kRowsAtOnce = 64;

double dot(const float* a, const float* b, int64_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (int64_t i = 0; i < count; ++i) sum += static_cast<double>(a[i]) * b[i];
    return sum;
}

double activate(int32_t activation, double x) {
    constexpr double kCubeWeight = 0.044715;
    if (activation == TW_ACTIVATION_SILU) return x / (1 + std::exp(-x));
    if (activation == TW_ACTIVATION_GELU) return x / 2 * std::erfc(-x / std::numbers::sqrt2);
    return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + kCubeWeight * x * x * x)));
}

/// `row` counts through all of a stack.
void decode_row(const Weights& weights, int64_t row, Range columns, float* out) {
    const auto bytes = [&](int64_t rows, int64_t k) { return call(tw_format_bytes, weights.format, rows, k); };
    check(tw_dequantize(weights.format, &weights.bytes[bytes(row, weights.k) + bytes(1, columns.first)],
                        bytes(1, columns.count), out, columns.count));
}

class Reference {
public:
    Reference(const Layer& layer, const Operation& operation, const Inputs& inputs)
        : layer_(layer),
          experts_per_token_(operation.experts_per_token),
          y_rows_(inputs.y_rows(operation)),
          x_(decode(operation.x_type, encode(operation.x_type, inputs.x))),
          rows_of_expert_(std::max<int64_t>(layer.experts(), 1)) {
        for (int64_t row = 0; row < y_rows_; ++row) {
            const int32_t expert = layer.experts() > 0 ? inputs.ids[row] : 0;
            if (expert >= 0) rows_of_expert_[expert].push_back(row);
        }
    }

    [[nodiscard]] std::vector<double> product() const {
        std::vector<double> y(y_rows_ * layer_.n());
        if (layer_.gate) {
            std::vector<double> up(y.size());
            multiply(layer_.matrices[0], y, 0);
            multiply(layer_.matrices[1], up, 0);
            for (size_t i = 0; i < y.size(); ++i) y[i] = activate(*layer_.gate, y[i]) * up[i];
            return y;
        }
        int64_t column = 0;
        for (const Matrix& matrix : layer_.matrices) {
            multiply(matrix, y, column);
            column += layer_.rows(matrix).count;
        }
        return y;
    }

private:
    void multiply(const Matrix& matrix, std::span<double> y, int64_t first_column) const {
        const Range all = layer_.rows(matrix);
        for (int64_t expert = 0; expert < std::ssize(rows_of_expert_); ++expert) {
            for (int64_t done = 0; done < all.count && !rows_of_expert_[expert].empty(); done += kRowsAtOnce) {
                const Range rows{expert * matrix.weights.n + all.first + done, std::min(kRowsAtOnce, all.count - done)};
                multiply_rows(matrix, rows, rows_of_expert_[expert], y.subspan(first_column + done));
            }
        }
    }

    void multiply_rows(const Matrix& matrix, Range rows, std::span<const int64_t> y_rows, std::span<double> y) const {
        const int64_t n = layer_.n();
        const int64_t k = layer_.k();
        std::vector<float> decoded(rows.count * k);
        for (int64_t row = 0; row < rows.count; ++row) {
            decode_row(matrix.weights, rows.first + row, layer_.columns(), &decoded[row * k]);
        }
#pragma omp parallel for if (std::ssize(y_rows) > kRowsAtOnce)
        for (size_t i = 0; i < y_rows.size(); ++i) {
            const float* x = &x_[y_rows[i] / experts_per_token_ * k];
            for (int64_t row = 0; row < rows.count; ++row) {
                const double bias = matrix.bias.empty() ? 0 : matrix.bias[rows.first + row];
                y[y_rows[i] * n + row] = dot(x, &decoded[row * k], k) + bias;
            }
        }
    }

    const Layer& layer_;
    int64_t experts_per_token_;
    int64_t y_rows_;
    std::vector<float> x_;
    std::vector<std::vector<int64_t>> rows_of_expert_;  ///< Of Y.
};

std::vector<double> looked_up(const Layer& layer, const Inputs& inputs) {
    const Matrix& table = layer.matrices.front();
    std::vector<float> rows(inputs.m * layer.k());
    for (int64_t i = 0; i < inputs.m; ++i) {
        if (inputs.ids[i] < 0) continue;
        decode_row(table.weights, layer.rows(table).first + inputs.ids[i], layer.columns(), &rows[i * layer.k()]);
    }
    return {rows.begin(), rows.end()};
}

}  // namespace

double relative_error(const Layer& layer, const Operation& operation, const Inputs& inputs, std::span<const float> y) {
    const std::vector<double> result =
        operation.is_lookup ? looked_up(layer, inputs) : Reference(layer, operation, inputs).product();
    const std::vector<float> old =
        operation.adds_to_y ? decode(operation.y_type, encode(operation.y_type, inputs.y)) : std::vector<float>();
    double squared_error = 0;
    double squared_size = 0;
    for (size_t i = 0; i < result.size(); ++i) {
        const double exact = result[i] + (operation.adds_to_y ? old[i] : 0);
        squared_error += (y[i] - exact) * (y[i] - exact);
        squared_size += exact * exact;
    }
    if (!std::isfinite(squared_error)) return NAN;
    return squared_error == 0 ? 0 : std::sqrt(squared_error / squared_size);
}

}  // namespace tw::cli

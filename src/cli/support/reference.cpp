#include "cli/support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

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

}  // namespace

double relative_error(const Weights& weights, std::span<const float> x, std::span<const float> y) {
    const int64_t n = weights.n;
    const int64_t k = weights.k;
    const int64_t m = std::ssize(x) / k;
    const size_t row_bytes = weights.bytes.size() / n;
    std::vector<float> decoded(std::min(kRowsAtOnce, n) * k);
    double squared_error = 0;
    double squared_size = 0;
    for (int64_t first = 0; first < n; first += kRowsAtOnce) {
        const int64_t rows = std::min(kRowsAtOnce, n - first);
        check(tw_dequantize(weights.format, &weights.bytes[first * row_bytes], rows * row_bytes, decoded.data(),
                            decoded.size()));
#pragma omp parallel for if (m > kRowsAtOnce) reduction(+ : squared_error, squared_size)
        for (int64_t token = 0; token < m; ++token) {
            for (int64_t row = 0; row < rows; ++row) {
                const double exact = dot(&x[token * k], &decoded[row * k], k);
                const double error = y[token * n + first + row] - exact;
                squared_error += error * error;
                squared_size += exact * exact;
            }
        }
    }
    if (!std::isfinite(squared_error)) return NAN;
    return squared_error == 0 ? 0 : std::sqrt(squared_error / squared_size);
}

}  // namespace tw::cli

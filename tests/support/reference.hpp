// Random Q4_K weights and activations, and products in float64. Shares no code with the library.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tw::test {

inline constexpr int64_t kQ4KWeights = 256;
inline constexpr int64_t kQ4KBytes = 144;

/// The bounds of the accuracy promise.
inline constexpr double kGaussianBound = 0.007;
inline constexpr double kOutlierBound = 0.016;
inline constexpr double kExactBound = 1e-5;

/// n rows of random quants, scales and minimums, whose weights are about `size` times a zero-mean unit variable.
std::vector<uint8_t> random_q4k(int64_t n, int64_t k, uint64_t seed, double size = 0.02);

std::vector<float> gaussian(int64_t count, uint64_t seed, float deviation = 1);

/// Gaussian rows in which one channel in 512, the same in every row, is 100 times larger.
std::vector<float> with_outliers(int64_t m, int64_t k, uint64_t seed);

std::vector<double> decode_q4k(std::span<const uint8_t> blocks);

/// Y = X * transpose(W), dense and row-major.
std::vector<double> reference_of(int32_t format, std::span<const uint8_t> weights, std::span<const float> x, int64_t k);
std::vector<double> reference_q4k(std::span<const uint8_t> weights, std::span<const float> x, int64_t k);

/// |y - reference| / |reference|. Infinite if y holds a NaN, so that it fails every bound.
double relative_error(std::span<const float> y, std::span<const double> reference);

}  // namespace tw::test

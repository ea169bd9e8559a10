#include "support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "support/decoder.hpp"
#include "tilewright/format.h"

namespace tw::test {
namespace {

/// Writes the largest finite half that is no greater than a positive value.
void write_half(uint8_t* bytes, double value) {
    value = std::min(value, 65504.0);
    const int exponent = std::max(std::ilogb(value), -14);
    const int bits = (exponent + 14) * 1024 + static_cast<int>(std::ldexp(value, 10 - exponent));
    bytes[0] = static_cast<uint8_t>(bits % 256);
    bytes[1] = static_cast<uint8_t>(bits / 256);
}

}  // namespace

std::vector<uint8_t> random_q4k(int64_t n, int64_t k, uint64_t seed, double size) {
    // With every field uniform, scale * q - 7.5 * min has a mean of 0 and a deviation of about 260.
    constexpr double kMeanQuant = 7.5;
    constexpr double kDeviation = 260;
    std::mt19937_64 random(seed);
    std::uniform_real_distribution<double> spread(0.75, 1.25);
    std::vector<uint8_t> bytes(static_cast<size_t>(n * (k / kQ4KWeights) * kQ4KBytes));
    for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
        const uint64_t word = random();
        std::copy_n(reinterpret_cast<const uint8_t*>(&word), sizeof word, &bytes[at]);
    }
    for (size_t at = 0; at < bytes.size(); at += kQ4KBytes) {
        const double d = size / kDeviation * spread(random);
        write_half(&bytes[at], d);
        write_half(&bytes[at + 2], d * kMeanQuant);
    }
    return bytes;
}

std::vector<float> gaussian(int64_t count, uint64_t seed, float deviation) {
    std::mt19937_64 random(seed);
    std::normal_distribution<float> normal;
    std::vector<float> values(static_cast<size_t>(count));
    for (float& value : values) value = deviation * normal(random);
    return values;
}

std::vector<float> with_outliers(int64_t m, int64_t k, uint64_t seed) {
    constexpr int64_t kChannelsPerOutlier = 512;
    std::vector<float> x = gaussian(m * k, seed);
    std::mt19937_64 random(seed + 1);
    for (int64_t first = 0; first < k; first += kChannelsPerOutlier) {
        const int64_t channel = first + static_cast<int64_t>(random() % std::min(kChannelsPerOutlier, k - first));
        for (int64_t row = 0; row < m; ++row) x[row * k + channel] *= 100;
    }
    return x;
}

std::vector<double> decode_q4k(std::span<const uint8_t> blocks) {
    return known_format(TW_FORMAT_Q4_K).decode(blocks);
}

std::vector<double> reference_q4k(std::span<const uint8_t> weights, std::span<const float> x, int64_t k) {
    return reference_of(TW_FORMAT_Q4_K, weights, x, k);
}

std::vector<double> reference_of(int32_t format, std::span<const uint8_t> weights, std::span<const float> x,
                                 int64_t k) {
    const KnownFormat& known = known_format(format);
    const size_t row_bytes = known.row_bytes(k);
    const size_t n = weights.size() / row_bytes;
    const size_t m = x.size() / k;
    std::vector<double> y(m * n);
    for (size_t column = 0; column < n; ++column) {
        const std::vector<double> w = known.decode(weights.subspan(column * row_bytes, row_bytes));
        for (size_t row = 0; row < m; ++row) {
            y[row * n + column] = std::transform_reduce(w.begin(), w.end(), &x[row * k], 0.0);
        }
    }
    return y;
}

double relative_error(std::span<const float> y, std::span<const double> reference) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    if (y.size() != reference.size()) return kInfinity;
    double difference = 0;
    double size = 0;
    for (size_t i = 0; i < y.size(); ++i) {
        difference += (y[i] - reference[i]) * (y[i] - reference[i]);
        size += reference[i] * reference[i];
    }
    if (std::isnan(difference)) return kInfinity;
    return difference == 0 ? 0 : std::sqrt(difference / size);
}

}  // namespace tw::test

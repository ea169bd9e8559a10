#include "support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace tw::test {
namespace {

constexpr int kScalesAt = 4;
constexpr int kQuantsAt = 16;

double read_half(const uint8_t* bytes) {
    const int exponent = (bytes[1] / 4) % 32;
    const int fraction = bytes[1] % 4 * 256 + bytes[0];
    const double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    return bytes[1] >= 128 ? -magnitude : magnitude;
}

/// Writes the largest finite half that is no greater than a positive value.
void write_half(uint8_t* bytes, double value) {
    value = std::min(value, 65504.0);
    const int exponent = std::max(std::ilogb(value), -14);
    const int bits = (exponent + 14) * 1024 + static_cast<int>(std::ldexp(value, 10 - exponent));
    bytes[0] = static_cast<uint8_t>(bits % 256);
    bytes[1] = static_cast<uint8_t>(bits / 256);
}

void decode_block(const uint8_t* block, double* out) {
    const double d = read_half(block);
    const double dmin = read_half(block + 2);
    const uint8_t* sc = block + kScalesAt;
    for (int j = 0; j < 8; ++j) {
        const int scale = j < 4 ? sc[j] % 64 : sc[j + 4] % 16 + 16 * (sc[j - 4] / 64);
        const int minimum = j < 4 ? sc[j + 4] % 64 : sc[j + 4] / 16 + 16 * (sc[j] / 64);
        for (int l = 0; l < 32; ++l) {
            const int byte = block[kQuantsAt + 32 * (j / 2) + l];
            out[32 * j + l] = d * scale * (j % 2 == 0 ? byte % 16 : byte / 16) - dmin * minimum;
        }
    }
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
    std::vector<double> values(blocks.size() / kQ4KBytes * kQ4KWeights);
    for (size_t b = 0; b < blocks.size() / kQ4KBytes; ++b) {
        decode_block(&blocks[b * kQ4KBytes], &values[b * kQ4KWeights]);
    }
    return values;
}

std::vector<double> reference_q4k(std::span<const uint8_t> weights, std::span<const float> x, int64_t k) {
    const size_t row_bytes = k / kQ4KWeights * kQ4KBytes;
    const size_t n = weights.size() / row_bytes;
    const size_t m = x.size() / k;
    std::vector<double> y(m * n);
    for (size_t column = 0; column < n; ++column) {
        const std::vector<double> w = decode_q4k(weights.subspan(column * row_bytes, row_bytes));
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

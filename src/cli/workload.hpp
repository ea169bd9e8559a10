// What every benchmark measures and how: the standard grid, the rotation of weights, and the timing of a turn.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

namespace tw::cli {

struct MatrixShape {
    int64_t n;
    int64_t k;
};

inline constexpr std::array<MatrixShape, 5> kCpuShapes{
    {{4096, 4096}, {14336, 4096}, {4096, 14336}, {1024, 4096}, {2048, 2048}}};
inline constexpr std::array<int64_t, 8> kCpuTokens{1, 2, 4, 8, 16, 32, 128, 512};

inline constexpr std::array<MatrixShape, 5> kGpuShapes{
    {{4096, 4096}, {14336, 4096}, {4096, 14336}, {1024, 4096}, {28672, 8192}}};
inline constexpr std::array<int64_t, 11> kGpuTokens{1, 2, 4, 8, 16, 32, 64, 128, 512, 2048, 4096};

/// Calls rotate through this many bytes of copies, so that weights come from memory as they do in a real model.
inline constexpr int64_t kRotationBytes = int64_t{512} << 20;

/// A tiny matrix would need more copies than are worth making; it is timed from the cache instead.
inline int64_t rotation_copies(int64_t matrix_bytes) {
    constexpr int64_t kMostCopies = 2048;
    return std::min((kRotationBytes + matrix_bytes - 1) / std::max<int64_t>(matrix_bytes, 1), kMostCopies);
}

/// Seconds per call over a turn of at least `least_seconds`. `wait` returns once the queued calls have finished.
inline double time_turn(
    double least_seconds, const std::function<void()>& call, const std::function<void()>& wait = [] {}) {
    const auto start = std::chrono::steady_clock::now();
    int64_t calls = 0;
    double elapsed = 0;
    for (int64_t batch = 1; elapsed < least_seconds; batch = calls / 2 + 1) {
        for (int64_t i = 0; i < batch; ++i) call();
        wait();
        calls += batch;
        elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    return elapsed / static_cast<double>(calls);
}

inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace tw::cli

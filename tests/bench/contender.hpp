// One way to multiply by a matrix on the CPU, as the peer benchmark sees it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tw::bench {

struct Matrix {
    int32_t format;
    int64_t n;
    int64_t k;
    int64_t copies;
    std::vector<uint8_t> bytes;
};

/// Holds its own copies of one matrix.
class Contender {
public:
    virtual ~Contender() = default;

    /// Untimed: gets ready for products with `x` on `threads` threads.
    virtual void prepare(std::span<const float> x, int threads) = 0;

    /// Timed: one whole product, f32 to f32, with the next copy of the weights.
    virtual void run() = 0;

    [[nodiscard]] virtual std::vector<float> result() const = 0;
};

}  // namespace tw::bench

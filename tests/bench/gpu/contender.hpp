// One way to multiply by a matrix on a CUDA card, as the peer benchmark sees it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bench/contender.hpp"

namespace tw::bench {

/// Holds its own copies of one matrix, and runs a graph of products that follow each other.
class GpuContender {
public:
    virtual ~GpuContender() = default;

    /// Untimed: makes a graph of `calls` products with `x`, each with the next copy of the weights.
    virtual void prepare(std::span<const float> x, int64_t calls) = 0;

    virtual void queue() = 0;
    virtual void wait() = 0;

    /// One row of Y. Empty if it multiplies nothing.
    [[nodiscard]] virtual std::vector<float> result(int64_t token) const = 0;

    /// What it ran, if there is more to say than its name.
    [[nodiscard]] virtual std::string detail() const { return ""; }
};

/// `setting` is a type, then any of ":ck", ":data-parallel", a kernel's name, ":invariant", ":exact", ":borrowed" and
/// ":interrupted", which puts an ordinary kernel between products.
std::unique_ptr<GpuContender> make_tilewright(const std::string& setting, const Matrix& matrix);

/// Dense f16 weights, summed in f32.
std::unique_ptr<GpuContender> make_cublas(const Matrix& matrix);

/// Only reads the weights, as early as programmatic dependent launch allows.
std::unique_ptr<GpuContender> make_read_floor(const Matrix& matrix);

/// `folder` holds a libggml-cuda.so that was built with GGML_CUDA_GRAPHS.
std::unique_ptr<GpuContender> make_ggml_cuda(const std::string& folder, const Matrix& matrix);

}  // namespace tw::bench

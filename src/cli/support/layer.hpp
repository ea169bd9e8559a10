// All that one executor is made of: its matrices, their biases, and how they are cut and combined.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/support/buffer.hpp"
#include "cli/support/weights.hpp"

namespace tw::cli {

/// Indexed by tw_activation.
inline constexpr std::array kActivationNames{"silu", "gelu", "gelu-tanh"};

struct Range {
    int64_t first = 0;
    int64_t count = 0;
};

/// One matrix, or a stack of experts.
struct Matrix {
    std::string name;
    Weights weights{};
    std::shared_ptr<const void> owner = nullptr;  ///< Of the weights' bytes.
    std::vector<float> bias = {};                 ///< Empty, or one for each row, whether in the shard or not.
};

/// Several matrices are joined, unless there is a gate: then they are the gate and up.
struct Layer {
    std::vector<Matrix> matrices;
    std::optional<int32_t> gate = std::nullopt;
    std::optional<Range> shard_rows = std::nullopt;  ///< Of each matrix.
    std::optional<Range> shard_columns = std::nullopt;

    [[nodiscard]] const Weights& first() const { return matrices.front().weights; }
    [[nodiscard]] Range rows(const Matrix& matrix) const { return shard_rows.value_or(Range{0, matrix.weights.n}); }
    [[nodiscard]] Range columns() const { return shard_columns.value_or(Range{0, first().k}); }
    [[nodiscard]] int64_t experts() const { return first().experts; }
    [[nodiscard]] int64_t k() const { return columns().count; }

    /// The rows that a token is multiplied by, in all the matrices together.
    [[nodiscard]] int64_t rows() const;
    /// The columns of Y.
    [[nodiscard]] int64_t n() const { return gate ? rows(matrices.front()).count : rows(); }
    /// The size of those rows.
    [[nodiscard]] int64_t bytes() const;
    /// Such as "Q4_K", or "Q4_K+Q4_K+Q6_K" if they differ.
    [[nodiscard]] std::string formats() const;
    /// Those of its matrices, with commas between them.
    [[nodiscard]] std::string names() const;
};

/// An executor, and any copies of weights that it borrows.
class LoadedLayer {
public:
    /// With `copy`, and always on a GPU, it borrows copies on the device rather than the layer's own bytes.
    LoadedLayer(tw_context* context, const Layer& layer, uint32_t flags, bool copy = false);

    operator tw_executor*() const { return executor_; }

private:
    std::vector<Buffer> copies_;
    Executor executor_;
};

}  // namespace tw::cli

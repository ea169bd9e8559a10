// An executor of any kind, on any device, beside a float64 model of what it computes.
#pragma once

#include <functional>
#include <memory>

#include "support/buffer.hpp"
#include "support/product.hpp"
#include "support/reference.hpp"

namespace tw::test {

struct Layer {
    tw_context* context = nullptr;
    Executor executor;
    /// One row of Y from one row of X.
    std::function<std::vector<double>(std::span<const float> x, int64_t expert)> reference;
    std::vector<std::shared_ptr<Buffer>> borrowed;

    [[nodiscard]] int64_t get(int32_t key) const;
};

struct MatrixShape {
    int32_t format;
    int64_t n;
    int64_t k;
    int64_t experts = 0;
};

double activate(tw_activation activation, double x);

/// Random weights, which differ from call to call.
Layer make_layer(tw_context* context, const MatrixShape& shape, uint32_t flags);

// Each destroys the executors that it is given.
Layer with_bias(Layer layer);
Layer joined(Layer first, Layer second);
Layer gated(Layer gate, Layer up, tw_activation activation);

struct Call {
    int64_t m = 1;
    std::vector<int32_t> ids{};  ///< The same number for each token.
    bool adds_to_y = false;
    bool in_bfloats = false;  ///< Both X and Y.
    int64_t gap = 0;          ///< Elements between rows, in both.
    std::vector<std::pair<int32_t, int64_t>> options{};
    std::string kernel{};
};

/// Uniform ids with repeats.
std::vector<int32_t> random_ids(int64_t count, int64_t end);

/// Runs the full call, with a poisoned workspace and Y, and the simple one too if it can express the call.
void expect_right(const Layer& layer, const Call& call, double bound);

}  // namespace tw::test

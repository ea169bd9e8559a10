// Checks a product against float64 arithmetic on exactly decoded weights.
#pragma once

#include <span>

#include "cli/support/weights.hpp"

namespace tw::cli {

/// |y - reference| / |reference| for Y = X * transpose(W), both dense and row-major. NaN if either is not finite.
/// It costs as much as a product in float64, so for a large batch pass only the first rows of x and y.
double relative_error(const Weights& weights, std::span<const float> x, std::span<const float> y);

}  // namespace tw::cli

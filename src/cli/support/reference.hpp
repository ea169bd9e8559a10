// Checks a result against float64 arithmetic on exactly decoded weights.
#pragma once

#include <span>

#include "cli/support/operation.hpp"

namespace tw::cli {

/// |y - reference| / |reference|, or NaN if either is not finite. The reference starts from the inputs as their types
/// hold them, and costs as much as a product in float64. Each id is -1 or in range.
double relative_error(const Layer& layer, const Operation& operation, const Inputs& inputs, std::span<const float> y);

}  // namespace tw::cli

// Random activations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tw::cli {

/// rows * columns, or a Failure if so many floats would not fit this machine's memory.
size_t checked_float_count(int64_t rows, int64_t columns);

/// A row-major matrix of standard normal values. More rows with the same seed only add to it.
std::vector<float> random_matrix(int64_t rows, int64_t columns, uint64_t seed);

}  // namespace tw::cli

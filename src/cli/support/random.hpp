// Random activations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tw::cli {

/// A Failure if so many things would not fit this machine's memory. `what` names them.
void require_memory(int64_t count, int64_t bytes_each, const std::string& what);

/// rows * columns, or a Failure if so many floats would not fit this machine's memory.
size_t checked_float_count(int64_t rows, int64_t columns);

/// A row-major matrix of standard normal values. More rows with the same seed only add to it.
std::vector<float> random_matrix(int64_t rows, int64_t columns, uint64_t seed);

/// The same, but small enough that adding them to a product hides none of its error.
std::vector<float> random_addends(int64_t rows, int64_t columns, uint64_t seed);

}  // namespace tw::cli

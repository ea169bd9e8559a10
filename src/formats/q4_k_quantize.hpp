// Encodes floats as Q4_K.
#pragma once

#include <cstdint>

namespace tw {

/// A Quantizer: see table.hpp.
void quantize_q4k(const float* values, int64_t count, uint8_t* blocks);

}  // namespace tw

// The two 8-bit formats that ggml rounds activations to. Each function is a Quantizer.
#pragma once

#include <cstdint>

namespace tw {

void quantize_q8_0(const float* values, int64_t count, uint8_t* blocks);
void quantize_q8_k(const float* values, int64_t count, uint8_t* blocks);

}  // namespace tw

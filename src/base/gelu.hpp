// GELU's approximation by tanh is x * sigmoid(x * (kGeluLinear + kGeluCubic * x * x)).
#pragma once

namespace tw {

inline constexpr float kGeluLinear = 1.5957691F;  ///< 2 * sqrt(2 / pi)
inline constexpr float kGeluCubic = 0.044715F * kGeluLinear;

}  // namespace tw

// A descriptor's axes from and to text. Host only.
#pragma once

#include <string>
#include <string_view>

#include "layout/tensor_core.hpp"

namespace tw {

/// Reads names such as "l0 u1". `what` names the list in an error.
AxisList parse_axes(std::string_view text, const char* what);

/// Reads "local; upcast; reduce". An empty text is an empty swizzle.
Swizzle parse_swizzle(std::string_view text, const char* what);

void append_text(std::string& text, Axis axis);
std::string to_text(const AxisList& axes);
std::string to_text(const Swizzle& swizzle);

/// "lane bits; element bits", lowest first, such as "k1 k2 m0 m1 m2; k0 m3 k3". Empty for an operand in shared memory.
std::string describe_bits(const TensorCoreShape& shape, Operand operand);

}  // namespace tw

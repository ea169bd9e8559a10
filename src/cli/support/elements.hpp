// The element types of X and Y.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tw::cli {

/// Indexed by tw_type.
inline constexpr std::array kTypeNames{"f32", "f16", "bf16"};

int64_t type_bytes(int32_t type);

/// Rounds to the nearest, ties to even.
std::vector<std::byte> encode(int32_t type, std::span<const float> values);

std::vector<float> decode(int32_t type, std::span<const std::byte> elements);

}  // namespace tw::cli

#include "cli/support/elements.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "cli/support/api.hpp"

namespace tw::cli {
namespace {

/// Indexed by tw_type.
constexpr std::array<int32_t, 3> kFormats{TW_FORMAT_F32, TW_FORMAT_F16, TW_FORMAT_BF16};

uint16_t to_bf16(float value) {
    constexpr uint16_t kNan = 0x7FC0;
    constexpr uint32_t kJustBelowHalf = 0x7FFF;
    const auto bits = std::bit_cast<uint32_t>(value);
    return std::isnan(value) ? kNan : (bits + kJustBelowHalf + (bits >> 16 & 1)) >> 16;
}

}  // namespace

int64_t type_bytes(int32_t type) {
    return call(tw_format_get, kFormats.at(type), TW_FORMAT_BLOCK_BYTES);
}

std::vector<std::byte> encode(int32_t type, std::span<const float> values) {
    if (type == TW_TYPE_F32) return {std::as_bytes(values).begin(), std::as_bytes(values).end()};
    std::vector<std::byte> elements(values.size() * sizeof(uint16_t));
    for (size_t i = 0; i < values.size(); ++i) {
        const uint16_t bits = type == TW_TYPE_BF16 ? to_bf16(values[i]) : call(tw_float_to_half, values[i]);
        std::memcpy(&elements[i * sizeof bits], &bits, sizeof bits);
    }
    return elements;
}

std::vector<float> decode(int32_t type, std::span<const std::byte> elements) {
    std::vector<float> values(elements.size() / type_bytes(type));
    check(tw_dequantize(kFormats.at(type), elements.data(), elements.size(), values.data(), values.size()));
    return values;
}

}  // namespace tw::cli

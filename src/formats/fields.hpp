// Reads the fields that blocks are made of. Every field is bytes, because a caller's weights may sit at any address.
#pragma once

#include <cstdint>

#include "base/half.hpp"
#include "base/portability.hpp"

namespace tw {

TW_HOST_DEVICE constexpr uint16_t load_u16(const uint8_t* bytes) {
    return static_cast<uint16_t>(bytes[0] | bytes[1] << 8);
}

TW_HOST_DEVICE constexpr uint32_t load_u32(const uint8_t* bytes) {
    return load_u16(bytes) | uint32_t{load_u16(bytes + 2)} << 16;
}

TW_HOST_DEVICE constexpr float load_half(const uint8_t* bytes) {
    return half_to_float(load_u16(bytes));
}

/// The index-th field of `Bits` bits, counted from the low end.
template <int Bits>
TW_HOST_DEVICE constexpr int bit_field(uint32_t word, int index) {
    return static_cast<int>((word >> (Bits * index)) & ((1U << Bits) - 1));
}

}  // namespace tw

// The table of weight formats: one row for each GGUF type.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tilewright/format.h"

namespace tw {

/// Decodes `count` blocks at any alignment. The output does not overlap them.
using Decoder = void (*)(const uint8_t* blocks, int64_t count, float* out);

/// Encodes `count` blocks, or throws before it writes if the format cannot hold some value.
using Quantizer = void (*)(const float* values, int64_t count, uint8_t* blocks);

struct FormatTraits {
    int32_t id;
    const char* name;
    int32_t block_weights;
    int32_t block_bytes;
    Decoder decode = nullptr;
    Quantizer quantize = nullptr;
};

/// In order of id.
std::span<const FormatTraits> all_formats();

/// Null if the id is unknown or retired.
const FormatTraits* find_format(int32_t id) noexcept;

/// Throws TW_ERR_UNSUPPORTED if the id is unknown or retired.
const FormatTraits& format_traits(int32_t id);

/// Ignores case. Throws TW_ERR_NOT_FOUND.
const FormatTraits& format_named(std::string_view name);

/// The size of n rows of k weights. Throws if either is negative, if k is not whole blocks, or on overflow.
int64_t matrix_bytes(const FormatTraits& format, int64_t n, int64_t k);

}  // namespace tw

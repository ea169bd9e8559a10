#include "formats/table.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/checked.hpp"
#include "formats/blocks32.hpp"
#include "formats/codebook.hpp"
#include "formats/floats.hpp"
#include "formats/k_quants.hpp"
#include "formats/q4_k.hpp"
#include "formats/q4_k_quantize.hpp"
#include "formats/q8_quantize.hpp"

namespace tw {
namespace {

template <class Block>
void decode_blocks(const uint8_t* __restrict bytes, int64_t count, float* __restrict out) {
    static_assert(alignof(Block) == 1);
    const auto* blocks = reinterpret_cast<const Block*>(bytes);
    for (int64_t b = 0; b < count; ++b) decode(blocks[b], out + b * Block::kWeights);
}

template <class Block>
constexpr FormatTraits row(int32_t id, const char* name, Quantizer quantize = nullptr) {
    return {id, name, Block::kWeights, sizeof(Block), decode_blocks<Block>, quantize};
}

constexpr std::array kFormats{
    row<BlockF32>(TW_FORMAT_F32, "F32"),
    row<BlockF16>(TW_FORMAT_F16, "F16"),
    row<BlockQ40>(TW_FORMAT_Q4_0, "Q4_0"),
    row<BlockQ41>(TW_FORMAT_Q4_1, "Q4_1"),
    row<BlockQ50>(TW_FORMAT_Q5_0, "Q5_0"),
    row<BlockQ51>(TW_FORMAT_Q5_1, "Q5_1"),
    row<BlockQ80>(TW_FORMAT_Q8_0, "Q8_0", quantize_q8_0),
    FormatTraits{TW_FORMAT_Q8_1, "Q8_1", 32, 36},
    row<BlockQ2K>(TW_FORMAT_Q2_K, "Q2_K"),
    row<BlockQ3K>(TW_FORMAT_Q3_K, "Q3_K"),
    row<BlockQ4K>(TW_FORMAT_Q4_K, "Q4_K", quantize_q4k),
    row<BlockQ5K>(TW_FORMAT_Q5_K, "Q5_K"),
    row<BlockQ6K>(TW_FORMAT_Q6_K, "Q6_K"),
    FormatTraits{TW_FORMAT_Q8_K, "Q8_K", 256, 292, nullptr, quantize_q8_k},
    FormatTraits{TW_FORMAT_IQ2_XXS, "IQ2_XXS", 256, 66},
    FormatTraits{TW_FORMAT_IQ2_XS, "IQ2_XS", 256, 74},
    FormatTraits{TW_FORMAT_IQ3_XXS, "IQ3_XXS", 256, 98},
    FormatTraits{TW_FORMAT_IQ1_S, "IQ1_S", 256, 50},
    row<BlockIQ4NL>(TW_FORMAT_IQ4_NL, "IQ4_NL"),
    FormatTraits{TW_FORMAT_IQ3_S, "IQ3_S", 256, 110},
    FormatTraits{TW_FORMAT_IQ2_S, "IQ2_S", 256, 82},
    row<BlockIQ4XS>(TW_FORMAT_IQ4_XS, "IQ4_XS"),
    FormatTraits{TW_FORMAT_I8, "I8", 1, 1},
    FormatTraits{TW_FORMAT_I16, "I16", 1, 2},
    FormatTraits{TW_FORMAT_I32, "I32", 1, 4},
    FormatTraits{TW_FORMAT_I64, "I64", 1, 8},
    FormatTraits{TW_FORMAT_F64, "F64", 1, 8},
    FormatTraits{TW_FORMAT_IQ1_M, "IQ1_M", 256, 56},
    row<BlockBF16>(TW_FORMAT_BF16, "BF16"),
    FormatTraits{TW_FORMAT_TQ1_0, "TQ1_0", 256, 54},
    FormatTraits{TW_FORMAT_TQ2_0, "TQ2_0", 256, 66},
    row<BlockMXFP4>(TW_FORMAT_MXFP4, "MXFP4"),
    FormatTraits{TW_FORMAT_NVFP4, "NVFP4", 64, 36},
    FormatTraits{TW_FORMAT_Q1_0, "Q1_0", 128, 18},
    FormatTraits{TW_FORMAT_Q2_0, "Q2_0", 64, 18},
};
static_assert(std::ranges::is_sorted(kFormats, {}, &FormatTraits::id));

/// Not std::toupper, which follows the host's locale.
char ascii_upper(char c) {
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

}  // namespace

std::span<const FormatTraits> all_formats() {
    return kFormats;
}

const FormatTraits* find_format(int32_t id) noexcept {
    const auto found = std::ranges::lower_bound(kFormats, id, {}, &FormatTraits::id);
    return found != kFormats.end() && found->id == id ? &*found : nullptr;
}

const FormatTraits& format_traits(int32_t id) {
    if (const FormatTraits* format = find_format(id)) return *format;
    // GGUF hands out ids in order, so each gap in the table is a type that it has dropped.
    if (id >= 0 && id < kFormats.back().id) {
        fail(TW_ERR_UNSUPPORTED, "GGUF has retired type id ", id, "; quantise the model again");
    }
    fail(TW_ERR_UNSUPPORTED, "unknown GGUF type id ", id, "; this library knows ids up to ", kFormats.back().id);
}

const FormatTraits& format_named(std::string_view name) {
    for (const FormatTraits& format : kFormats) {
        if (std::ranges::equal(name, std::string_view(format.name), {}, ascii_upper)) return format;
    }
    fail(TW_ERR_NOT_FOUND, "no format is named \"", name, "\"; names are block types such as Q4_K, Q6_K and F16");
}

int64_t matrix_bytes(const FormatTraits& format, int64_t n, int64_t k) {
    require(n >= 0 && k >= 0, "a matrix cannot have a negative size: n = ", n, ", k = ", k);
    if (k % format.block_weights != 0) {
        fail(TW_ERR_QUANT_ALIGNMENT, "k = ", k, " is not a multiple of ", format.block_weights,
             ", the weights in a block of ", format.name);
    }
    const int64_t row_bytes = checked_mul(k / format.block_weights, format.block_bytes, "the size of a row");
    return checked_mul(n, row_bytes, "the size of the matrix");
}

}  // namespace tw

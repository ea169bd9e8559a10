// A codec is how a format's blocks are packed, without loss or growth, and decoded in registers. It has:
//
//   Block, Piece        kPieceDepth weights of one row as the file has them, and of 16 rows packed
//   pack                a lane's part of making a Piece; the whole warp must call it
//   weight_at           one weight of a Block, as tw_dequantize gives it
//   measure             a Block's range, and what rounding does to it
//   load_header, scales a lane's share of a unit's scales, as loaded and then as operands
//   load_slice, decode  a lane's quants for 64 of depth, and one couple of A fragments; the whole warp must decode
//   decode_exactly      the bits that tw_dequantize gives, for a lane's values of one slice; see ValuePlaces
//
// Past a unit's last couple, weights are finite but otherwise arbitrary.
#pragma once

#include "gpu/codecs/float_codec.cuh"
#include "gpu/codecs/line_codec.cuh"
#include "gpu/codecs/readers.cuh"
#include "gpu/formats.hpp"

namespace tw::gpu {

template <int32_t Format>
struct Codec : LineCodec<Reader<Format>> {};
template <>
struct Codec<TW_FORMAT_F32> : FloatCodec<TW_TYPE_F32> {};
template <>
struct Codec<TW_FORMAT_F16> : FloatCodec<TW_TYPE_F16> {};
template <>
struct Codec<TW_FORMAT_BF16> : FloatCodec<TW_TYPE_BF16> {};

/// The group's first row of kFormats from `row` on, or the number of rows if it has no more.
constexpr size_t next_row(Group group, size_t row) {
    while (row < std::size(kFormats) && kFormats[row].group != group) ++row;
    return row;
}

template <size_t Row>
struct CodecAt {
    static constexpr int32_t kFormat = kFormats[Row].id;
    static constexpr size_t kNext = next_row(kFormats[Row].group, Row + 1);
    static constexpr bool kIsLast = kNext == std::size(kFormats);
    using Type = Codec<kFormat>;
    static_assert(Type::kLevelBits == kFormats[Row].level_bits);
};

template <Group Formats>
inline constexpr size_t kFirstRow = next_row(Formats, 0);

/// Calls visit(codec) for `format`, which must be of the group.
template <Group Formats, size_t Row = kFirstRow<Formats>, class Visit>
TW_DEVICE void with_codec(int32_t format, const Visit& visit) {
    using At = CodecAt<Row>;
    if constexpr (!At::kIsLast) {
        if (format != At::kFormat) return with_codec<Formats, At::kNext>(format, visit);
    }
    visit(typename At::Type{});
}

}  // namespace tw::gpu

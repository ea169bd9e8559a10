// A codec is how a format's blocks are packed, without loss or growth, and decoded in registers. It has:
//
//   Block, Piece        kPieceDepth weights of one row as the file has them, and of 16 rows packed
//   pack                a lane's part of making a Piece; the whole warp must call it
//   measure             a Block's range, and what rounding does to it
//   load_header, scales a lane's share of a unit's scales, as loaded and then as operands
//   load_slice, decode  a lane's quants for 64 of depth, and one couple of A fragments; the whole warp must decode
//   decode_exactly      the bits that tw_dequantize gives, for a lane's values of one slice; see ValuePlaces
//
// Past a unit's last couple, weights are finite but otherwise arbitrary.
#pragma once

#include <algorithm>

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

/// The rows of kFormats that a group has, which follow each other.
template <Group Wanted>
inline constexpr size_t kFirstRow = std::ranges::find(kFormats, Wanted, &GpuFormat::group) - kFormats;
template <Group Wanted>
inline constexpr size_t kRows = std::ranges::count(kFormats, Wanted, &GpuFormat::group);

template <size_t Row>
struct CodecAt {
    static constexpr int32_t kFormat = kFormats[Row].id;
    using Type = Codec<kFormat>;
    static_assert(Type::kLevelBits == kFormats[Row].level_bits);
};

/// Calls visit(codec) for `format`, which must be of the group.
template <Group Wanted, size_t Index = 0, class Visit>
TW_DEVICE void with_codec(int32_t format, const Visit& visit) {
    using At = CodecAt<kFirstRow<Wanted> + Index>;
    if constexpr (Index + 1 < kRows<Wanted>) {
        if (format != At::kFormat) return with_codec<Wanted, Index + 1>(format, visit);
    }
    visit(typename At::Type{});
}

}  // namespace tw::gpu

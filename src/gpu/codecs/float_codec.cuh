// The codec of F32, F16 and BF16 weights. A piece is 32 of depth, in the order of the A fragments.
#pragma once

#include "base/half.hpp"
#include "gpu/arguments.hpp"
#include "gpu/codecs/lane_words.cuh"

namespace tw::gpu {

template <tw_type Stored>
class FloatCodec {
    static constexpr int kWordValues = sizeof(uint32_t) / sizeof(Element<Stored>);

public:
    static constexpr int kPieceDepth = kCoupleDepth;
    static constexpr int kLevelBits = 0;

    struct Block {
        Element<Stored> values[kPieceDepth];
    };

    using Piece = LaneWords<kCoupleValues / kWordValues, kOwners>;

    struct Header {};

    /// Too large for registers, so decode() does the loading.
    using Slice = PackedUnit;

    using Scales = WeightFactors;

    static TW_DEVICE Header load_header(const PackedUnit& /*unit*/, int /*lane*/) { return {}; }

    static TW_DEVICE Slice load_slice(const PackedUnit& unit, int /*index*/, int /*lane*/) { return unit; }

    template <tw_type Type>
    static TW_DEVICE Scales scales(const Header& /*header*/, WeightFactors factors) {
        return factors;
    }

    template <tw_type Type>
    static TW_DEVICE void decode(Couple& a, const Slice& unit, int couple, const Scales& scales, int lane) {
        const Held held = load(unit, couple, lane);
        const float factor = Type == TW_TYPE_F16 ? scales.weight : 1;
#pragma unroll
        for (int value = 0; value < kCoupleValues; value += 2) {
            a[value / kFragmentValues][value % kFragmentValues / 2] =
                Type == Stored ? held.words[value / kWordValues]
                               : round_pair<Type>(weight(held, value) * factor, weight(held, value + 1) * factor);
        }
    }

    static TW_DEVICE void decode_exactly(float (&weights)[kSliceValues], const PackedUnit& unit, int index, int lane) {
#pragma unroll
        for (int couple = 0; couple < kSliceCouples; ++couple) {
            const Held held = load(unit, index * kSliceCouples + couple, lane);
#pragma unroll
            for (int value = 0; value < kCoupleValues; ++value)
                weights[couple * kCoupleValues + value] = weight(held, value);
        }
    }

    static TW_DEVICE void pack(Piece& piece, const Block (&rows)[kUnitRows], int lane) {
        const ValuePlaces places(lane);
        Held held{};
#pragma unroll
        for (int value = 0; value < kCoupleValues; ++value) {
            held.words[value / kWordValues] |= bits_of(rows[places.row(value)].values[places.depth(value)])
                                               << value % kWordValues * 16;
        }
        if (lane < kOwners) piece.store(lane, held);
    }

    static TW_DEVICE float weight_at(const Block& block, int i) { return widened(bits_of(block.values[i])); }

    /// A weight is rounded once, so it counts no error.
    static TW_DEVICE BlockMeasures measure(const Block& block) {
        BlockMeasures found;
#pragma unroll 1
        for (const Element<Stored> value : block.values) found.span = fmaxf(found.span, fabsf(widened(bits_of(value))));
        found.largest = found.span;
        return found;
    }

private:
    using Held = typename Piece::Held;

    static TW_DEVICE uint32_t bits_of(float value) { return float_bits(value); }
    static TW_DEVICE uint32_t bits_of(uint16_t value) { return value; }

    static TW_DEVICE float widened(uint32_t bits) {
        return Stored == TW_TYPE_F32 ? float_from_bits(bits) : widen<Stored>(bits);
    }

    static TW_DEVICE float weight(const Held& held, int value) {
        return widened(held.words[value / kWordValues] >> value % kWordValues * 16);
    }

    static TW_DEVICE Held load(const PackedUnit& unit, int couple, int lane) {
        return couple < unit.couples ? unit.as<Piece>()[couple].load(lane % kOwners) : Held{};
    }
};

}  // namespace tw::gpu

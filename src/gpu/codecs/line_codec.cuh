// The codec of every quantised format. One fused multiply-add turns a pair of levels into a pair of weights:
//
//     weight = level * step + offset          offset = -zero * step - minimum
//
// The step and the offset are worked out in f32 and rounded to the operand type. Without minimums, the offset is the
// step times a power of two and rounds alike, so nothing cancels. With them, weights near 0 can lose precision where
// the offset is large; measure() finds how much, and scaling.hpp then picks operands that are fine enough.
#pragma once

#include "gpu/codecs/layouts.cuh"
#include "layout/scale_distribution.hpp"

namespace tw::gpu {

template <class Reader>
class LineCodec {
    using Levels = typename Reader::Levels;
    using Layout =
        std::conditional_t<Reader::Block::kWeights == kStepDepth, SuperBlockLayout<Reader>, BlockLayout<Reader>>;
    using Run = typename Layout::Run;
    static constexpr int kSliceRuns = kSliceDepth / Layout::kRunDepth;
    static constexpr int kRunValues = kSliceValues / kSliceRuns;
    static constexpr int kGroupDepth = Reader::kGroupDepth;
    static constexpr int kLaneGroups = kStepDepth / kGroupDepth / 2;

    /// The scales multiply A, so they follow its rows.
    static constexpr ScaleDistribution kDistribution{
        .output = Atom::kA.row, .lanes = kLanes, .block_outputs = kUnitRows};
    static constexpr int kHeldRows = kDistribution.held_columns();
    static constexpr ElementTable kHeldRow{[](int element) { return kDistribution.slot_for(0, element, 0); }};
    static constexpr ElementTable kHeldOffset{[](int held) { return kDistribution.slot_column(0, held % kHeldRows); }};

public:
    using Block = typename Reader::Block;
    using Piece = typename Layout::Piece;
    using Header = typename Layout::Header;
    static constexpr int kPieceDepth = Block::kWeights;
    static constexpr int kLevelBits = Levels::kBits;
    static_assert(sizeof(Piece) == kUnitRows * sizeof(Block));

    struct Slice {
        typename Run::Held runs[kSliceRuns];
    };

    /// The step and the offset of this lane's groups, each as a pair of operands.
    struct Scales {
        uint32_t lines[kLaneGroups];
    };

    static TW_DEVICE Header load_header(const PackedUnit& unit, int lane) {
        return Layout::load_header(unit.as<Piece>(), lane, unit.couples);
    }

    static TW_DEVICE Slice load_slice(const PackedUnit& unit, int index, int lane) {
        Slice slice{};
#pragma unroll
        for (int i = 0; i < kSliceRuns; ++i) {
            const int run = index * kSliceRuns + i;
            if (unit.may_read(run * kSliceCouples / kSliceRuns))
                slice.runs[i] = Layout::run(unit.as<Piece>(), run).load(lane);
        }
        return slice;
    }

    template <tw_type Type>
    static TW_DEVICE Scales scales(const Header& header, WeightFactors factors) {
        constexpr float kZero = Reader::kZero * kLevel<Type>;
        Scales result;
#pragma unroll
        for (int j = 0; j < kLaneGroups; ++j) {
            const Line line = Layout::line(header, j, factors);
            result.lines[j] = round_pair<Type>(line.step, fmaf(line.step, -kZero, -line.minimum));
        }
        return result;
    }

    template <tw_type Type>
    static TW_DEVICE void decode(Couple& a, const Slice& slice, int couple, const Scales& scales, int lane) {
        constexpr int kCoupleGroups = kCoupleDepth / kGroupDepth;
        uint32_t lines[kCoupleGroups][kHeldRows];
#pragma unroll
        for (int i = 0; i < kCoupleGroups * kHeldRows; ++i) {
            const int group = couple * kCoupleGroups + i / kHeldRows;
            const int source = held_row(lane, i % kHeldRows) + group / kLaneGroups * kUnitRows;
            lines[i / kHeldRows][i % kHeldRows] = read_lane(scales.lines[group % kLaneGroups], source);
        }
#pragma unroll
        for (int value = 0; value < kCoupleValues; value += 2) {
            const uint32_t levels = pair_at(slice, couple % kSliceCouples * kCoupleValues + value);
            a[value / kFragmentValues][value % kFragmentValues / 2] =
                apply_line<Type>(levels, lines[group_of(value)][held_of(value)]);
        }
    }

    static TW_DEVICE void decode_exactly(float (&weights)[kSliceValues], const PackedUnit& unit, int index, int lane) {
        constexpr int kSliceGroups = kSliceDepth / kGroupDepth;
        const Slice slice = load_slice(unit, index, lane);
        Line lines[kSliceGroups][kHeldRows] = {};
#pragma unroll
        for (int i = 0; i < kSliceGroups * kHeldRows; ++i) {
            const int group = index * kSliceGroups + i / kHeldRows;
            if (kPieceDepth == kStepDepth || group < unit.couples) {
                lines[i / kHeldRows][i % kHeldRows] =
                    Layout::line_at(unit.as<Piece>(), held_row(lane, i % kHeldRows), group);
            }
        }
#pragma unroll
        for (int value = 0; value < kSliceValues; ++value) {
            const float level = widen<TW_TYPE_F16>(pair_at(slice, value) >> value % 2 * 16);
            const Line line = lines[group_of(value)][held_of(value)];
            weights[value] = fmaf(fmaf(level, 1 / kLevel<TW_TYPE_F16>, -Reader::kZero), line.step, -line.minimum);
        }
    }

    static TW_DEVICE void pack(Piece& piece, const Block (&rows)[kUnitRows], int lane) {
        const ValuePlaces places(lane);
#pragma unroll 1
        for (int run = 0; run < kPieceDepth / Layout::kRunDepth; ++run) {
            piece.runs[run].store(lane, [&](int value) -> uint32_t {
                return Reader::code(rows[places.row(value)], run * Layout::kRunDepth + places.depth(value));
            });
        }
        Layout::pack_scales(piece, rows[Atom::strip_row(lane % kUnitRows)], lane);
    }

    static TW_DEVICE float weight_at(const Block& block, int i) {
        const Line line = Layout::line_of(block, i / kGroupDepth);
        return fmaf(Levels::level(Reader::code(block, i)) - Reader::kZero, line.step, -line.minimum);
    }

    static TW_DEVICE BlockMeasures measure(const Block& block) {
        BlockMeasures found;
#pragma unroll 1
        for (int i = 0; i < kPieceDepth; ++i) {
            const Line line = Layout::line_of(block, i / kGroupDepth);
            const float level = Levels::level(Reader::code(block, i));
            const float offset = fmaf(line.step, -Reader::kZero, -line.minimum);
            const auto rounded = [&](int bits) {
                return keep_bits(fmaf(level, keep_bits(line.step, bits), keep_bits(offset, bits)), bits);
            };
            found.add(weight_at(block, i), rounded(kF16Bits), rounded(kBf16Bits));
            found.span = fmaxf(found.span, fmaxf(fabsf(line.step) * (1 << kLevelBits), fabsf(line.minimum)));
        }
        return found;
    }

private:
    /// The size of one level, read as an operand.
    template <tw_type Type>
    static constexpr float kLevel = (Type == TW_TYPE_F16 ? kF16Lowest : kBf16Lowest) * (1 << (8 - kLevelBits));

    static TW_DEVICE int group_of(int value) { return value / kFragmentValues * Atom::kDepth / kGroupDepth; }

    static TW_DEVICE int held_of(int value) {
        constexpr ElementTable table = kHeldRow;
        return table[value % kFragmentValues];
    }

    /// The instruction's row.
    static TW_DEVICE int held_row(int lane, int held) {
        constexpr ElementTable offsets = kHeldOffset;
        return lane_row(lane) + offsets[held];
    }

    /// The pair that holds a value of the slice.
    static TW_DEVICE uint32_t pair_at(const Slice& slice, int value) {
        return Run::pair(slice.runs[value / kRunValues], value % kRunValues / 2);
    }

    /// Rounded to so many significant bits, whatever its size.
    static TW_DEVICE float keep_bits(float value, int bits) {
        const int dropped = kFloatMantissaBits + 1 - bits;
        return float_from_bits(shift_right_rounding(float_bits(value), dropped) << dropped);
    }

    static constexpr int kF16Bits = 11;
    static constexpr int kBf16Bits = 8;
};

}  // namespace tw::gpu

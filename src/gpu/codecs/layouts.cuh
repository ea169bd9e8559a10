// Where a unit keeps its runs of levels and its scales. Either layout has the size of the GGUF blocks.
//
// A weight is a line through its level, with one line for each group of 16 or 32 weights of a row. 32 lanes share the
// work on a unit's lines: each takes half of one row's, and the others read them by shuffle.
#pragma once

#include "base/half.hpp"
#include "formats/fields.hpp"
#include "gpu/arguments.hpp"
#include "gpu/codecs/levels.cuh"

namespace tw::gpu {

inline constexpr int kScaleLanes = 2 * kUnitRows;

/// weight = step * (level - the format's kZero) - minimum. Every product of a format's scales is exact in f32.
struct Line {
    float step;
    float minimum;
};

/// The integers that a super-block's d and dmin multiply. The scale is stored plus the format's kScaleBias.
struct GroupFields {
    int scale;
    int minimum = 0;
};

/// Formats of 256 weights a block. A unit is one piece:
///
///     | slice 0 | slice 1 | slice 2 | slice 3 | d, dmin | each lane's scales and minimums |
template <class Reader>
class SuperBlockLayout {
    static constexpr int kLaneGroups = kStepDepth / Reader::kGroupDepth / 2;
    static constexpr int kFieldBits = Reader::kFieldBits;
    static constexpr int kLaneBits = kLaneGroups * kFieldBits * (Reader::kHasMinimums ? 2 : 1);
    using Halves = std::conditional_t<Reader::kHasMinimums, uint32_t, uint16_t>;
    using Low = std::conditional_t<(kLaneBits > 32), uint32_t, uint16_t>;
    static constexpr int kLowBits = 8 * sizeof(Low);
    using High = std::conditional_t<kLaneBits - kLowBits == 32, uint32_t,
                                    std::conditional_t<kLaneBits - kLowBits == 16, uint16_t, uint8_t>>;

public:
    using Block = typename Reader::Block;
    static constexpr int kRunDepth = kSliceDepth;
    using Run = typename Reader::Levels::template Run<kSliceValues>;

    struct Piece {
        Run runs[kStepSlices];
        Halves halves[kUnitRows];
        Low low[kScaleLanes];
        High high[kScaleLanes];
    };

    struct Header {
        uint32_t halves;
        uint32_t low;
        uint32_t high;
    };

    static TW_DEVICE const Run& run(const Piece* unit, int index) { return unit->runs[index]; }

    static TW_DEVICE Header load_header(const Piece* unit, unsigned lane, int /*couples*/) {
        return {unit->halves[lane % kUnitRows], unit->low[lane % kScaleLanes], unit->high[lane % kScaleLanes]};
    }

    /// Of a lane's j-th group.
    static TW_DEVICE Line line(const Header& header, int j, WeightFactors factors) {
        const uint64_t fields = uint64_t{header.high} << kLowBits | header.low;
        const float step = widen<TW_TYPE_F16>(header.halves) * factors.slope * field(fields, j, Reader::kScaleBias);
        if (!Reader::kHasMinimums) return {step, 0};
        return {step, widen<TW_TYPE_F16>(header.halves >> 16) * factors.weight * field(fields, kLaneGroups + j, 0)};
    }

    static TW_DEVICE Line line_at(const Piece* unit, int row, int group) {
        return line(load_header(unit, row + group / kLaneGroups * kUnitRows, kStepCouples), group % kLaneGroups, {});
    }

    static TW_DEVICE Line line_of(const Block& block, int group) {
        const GroupFields fields = Reader::fields(block, group);
        return {widen<TW_TYPE_F16>(halves(block)) * static_cast<float>(fields.scale - Reader::kScaleBias),
                widen<TW_TYPE_F16>(halves(block) >> 16) * static_cast<float>(fields.minimum)};
    }

    /// `block` is of row lane % kUnitRows.
    static TW_DEVICE void pack_scales(Piece& piece, const Block& block, int lane) {
        uint64_t fields = 0;
        bool has_steps = false;
#pragma unroll
        for (int j = 0; j < kLaneGroups; ++j) {
            const GroupFields group = Reader::fields(block, lane % kScaleLanes / kUnitRows * kLaneGroups + j);
            fields |= uint64_t(group.scale) << j * kFieldBits;
            if constexpr (Reader::kHasMinimums) fields |= uint64_t(group.minimum) << (kLaneGroups + j) * kFieldBits;
            has_steps |= group.scale != Reader::kScaleBias;
        }
        has_steps |= read_lane(has_steps, lane ^ kUnitRows) != 0;
        // A finite d that multiplies only zeros has no part in the matrix's range, so the slope could overflow it.
        uint32_t both = halves(block);
        if (!has_steps && (both & kHalfInfinity) != kHalfInfinity) both &= ~(kHalfSign - 1);
        if (lane < kUnitRows) piece.halves[lane] = static_cast<Halves>(both);
        if (lane >= kScaleLanes) return;
        piece.low[lane] = static_cast<Low>(fields);
        piece.high[lane] = static_cast<High>(fields >> kLowBits);
    }

private:
    static TW_DEVICE uint32_t halves(const Block& block) {
        if constexpr (Reader::kHasMinimums) return load_u16(block.d) | uint32_t{load_u16(block.dmin)} << 16;
        return load_u16(block.d);
    }

    /// Field j as a float: in place, it becomes the integer part of a number whose exponent suits its position.
    static TW_DEVICE float field(uint64_t fields, int j, int bias) {
        constexpr int kWindowFields = kFloatMantissaBits / kFieldBits;
        const int at = j % kWindowFields * kFieldBits;
        const auto window = static_cast<uint32_t>(fields >> (j * kFieldBits - at));
        const uint32_t base = (kFloatBias + kFloatMantissaBits - at) << kFloatMantissaBits;
        return float_from_bits(mask_and_set(window, ((1U << kFieldBits) - 1) << at, base)) -
               float_from_bits(base | bias << at);
    }
};

/// Formats of 32 weights a block. A unit is eight pieces, or fewer at the end of a row:
///
///     | levels | scales | levels | scales | ...
template <class Reader>
class BlockLayout {
    static constexpr int kLaneGroups = kStepCouples / 2;
    using Stored = typename Reader::Stored;

public:
    using Block = typename Reader::Block;
    static constexpr int kRunDepth = kCoupleDepth;
    using Run = typename Reader::Levels::template Run<kCoupleValues>;

    struct Piece {
        Run runs[1];
        Stored scales[kUnitRows];
    };

    struct Header {
        uint32_t scales[kLaneGroups];
    };

    static TW_DEVICE const Run& run(const Piece* unit, int index) { return unit[index].runs[0]; }

    static TW_DEVICE Header load_header(const Piece* unit, unsigned lane, int couples) {
        const int first = static_cast<int>(lane % kScaleLanes / kUnitRows) * kLaneGroups;
        Header header;
#pragma unroll
        for (int j = 0; j < kLaneGroups; ++j)
            header.scales[j] = first < couples - j ? unit[first + j].scales[lane % kUnitRows] : 0;
        return header;
    }

    static TW_DEVICE Line line(const Header& header, int j, WeightFactors factors) {
        const Line own = Reader::line(header.scales[j]);
        return {own.step * factors.slope, Reader::kHasMinimums ? own.minimum * factors.weight : 0};
    }

    static TW_DEVICE Line line_at(const Piece* unit, int row, int group) {
        return Reader::line(unit[group].scales[row]);
    }

    static TW_DEVICE Line line_of(const Block& block, int /*group*/) { return Reader::line(Reader::stored(block)); }

    static TW_DEVICE void pack_scales(Piece& piece, const Block& block, int lane) {
        if (lane < kUnitRows) piece.scales[lane] = Reader::stored(block);
    }
};

}  // namespace tw::gpu

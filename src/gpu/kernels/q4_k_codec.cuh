// Q4_K on a GPU: how 16 rows of 256 weights are packed into a unit of the same 2304 bytes, and decoded in registers.
//
//     | slice 0 | slice 1 | slice 2 | slice 3 | d, dmin | scales and minimums |
//        512       512       512       512        64          128 + 64
//
// A slice holds each lane's A fragments for 64 of depth in one load, so the same unit feeds mma.sync and wgmma.
//
// A quant is stored as the sign and magnitude of q - 7.5, spread over a word so that one move and one mask leave
// two of them as subnormal halves, in f16 and bf16 alike. One fused multiply-add then gives two weights:
//
//     weight = (q - 7.5) * step + middle        step = d * scale,  middle = 7.5 * step - dmin * min
//
// `middle` is small and is worked out in f32. Without the centring, two large terms would cancel after rounding, and
// bf16 would be too coarse.
#pragma once

#include "base/half.hpp"
#include "formats/q4_k.hpp"
#include "gpu/arguments.hpp"
#include "gpu/kernels/fragments.cuh"
#include "layout/scale_distribution.hpp"

namespace tw::gpu {

class Q4KCodec {
    static constexpr int kWordPairs = 4;
    static constexpr int kSignBit = 15;
    static constexpr int kMagnitudeBit = 4;
    static constexpr uint32_t kPairMask = 0x80708070;
    static constexpr uint32_t kPairOfHalves = 0x00080008;  ///< The .5 of each magnitude.
    static constexpr float kCentre = 7.5F;
    static constexpr int kLargestQuant = 15;

    static constexpr int kSliceWords = kSliceFragments * kFragmentPairs / kWordPairs;

    /// 32 lanes share the work on the header: each takes four sub-blocks of one row, and the others read it by shuffle.
    static constexpr int kScaleLanes = 32;
    static constexpr int kLaneSubBlocks = BlockQ4K::kSubBlocks * kUnitRows / kScaleLanes;
    static constexpr int kFieldBits = 6;
    static constexpr int kFieldsBits = kLaneSubBlocks * kFieldBits;

public:
    /// The GGUF bytes of one row and one k-step.
    using Block = BlockQ4K;

    struct alignas(kSliceWords * sizeof(uint32_t)) Slice {
        uint32_t words[kSliceWords];
    };

    struct Unit {
        Slice slices[kStepSlices][kOwners];
        uint32_t halves[kUnitRows];  ///< d and dmin.
        uint32_t low[kScaleLanes];   ///< Four scales, then the low byte of four minimums.
        uint16_t high[kScaleLanes];  ///< The rest of the minimums.
    };
    static_assert(sizeof(Unit) == kUnitRows * sizeof(Block));

    struct Header {
        uint32_t halves;
        uint32_t low;
        uint32_t high;
    };

    /// The step and the middle of this lane's sub-blocks, each as a pair of operands.
    struct Scales {
        uint32_t lines[kLaneSubBlocks];
    };

    static TW_DEVICE Header load_header(const Unit& unit, int lane) {
        return {unit.halves[lane % kUnitRows], unit.low[lane % kScaleLanes], unit.high[lane % kScaleLanes]};
    }

    static TW_DEVICE Slice load_slice(const Unit& unit, int slice, int lane) {
        return unit.slices[slice][lane % kOwners];
    }

    template <tw_type Type>
    static TW_DEVICE Scales scales(const Header& header, WeightFactors factors) {
        constexpr float kQuant = Type == TW_TYPE_F16 ? kF16Quant : kBf16Quant;
        Scales result;
#pragma unroll
        for (int j = 0; j < kLaneSubBlocks; ++j) {
            const Line line = sub_block_line(header, j, factors);
            result.lines[j] = round_pair<Type>(line.step, fmaf(line.step, kCentre * kQuant, -line.minimum));
        }
        return result;
    }

    /// The A fragments of couple `index` of a unit, from the slice that holds it. The whole warp must call it.
    template <tw_type Type>
    static TW_DEVICE void decode(Couple& a, const Slice& slice, int index, const Scales& scales, int lane) {
        static_assert(kCoupleDepth == Block::kSubBlockWeights);
        uint32_t lines[kHeldRows];
#pragma unroll
        for (int held = 0; held < kHeldRows; ++held) {
            lines[held] = read_lane(scales.lines[index % kLaneSubBlocks], scale_lane(lane, held, index));
        }
#pragma unroll
        for (int pair = 0; pair < 2 * kFragmentPairs; ++pair) {
            const uint32_t centred = centred_pair(slice, index % kSliceCouples * 2 * kFragmentPairs + pair);
            const int in_fragment = pair % kFragmentPairs;
            a[pair / kFragmentPairs][in_fragment] = apply_line<Type>(centred, lines[held_row(2 * in_fragment)]);
        }
    }

    /// The exact weights that pair `pair` of a slice's fragments stands for. The whole warp must call it.
    static TW_DEVICE void decode_exactly(float (&weights)[2], const Slice& slice, int index, int pair,
                                         const Header& header, int lane) {
        const int j = (index * kSliceFragments + pair / kFragmentPairs) / 2;
        const Line own = sub_block_line(header, j % kLaneSubBlocks, {});
        const int source = scale_lane(lane, held_row(pair % kFragmentPairs * 2), j);
        const float step = float_from_bits(read_lane(float_bits(own.step), source));
        const float minimum = float_from_bits(read_lane(float_bits(own.minimum), source));
        const uint32_t centred = centred_pair(slice, pair);
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            const float quant = fmaf(widen<TW_TYPE_F16>(centred >> 16 * half), 1 / kF16Quant, kCentre);
            weights[half] = fmaf(quant, step, -minimum);
        }
    }

    /// A lane's part of packing the unit of `rows`.
    static TW_DEVICE void pack(Unit& unit, const Block (&rows)[kUnitRows], int lane) {
        if (lane < kOwners) {
#pragma unroll 1
            for (int slice = 0; slice < kStepSlices; ++slice) unit.slices[slice][lane] = pack_slice(rows, slice, lane);
        }
        if (lane >= kScaleLanes) return;
        const Block& block = rows[Atom::strip_row(lane % kUnitRows)];
        uint64_t fields = 0;
#pragma unroll
        for (int j = 0; j < kLaneSubBlocks; ++j) {
            const auto [scale, min] = unpack_scale_min(block.scales, lane / kUnitRows * kLaneSubBlocks + j);
            fields |= (scale | uint64_t(min) << kFieldsBits) << j * kFieldBits;
        }
        // A finite d that multiplies nothing is dropped: it has no part in size(), so the slope could overflow it.
        const bool is_unused = largest_fields(block).scale == 0 && (half_at(block.d) & kHalfInfinity) != kHalfInfinity;
        if (lane < kUnitRows) unit.halves[lane] = (is_unused ? 0 : half_at(block.d)) | half_at(block.dmin) << 16;
        unit.low[lane] = static_cast<uint32_t>(fields);
        unit.high[lane] = static_cast<uint16_t>(fields >> 32);
    }

    /// A bound on a block's steps such that its weights are within about 16 times as much.
    static TW_DEVICE float size(const Block& block) {
        const auto [scale, min] = largest_fields(block);
        return fmaxf(fabsf(widen<TW_TYPE_F16>(half_at(block.d))) * scale,
                     fabsf(widen<TW_TYPE_F16>(half_at(block.dmin))) * min / (kLargestQuant + 1));
    }

private:
    /// The scales multiply A, so they follow its rows.
    static constexpr ScaleDistribution kDistribution{
        .output = Atom::kA.row, .lanes = kLanes, .block_outputs = kUnitRows};
    static constexpr int kHeldRows = kDistribution.held_columns();

    struct Line {
        float step;
        float minimum;
    };

    static TW_DEVICE int held_row(int element) {
        constexpr ScaleDistribution distribution = kDistribution;
        return distribution.slot_for(0, element, 0);
    }

    /// The lane whose header has sub-block j of a row that `lane` holds.
    static TW_DEVICE int scale_lane(int lane, int held, int j) {
        constexpr ScaleDistribution distribution = kDistribution;
        return distribution.slot_column(lane, held) + j / kLaneSubBlocks * kUnitRows;
    }

    static TW_DEVICE uint32_t half_at(const uint8_t (&bytes)[2]) { return bytes[0] | bytes[1] << 8; }

    /// Field j as a float: in place, it becomes the integer part of a number whose exponent suits its position.
    static TW_DEVICE float field(uint32_t fields, int j) {
        const int from = j * kFieldBits;
        const int at = from + kFieldBits <= kFloatMantissaBits ? from : 0;
        const uint32_t base = (kFloatBias + kFloatMantissaBits - at) << kFloatMantissaBits;
        const uint32_t bits = mask_and_set(fields >> (from - at), ((1U << kFieldBits) - 1) << at, base);
        return float_from_bits(bits) - float_from_bits(base);
    }

    static TW_DEVICE ScaleMin largest_fields(const Block& block) {
        ScaleMin largest{0, 0};
#pragma unroll
        for (int j = 0; j < Block::kSubBlocks; ++j) {
            const auto [scale, min] = unpack_scale_min(block.scales, j);
            largest = {greater(largest.scale, scale), greater(largest.min, min)};
        }
        return largest;
    }

    /// Every product is exact in f32.
    static TW_DEVICE Line sub_block_line(const Header& header, int j, WeightFactors factors) {
        const auto minimums = static_cast<uint32_t>((uint64_t{header.high} << 32 | header.low) >> kFieldsBits);
        return {widen<TW_TYPE_F16>(header.halves) * factors.slope * field(header.low, j),
                widen<TW_TYPE_F16>(header.halves >> 16) * factors.weight * field(minimums, j)};
    }

    /// A word's pairs come to the mask by a rotation or none, and then by a shift or none. The shift can run as a
    /// multiplication, which relieves the integer unit.
    static TW_DEVICE constexpr int rotation(int pair) { return pair % kWordPairs / 2 * 8; }
    static TW_DEVICE constexpr int shift(int pair) { return pair % 2 * 4; }

    static TW_DEVICE uint32_t centred_pair(const Slice& slice, int pair) {
        const uint32_t word = rotate_right(slice.words[pair / kWordPairs], rotation(pair)) << shift(pair);
        return mask_and_set(word, kPairMask, kPairOfHalves);
    }

    static TW_DEVICE Slice pack_slice(const Block (&rows)[kUnitRows], int index, int lane) {
        constexpr FragmentMap a = Atom::kA;
        Slice slice{};
#pragma unroll
        for (int value = 0; value < kSliceFragments * a.elements; ++value) {
            const int element = value % a.elements;
            const unsigned depth = index * kSliceDepth + value / a.elements * Atom::kDepth + a.column(lane, element);
            const int quant = rows[Atom::strip_row(a.row(lane, element))].quant(depth % kStepDepth);
            const uint32_t code = quant > kLargestQuant / 2
                                      ? (quant - kLargestQuant / 2 - 1) << kMagnitudeBit
                                      : (kLargestQuant / 2 - quant) << kMagnitudeBit | 1 << kSignBit;
            const int pair = value / 2;
            slice.words[pair / kWordPairs] |= rotate_right(code << value % 2 * 16 >> shift(pair), 32 - rotation(pair));
        }
        return slice;
    }
};

}  // namespace tw::gpu

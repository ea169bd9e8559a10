// Which quantisation scales each thread of a block loads, so that it holds the scale of every output it accumulates.
//
// The scales change along one dimension of C, here called "outputs": its columns when the weights are B, its rows when
// they are A. The block's outputs are dealt to its warps one instruction at a time:
//
//   | warp 0 | warp 1 | warp 2 | warp 3 | warp 0 | warp 1 | warp 2 | warp 3 |
//   |<------------- step 0 ------------>|<------------- step 1 ------------>|
//
// Q4_K as the A operand of mma.sync, on four warps that cover 128 rows of W and one super-block:
//
//   constexpr ScaleDistribution scales{.output = fragment_map(kMmaM16N8K16, Operand::kC).row, .lanes = 32,
//                                      .warps_along = 4, .block_outputs = 128, .depth_groups = 8};
#pragma once

#include <cstdint>

#include "base/portability.hpp"
#include "layout/fragment_map.hpp"

namespace tw {

enum class ScaleRegime {
    kFine,    ///< One instruction's outputs have several scales.
    kMedium,  ///< A warp, or a few neighbouring ones, share a scale.
    kCoarse,  ///< All warps share a scale for several steps.
};

/// The bits of `value` under `mask`, packed together.
TW_HOST_DEVICE constexpr int extract_bits(int value, int mask) {
    int packed = 0;
    for (int bit = kMaxSideBits - 1; bit >= 0; --bit) {
        if ((mask >> bit & 1) != 0) packed = packed << 1 | (value >> bit & 1);
    }
    return packed;
}

/// The inverse of extract_bits().
TW_HOST_DEVICE constexpr int deposit_bits(int packed, int mask) {
    int value = 0;
    for (int bit = 0; bit < kMaxSideBits; ++bit) {
        value |= (packed & mask >> bit & 1) << bit;
        packed >>= mask >> bit & 1;
    }
    return value;
}

/// Composable Kernel's assumption, true of AMD's units: a lane accumulates column lane mod `columns` only.
TW_HOST_DEVICE constexpr FragmentCoordinate lane_per_column(int columns) {
    FragmentCoordinate column{{}, {}, columns};
    for (int bit = 0; bit < kMaxSideBits; ++bit) column.of_lane.add(bit, bit);
    return column;
}

/// The scales form a table of depth_groups rows by scale_columns(). A thread holds every row of held_columns() of them.
struct ScaleDistribution {
    FragmentCoordinate output;  ///< C's row or column, whichever the scales follow.
    int lanes = 32;             ///< Threads that run one instruction: a warp, a wave or a warpgroup.
    int warps_across = 1;       ///< Along C's other dimension. These hold copies.
    int warps_along = 1;        ///< Along the outputs; the faster digit of a warp's number.
    int block_outputs = 1;
    int group_outputs = 1;  ///< Outputs that share a scale.
    int depth_groups = 1;   ///< The block's depth over a scale's depth.

    [[nodiscard]] TW_HOST_DEVICE constexpr int threads() const { return warps_across * warps_along * lanes; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int step_outputs() const { return warps_along * output.extent; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int steps() const { return block_outputs / step_outputs(); }
    [[nodiscard]] TW_HOST_DEVICE constexpr int scale_columns() const { return block_outputs / group_outputs; }

    [[nodiscard]] TW_HOST_DEVICE constexpr ScaleRegime regime() const {
        if (group_outputs < output.extent) return ScaleRegime::kFine;
        return group_outputs <= step_outputs() ? ScaleRegime::kMedium : ScaleRegime::kCoarse;
    }

    /// Different scales that a lane's elements of one instruction need: 1 on AMD's columns, 2 on NVIDIA's rows.
    [[nodiscard]] TW_HOST_DEVICE constexpr int columns_per_step() const {
        return extract_bits(output.extent - 1, element_mask()) + 1;
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr int held_columns() const {
        return steps() / steps_per_column() * columns_per_step();
    }
    [[nodiscard]] TW_HOST_DEVICE constexpr int slots() const { return held_columns() * depth_groups; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int threads_per_scale() const {
        return static_cast<int>(int64_t{threads()} * held_columns() / scale_columns());
    }

    /// The output, within the block, that an element of a thread's C accumulates at a step.
    [[nodiscard]] TW_HOST_DEVICE constexpr int output_index(int thread, int step, int element) const {
        return first_output(thread, step) + output.of_element(element);
    }

    /// The scale that a thread loads into a slot.
    [[nodiscard]] TW_HOST_DEVICE constexpr int slot_row(int slot) const { return slot % depth_groups; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int slot_column(int thread, int slot) const {
        const int held = slot / depth_groups;
        const int step = held / columns_per_step() * steps_per_column();
        return (first_output(thread, step) + deposit_bits(held % columns_per_step(), element_mask())) / group_outputs;
    }

    /// The slot to multiply by. It is the same for every thread, so it can index registers.
    [[nodiscard]] TW_HOST_DEVICE constexpr int slot_for(int step, int element, int depth_group) const {
        const int within_step = extract_bits(output.of_element(element), element_mask());
        return (step / steps_per_column() * columns_per_step() + within_step) * depth_groups + depth_group;
    }

private:
    [[nodiscard]] TW_HOST_DEVICE constexpr int steps_per_column() const {
        return regime() == ScaleRegime::kCoarse ? group_outputs / step_outputs() : 1;
    }

    /// The bits of an output that the element index sets and that change its scale. A fine group is a power of two.
    [[nodiscard]] TW_HOST_DEVICE constexpr int element_mask() const {
        return regime() == ScaleRegime::kFine ? output.of_element(~0) & -group_outputs : 0;
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr int first_output(int thread, int step) const {
        // Unsigned, so that a power of two divides by a plain shift.
        const int warp = static_cast<int>(static_cast<unsigned>(thread) / lanes % warps_along);
        const int lane = static_cast<int>(static_cast<unsigned>(thread) % lanes);
        return (step * warps_along + warp) * output.extent + output.of_lane(lane) % output.extent;
    }
};

}  // namespace tw

// The weight formats that a GPU runs, as plain data. A new one adds a row here and a reader in codecs/readers.cuh.
#pragma once

#include <cstdint>

#include "tilewright/format.h"

namespace tw::gpu {

/// The formats of a group share kernels, which branch to a format's codec. Most of a kernel is not decoding, so this
/// keeps the module small and quick to build.
enum class Group {
    kQ4K,          ///< Alone, because it is most of a model and has the least time for each weight.
    kSuperBlocks,  ///< Blocks of 256 weights.
    kBlocks,       ///< Blocks of 32.
    kFloats,
};

struct GpuFormat {
    int32_t id;
    Group group;
    int level_bits;      ///< The width of the integers that a step multiplies. 0 for floats.
    double decode_cost;  ///< The time to decode and multiply a unit, over Q4_K's.
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): device code cannot index a std::array.
inline constexpr GpuFormat kFormats[] = {
    {TW_FORMAT_Q4_K, Group::kQ4K, 4, 1},
    {TW_FORMAT_Q6_K, Group::kSuperBlocks, 6, 1.35},
    {TW_FORMAT_Q5_K, Group::kSuperBlocks, 5, 1.25},
    {TW_FORMAT_IQ4_XS, Group::kSuperBlocks, 8, 1.35},
    {TW_FORMAT_Q3_K, Group::kSuperBlocks, 3, 1.4},
    {TW_FORMAT_Q2_K, Group::kSuperBlocks, 2, 1.25},
    {TW_FORMAT_Q4_0, Group::kBlocks, 4, 1.05},
    {TW_FORMAT_Q8_0, Group::kBlocks, 8, 1.1},
    {TW_FORMAT_IQ4_NL, Group::kBlocks, 8, 1.35},
    {TW_FORMAT_MXFP4, Group::kBlocks, 8, 1.35},
    {TW_FORMAT_Q5_0, Group::kBlocks, 5, 1.3},
    {TW_FORMAT_Q4_1, Group::kBlocks, 4, 1.05},
    {TW_FORMAT_Q5_1, Group::kBlocks, 5, 1.3},
    {TW_FORMAT_F16, Group::kFloats, 0, 1.5},
    {TW_FORMAT_BF16, Group::kFloats, 0, 1.5},
    {TW_FORMAT_F32, Group::kFloats, 0, 3},
};

/// Whether a row may end within a k-step.
constexpr bool has_tails(Group group) {
    return group == Group::kBlocks || group == Group::kFloats;
}

/// Throws TW_ERR_UNSUPPORTED if there is no such row.
const GpuFormat& gpu_format(int32_t id);

}  // namespace tw::gpu

// What the host passes to kernels.
#pragma once

#include <cstddef>
#include <cstdint>

#include "schedule/schedule.hpp"
#include "tilewright/base.h"

namespace tw::gpu {

/// One quant as a codec's mask leaves it: a subnormal of either operand type.
inline constexpr float kF16Quant = 0x1p-20F;
inline constexpr float kBf16Quant = 0x1p-129F;

/// Powers of two that carry a weight into the range of a 16-bit operand; scaling.hpp chooses them.
struct WeightFactors {
    float weight = 1;  ///< An operand is the weight times this.
    float slope = 1;   ///< `weight` over the size of one quant as it leaves the mask.
};

/// The sizes of a matrix's smallest and largest blocks, as the bits of floats, which order as integers do.
struct BlockSizes {
    uint32_t smallest = UINT32_MAX;  ///< Of those that are not all zeros.
    uint32_t largest = 0;
    uint32_t has_zero = 0;
};

struct Activations {
    const void* data = nullptr;
    int64_t stride = 0;  ///< In elements.
    tw_type type = TW_TYPE_F32;
    float factor = 1;  ///< Applied when f32 is rounded to an operand.
};

struct Results {
    void* data = nullptr;
    int64_t stride = 0;  ///< In elements.
    tw_type type = TW_TYPE_F32;
    float factor = 1;                      ///< Undoes the factors of the weights and of X.
    const float* token_factors = nullptr;  ///< Likewise for each token, if X was scaled row by row.
    float* partials = nullptr;             ///< Dense f32 tiles, one for each of the schedule's slots.
};

/// How a block's copies run ahead, within its launch and across the gap to the next.
struct Pipeline {
    static constexpr int32_t kUntimed = -1;  ///< The next kernel may start at once.

    int32_t weight_stages = 0;
    int32_t x_stages = 0;

    /// The next kernel may start once no more than this many stages of weights are still to be asked for. Its own first
    /// copies then keep memory busy while this kernel drains. Any sooner, they would only hold this kernel's up.
    int32_t lead_stages = kUntimed;

    /// Between those first copies. In one burst they would delay the running kernel's loads of X.
    int32_t pause_nanoseconds = 0;
};

struct Product {
    Schedule schedule;
    const std::byte* weights = nullptr;
    WeightFactors factors;
    Activations x;
    Results y;
    Pipeline pipeline;
};

/// Rows of GGUF blocks to packed units. Either output may be null.
struct Packing {
    const std::byte* blocks = nullptr;
    int64_t rows = 0;
    int64_t steps = 0;
    std::byte* units = nullptr;
    BlockSizes* sizes = nullptr;
};

/// X to dense, aligned rows of 16-bit operands.
struct Staging {
    Activations x;
    int64_t m = 0;
    int64_t k = 0;
    void* operands = nullptr;
    tw_type operand_type = TW_TYPE_BF16;
    float* token_factors = nullptr;
};

enum class FixUp : int32_t {
    kSumSlots,  ///< Reduction::kOrdered.
    kClear,     ///< Before Reduction::kAtomic adds into an f32 Y.
    kConvert,   ///< After Reduction::kAtomic has added into one f32 buffer for each tile.
};

/// Threads in a block of the kernels that run before and after a product. They are small, to fit beside its blocks.
inline constexpr int kHelperThreads = 128;
inline constexpr int kStagingThreadElements = 8;
inline constexpr int kFixUpThreadElements = 4;

/// The shape of the kernels that measure the card's limits.
inline constexpr int kLimitThreads = 256;
inline constexpr int kReadBlocksPerUnit = 2;
inline constexpr int kLimitRoundSums = 128;

}  // namespace tw::gpu

// What the host passes to kernels.
#pragma once

#include <cstddef>
#include <cstdint>

#include "schedule/schedule.hpp"
#include "tilewright/base.h"

namespace tw::gpu {

/// The smallest subnormals of the operand types, in which codecs count their levels.
inline constexpr float kF16Lowest = 0x1p-24F;
inline constexpr float kBf16Lowest = 0x1p-133F;

/// Powers of two that carry a weight into the range of a 16-bit operand; scaling.hpp chooses them.
struct WeightFactors {
    float weight = 1;  ///< An operand is the weight times this.
    float slope = 1;   ///< `weight` over the size of one level, read as an operand.
};

/// What measuring finds in a matrix, as the bits of floats, which order as integers do.
struct MatrixMeasures {
    uint32_t span = 0;     ///< The greatest of any block's steps times its number of levels, minimums and weights.
    uint32_t largest = 0;  ///< Weight.
    uint32_t smallest_block = UINT32_MAX;  ///< The least of the blocks' largest weights, but for zeros.

    /// The square of the relative error of the worst strip, once its weights are operands of each type.
    uint32_t f16_error = 0;
    uint32_t bf16_error = 0;
};

/// Strips that follow each other. A strip's last unit is cut short where the rows end.
struct PackedMatrix {
    const std::byte* bytes = nullptr;
    int64_t strip_bytes = 0;
    int32_t format = 0;
    int32_t unit_bytes = 0;
    int32_t couples = 0;  ///< Its depth, in units of kCoupleDepth.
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
    const float* token_factors = nullptr;  ///< If X was scaled row by row, the square root of what undoes that.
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
    PackedMatrix weights;
    WeightFactors factors;
    Activations x;
    Results y;
    Pipeline pipeline;
};

/// Rows of GGUF blocks.
struct BlockRows {
    const std::byte* bytes = nullptr;
    int64_t stride = 0;     ///< In bytes.
    int64_t row_bytes = 0;  ///< Those of each row that belong to the matrix.
    int64_t rows = 0;
    int32_t format = 0;
};

/// X to dense, aligned rows of 16-bit operands, filled up with zeros to whole slices.
struct Staging {
    Activations x;
    int64_t m = 0;
    int64_t k = 0;
    int64_t width = 0;  ///< Of a row of operands.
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

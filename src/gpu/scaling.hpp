// How weights and activations of any magnitude keep their precision as 16-bit operands, at no cost in the inner loop.
//
// A matrix is measured when it is loaded. Nearly every one can meet X as it is: an f16 X in f16, and any other in bf16,
// which has the range of f32. The rest get the first of these that keeps the promises of accuracy and range:
//
//   bf16 for an f16 X            if the blocks are too far apart for f16
//   bf16, each token scaled      if weights are so large that the tiniest activations count
//   f16, each token scaled       if bf16 is too coarse for the weights, or the card lacks it
//   the exact kernel
//
// Every factor is a power of two, and is undone when Y is stored.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/half.hpp"
#include "gpu/arguments.hpp"
#include "gpu/card.hpp"
#include "gpu/formats.hpp"

namespace tw::gpu {

/// What X becomes for the tensor cores.
struct Rounding {
    tw_type operand = TW_TYPE_BF16;
    bool scales_tokens = false;

    bool operator==(const Rounding&) const = default;
};

/// For an f32 X on its way to bf16 unscaled, so that FLT_MAX does not round to infinity.
inline constexpr float kFloatXFactor = 0.5F;

class Scaling {
public:
    Scaling() = default;

    Scaling(int32_t format, const MatrixMeasures& measures)
        : format_(format), level_bits_(gpu_format(format).level_bits), measures_(measures) {
        if (measures.span == 0) return;
        top_ = std::min(std::ilogb(float_from_bits(measures.span)), kFloatBias) + 1;
        bottom_ = measures.largest == 0 ? top_ : std::ilogb(float_from_bits(measures.smallest_block));
    }

    /// One that serves two matrices of the same format.
    static Scaling of_both(const Scaling& first, const Scaling& second) {
        const MatrixMeasures& a = first.measures_;
        const MatrixMeasures& b = second.measures_;
        return {first.format_,
                {std::max(a.span, b.span), std::max(a.largest, b.largest), std::min(a.smallest_block, b.smallest_block),
                 std::max(a.f16_error, b.f16_error), std::max(a.bf16_error, b.bf16_error)}};
    }

    /// Empty if only the exact kernel will do.
    [[nodiscard]] std::optional<Rounding> rounding(const Card& card, tw_type x_type) const {
        if (top_ > kHighestTop) return std::nullopt;
        const bool has_f16 = fits_f16() && !card.flushes_subnormals;
        if (has_f16 && x_type == TW_TYPE_F16) return Rounding{TW_TYPE_F16};
        if (card.has_bfloat && fits_bf16(card)) {
            // The subnormals of f32 make normal products with weights above 1, and lose bits in bf16. Those of bf16 are
            // exact, but their sums lose bits if the weights were scaled far down.
            const bool needs_lift = card.flushes_subnormals ||
                                    (x_type == TW_TYPE_F32 && measures_.largest > float_bits(1)) ||
                                    exponent(TW_TYPE_BF16) > kMostBf16Exponent;
            return Rounding{TW_TYPE_BF16, x_type != TW_TYPE_F16 && needs_lift};
        }
        return has_f16 ? std::optional(Rounding{TW_TYPE_F16, true}) : std::nullopt;
    }

    [[nodiscard]] WeightFactors weights(tw_type operand) const {
        const float weight = std::ldexp(1.0F, -exponent(operand));
        return {weight, level_bits_ == 0 ? 1 : std::ldexp(weight, -span_exponent(operand) + level_bits_)};
    }

private:
    /// With X and Y each rounded to bf16 as well, the whole error stays below 0.006.
    static constexpr float kMostError = 0.005F;

    /// Past these, a factor or a sum could leave the range of f32.
    static constexpr int kHighestTop = 64;
    static constexpr int kLowestF16Top = -64;
    static constexpr int kMostBf16Exponent = 12;

    static bool is_fine(uint32_t squared_error) { return float_from_bits(squared_error) <= kMostError * kMostError; }

    [[nodiscard]] bool fits_f16() const {
        // There a block's largest weight is 256 times f16's finest.
        constexpr int kLowestBottom = -16;
        if (format_ == TW_FORMAT_F16) return true;
        return is_fine(measures_.f16_error) && bottom_ - exponent(TW_TYPE_F16) >= kLowestBottom &&
               top_ >= kLowestF16Top;
    }

    [[nodiscard]] bool fits_bf16(const Card& card) const {
        // A block's other weights are a few binades below its largest.
        constexpr int kLowestBottom = 1 - kFloatBias + 2;
        if (format_ == TW_FORMAT_BF16 && !card.flushes_subnormals) return true;
        return is_fine(measures_.bf16_error) && bottom_ - exponent(TW_TYPE_BF16) >= kLowestBottom;
    }

    /// Of a codec's whole span of levels, read as operands.
    static int span_exponent(tw_type operand) {
        constexpr int kLevelByte = 8;
        return std::ilogb(operand == TW_TYPE_F16 ? double{kF16Lowest} : double{kBf16Lowest}) + kLevelByte;
    }

    /// Weights are divided by two to this power: the least that keeps the largest slope finite. bf16 never enlarges
    /// them, which could overflow a sum.
    [[nodiscard]] int exponent(tw_type operand) const {
        constexpr int kF16Top = 15;
        if (level_bits_ == 0) return operand == TW_TYPE_F16 && format_ != TW_FORMAT_F16 ? top_ - kF16Top : 0;
        if (operand == TW_TYPE_F16) return top_ - span_exponent(operand) - kF16Top;
        return std::max(top_, level_bits_) - span_exponent(operand) - kFloatBias;
    }

    int32_t format_ = 0;
    int level_bits_ = 0;
    MatrixMeasures measures_;
    int top_ = 0;     ///< The span is below two to this power.
    int bottom_ = 0;  ///< The exponent of the smallest block.
};

}  // namespace tw::gpu

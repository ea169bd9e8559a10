// How weights and activations of any magnitude fit 16-bit operands, at no cost in the inner loop.
//
// bf16 has the range of f32, so it serves every matrix and every X. f16 spares an f16 X its conversion, and serves when
// one power of two brings all of the matrix's blocks into its range. Each factor is undone when Y is stored.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/half.hpp"
#include "gpu/arguments.hpp"

namespace tw::gpu {

class Scaling {
public:
    Scaling() = default;

    explicit Scaling(const BlockSizes& sizes) {
        if (sizes.largest == 0) return;
        largest_ = std::ilogb(float_from_bits(sizes.largest));
        smallest_ = std::ilogb(float_from_bits(sizes.smallest));
        // An activation whose products are finite stays finite when it grows as much as the smallest block.
        if (sizes.has_zero == 0) x_exponent_ = std::max(smallest_ - 1, x_exponent_);
    }

    [[nodiscard]] bool fits_f16() const { return largest_ - smallest_ <= kF16Spread; }

    [[nodiscard]] WeightFactors weights(tw_type operand) const {
        return {std::ldexp(1.0F, -exponent(operand)), std::ldexp(1.0F, -quant_exponent(operand) - exponent(operand))};
    }

    /// For an f32 X on its way to bf16. It halves, so that FLT_MAX does not round to infinity; under large weights it
    /// lifts, so that subnormals keep their precision.
    [[nodiscard]] float x_factor() const { return std::ldexp(1.0F, x_exponent_); }

private:
    static int quant_exponent(tw_type operand) {
        return std::ilogb(operand == TW_TYPE_F16 ? double{kF16Quant} : double{kBf16Quant});
    }

    /// With blocks this many binades apart, a step of the smallest is still 32 times f16's finest.
    static constexpr int kF16Spread = 13;

    /// The least that keeps the largest slope finite. bf16 never enlarges weights, which could overflow a sum.
    [[nodiscard]] int exponent(tw_type operand) const {
        constexpr int kF16Top = 15;
        if (operand == TW_TYPE_F16) return largest_ + 1 - quant_exponent(operand) - kF16Top;
        return std::max(largest_ + 1, 0) - quant_exponent(operand) - kFloatBias;
    }

    int largest_ = 0;
    int smallest_ = 0;
    int x_exponent_ = -1;
};

}  // namespace tw::gpu

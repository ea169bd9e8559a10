// The activations of a gate, for a CPU's vectors and a GPU's scalars alike. Neither has a maths library to call.
//
// `Lanes` has the types F32 and I32, and repeat(float), fma(a, b, c), round_product(a, b), to_float(I32), and
// reciprocal(x) for x >= 1.
#pragma once

#include "base/half.hpp"
#include "base/portability.hpp"
#include "tilewright/operations.h"

namespace tw {

template <class Lanes>
class Activation {
    using F32 = typename Lanes::F32;
    using I32 = typename Lanes::I32;

public:
    static TW_HOST_DEVICE TW_ALWAYS_INLINE F32 apply(tw_activation activation, F32 x) {
        // (1 + tanh(u)) / 2 is the sigmoid of 2u.
        constexpr float kGeluLinear = 1.5957691F;  // 2 * sqrt(2 / pi)
        constexpr float kGeluCubic = 0.044715F * kGeluLinear;
        if (activation == TW_ACTIVATION_GELU) return x * normal_distribution(x);
        return x * sigmoid(activation == TW_ACTIVATION_SILU ? x : x * (kGeluLinear + kGeluCubic * x * x));
    }

private:
    template <class... Floats>
    static TW_HOST_DEVICE TW_ALWAYS_INLINE F32 polynomial(F32 x, float highest, Floats... lower) {
        F32 value = Lanes::repeat(highest);
        ((value = Lanes::fma(value, x, Lanes::repeat(lower))), ...);
        return value;
    }

    /// exp(-x) for x >= 0, to a few units in the last place; 0 where that would be subnormal.
    static TW_HOST_DEVICE TW_ALWAYS_INLINE F32 decay(F32 x) {
        constexpr float kLargest = 87;
        constexpr float kLog2OfE = 1.442695F;
        // ln 2 in two parts, of which the first has so few bits that its multiples are exact.
        constexpr float kLn2High = 0.693359375F;
        constexpr float kLn2Low = -2.1219444e-4F;
        const F32 bounded = x < kLargest ? x : Lanes::repeat(kLargest);
        const I32 halvings = Lanes::round_product(bounded, Lanes::repeat(kLog2OfE));
        const F32 whole = Lanes::to_float(halvings);
        const F32 rest =
            Lanes::fma(whole, Lanes::repeat(kLn2Low), Lanes::fma(whole, Lanes::repeat(kLn2High), -bounded));
        const F32 taylor = polynomial(rest, 1 / 720.0F, 1 / 120.0F, 1 / 24.0F, 1 / 6.0F, 0.5F, 1.0F, 1.0F);
        const F32 power = __builtin_bit_cast(F32, (kFloatBias - halvings) << kFloatMantissaBits);
        return x < kLargest ? taylor * power : F32{};
    }

    static TW_HOST_DEVICE TW_ALWAYS_INLINE F32 sigmoid(F32 x) {
        const F32 small = decay(x < 0 ? -x : x);
        return (x < 0 ? small : Lanes::repeat(1.0F)) * Lanes::reciprocal(1 + small);
    }

    /// By formula 7.1.26 of Abramowitz and Stegun for the error function, which is within 1.5e-7.
    static TW_HOST_DEVICE TW_ALWAYS_INLINE F32 normal_distribution(F32 x) {
        constexpr float kRootOfHalf = 0.70710678F;
        constexpr float kP = 0.3275911F;
        const F32 u = (x < 0 ? -x : x) * kRootOfHalf;
        const F32 series = polynomial(Lanes::reciprocal(1 + kP * u), 1.061405429F, -1.453152027F, 1.421413741F,
                                      -0.284496736F, 0.254829592F, 0.0F);
        const F32 tail = 0.5F * series * decay(u * u);
        return x < 0 ? tail : 1 - tail;
    }
};

}  // namespace tw

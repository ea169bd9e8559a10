// From f32 sums to Y: adds partial sums and biases, applies a gate, adds the old Y, and narrows to Y's type.
#pragma once

#include "cpu/kernels/vector.hpp"

namespace tw::cpu {

template <class Isa>
class Epilogue {
    using V = Simd<Isa>;
    using F32 = typename Isa::F32;
    using I32 = typename Isa::I32;

public:
    static void finish(const Ending& ending, int64_t tokens, int64_t columns, OutputRows out) {
        for (int64_t token = 0; token < tokens; ++token) {
            const int64_t row = ending.rows != nullptr ? ending.rows[token] : token;
            for (int64_t column = 0; column < columns; column += Isa::kLanes) {
                const int64_t count = lesser<int64_t>(Isa::kLanes, columns - column);
                std::byte* to = out.at(row, column).data;
                F32 value = total(ending.sums, token, column, count);
                if (ending.gate)
                    value = value * open_share(*ending.gate, value) * total(ending.up, token, column, count);
                if (ending.adds_to_y) value += load(to, out.type, count);
                V::store_floats(to, out.type, reinterpret_cast<const float*>(&value), count);
            }
        }
    }

private:
    static TW_ALWAYS_INLINE F32 load(const void* from, tw_type type, int64_t count) {
        if (count == Isa::kLanes) return V::load_as_floats(static_cast<const std::byte*>(from), type);
        std::byte padded[sizeof(F32)] = {};
        std::memcpy(padded, from, count * type_bytes(type));
        return V::load_as_floats(padded, type);
    }

    static TW_ALWAYS_INLINE F32 total(const FloatSums& sums, int64_t token, int64_t column, int64_t count) {
        const float* first = sums.data + token * sums.stride + column;
        F32 value = load(first, TW_TYPE_F32, count);
        for (int32_t term = 1; term < sums.terms; ++term)
            value += load(first + term * sums.term_stride, TW_TYPE_F32, count);
        return sums.bias != nullptr ? value + load(sums.bias + column, TW_TYPE_F32, count) : value;
    }

    template <size_t Count>
    static TW_ALWAYS_INLINE F32 polynomial(F32 x, const std::array<float, Count>& highest_first) {
        F32 value = V::repeat(highest_first[0]);
        TW_UNROLL for (size_t i = 1; i < Count; ++i) value = Isa::fma(value, x, V::repeat(highest_first[i]));
        return value;
    }

    /// exp(-x) for x >= 0, to a few units in the last place; 0 where that would be subnormal.
    static TW_ALWAYS_INLINE F32 decay(F32 x) {
        constexpr float kLargest = 87;
        constexpr float kLog2OfE = 1.442695F;
        // ln 2 in two parts, of which the first has so few bits that its multiples are exact.
        constexpr float kLn2High = 0.693359375F;
        constexpr float kLn2Low = -2.1219444e-4F;
        constexpr std::array kTaylor{1 / 720.0F, 1 / 120.0F, 1 / 24.0F, 1 / 6.0F, 0.5F, 1.0F, 1.0F};
        const F32 bounded = x < kLargest ? x : V::repeat(kLargest);
        const I32 halvings = V::round_product(bounded, V::repeat(kLog2OfE));
        const F32 whole = __builtin_convertvector(halvings, F32);
        const F32 rest = Isa::fma(whole, V::repeat(kLn2Low), Isa::fma(whole, V::repeat(kLn2High), -bounded));
        const auto power = (F32)((kFloatBias - halvings) << kFloatMantissaBits);
        return x < kLargest ? polynomial(rest, kTaylor) * power : F32{};
    }

    static TW_ALWAYS_INLINE F32 sigmoid(F32 x) {
        const F32 small = decay(x < 0 ? -x : x);
        return (x < 0 ? small : V::repeat(1.0F)) / (1 + small);
    }

    /// By formula 7.1.26 of Abramowitz and Stegun for the error function, which is within 1.5e-7.
    static TW_ALWAYS_INLINE F32 normal_distribution(F32 x) {
        constexpr float kRootOfHalf = 0.70710678F;
        constexpr float kP = 0.3275911F;
        constexpr std::array kA{1.061405429F, -1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F, 0.0F};
        const F32 u = (x < 0 ? -x : x) * kRootOfHalf;
        const F32 tail = 0.5F * polynomial(1 / (1 + kP * u), kA) * decay(u * u);
        return x < 0 ? tail : 1 - tail;
    }

    /// Each activation is x times this.
    static TW_ALWAYS_INLINE F32 open_share(tw_activation activation, F32 x) {
        if (activation == TW_ACTIVATION_GELU) return normal_distribution(x);
        return sigmoid(activation == TW_ACTIVATION_SILU ? x : x * (kGeluLinear + kGeluCubic * x * x));
    }
};

}  // namespace tw::cpu

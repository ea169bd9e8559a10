// From f32 sums to Y: adds partial sums and biases, applies a gate, adds the old Y, and narrows to Y's type.
#pragma once

#include "base/activation.hpp"
#include "cpu/kernels/vector.hpp"

namespace tw::cpu {

template <class Isa>
class Epilogue {
    using V = Simd<Isa>;
    using F32 = typename Isa::F32;

public:
    static void finish(const Ending& ending, int64_t tokens, int64_t columns, OutputRows out) {
        for (int64_t token = 0; token < tokens; ++token) {
            const int64_t row = ending.rows != nullptr ? ending.rows[token] : token;
            for (int64_t column = 0; column < columns; column += Isa::kLanes) {
                const int64_t count = lesser<int64_t>(Isa::kLanes, columns - column);
                std::byte* to = out.at(row, column).data;
                F32 value = total(ending.sums, token, column, count);
                if (ending.gate)
                    value = Activation<Lanes>::apply(*ending.gate, value) * total(ending.up, token, column, count);
                if (ending.adds_to_y) value += load(to, out.type, count);
                V::store_floats(to, out.type, reinterpret_cast<const float*>(&value), count);
            }
        }
    }

private:
    struct Lanes : V {
        static TW_ALWAYS_INLINE F32 fma(F32 a, F32 b, F32 c) { return Isa::fma(a, b, c); }
        static TW_ALWAYS_INLINE F32 reciprocal(F32 x) { return 1 / x; }
        static TW_ALWAYS_INLINE F32 to_float(typename Isa::I32 value) { return __builtin_convertvector(value, F32); }
    };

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
};

}  // namespace tw::cpu

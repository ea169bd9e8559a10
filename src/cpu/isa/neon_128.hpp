// The vector layer that every AArch64 CPU has, which dotprod and i8mm build on. Its dot products are signed by signed,
// so a weight's byte must be at most 127.
#pragma once

#include <arm_neon.h>

#include "cpu/kernels/vector.hpp"

namespace tw::cpu {

/// `Layer` is the deriving type, so that each instruction set gets a copy of its own.
template <class Layer>
struct NeonVectors : Vectors<4> {  // NOLINT(bugprone-crtp-constructor-accessibility): never instantiated
    static constexpr int kPanelVectors = 2;
    static constexpr int kRoundedTokens = 4;
    static constexpr bool kDotIsSigned = true;
    static constexpr int kExactTokens = 8;
    static constexpr U32 kZero{};

    template <class V>
    static TW_ALWAYS_INLINE V opaque(V value) {
        asm("" : "+w"(value));
        return value;
    }

    /// A load of its own for each use. The load units are idle, whereas on most cores clearing, copying or filling a
    /// register takes a multiplier's turn.
    template <class V>
    static TW_ALWAYS_INLINE V reload(const V& from) {
        V value;
        asm volatile("ldr %q0, %1" : "=w"(value) : "m"(from));
        return value;
    }

    static TW_ALWAYS_INLINE F32 fma(F32 a, F32 b, F32 c) { return vfmaq_f32(c, a, b); }

    static TW_ALWAYS_INLINE U32 add_pair_products(U32 sum, U32 a, U32 b) {
        const I32 low = vmlal_s16((I32)sum, vmovn_s32((I32)a), vmovn_s32((I32)b));
        return (U32)vmlal_s16(low, vshrn_n_s32((I32)a, 16), vshrn_n_s32((I32)b, 16));
    }

    static TW_ALWAYS_INLINE U32 look_up(U32 table, U32 indices) {
        return (U32)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)indices);
    }

    static TW_ALWAYS_INLINE F32 widen_halves(U32 halves) { return vcvt_f32_f16((float16x4_t)vmovn_u32(halves)); }
    static TW_ALWAYS_INLINE U32 narrow_to_halves(F32 values) { return vmovl_u16((uint16x4_t)vcvt_f16_f32(values)); }

    static TW_ALWAYS_INLINE F32 load_halves(const std::byte* from) {
        return vcvt_f32_f16((float16x4_t)vld1_u8(reinterpret_cast<const uint8_t*>(from)));
    }

    static TW_ALWAYS_INLINE U32 load_bytes(const std::byte* from) {
        return vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(Simd<Layer>::template load<uint32_t>(from)))));
    }

    /// The low 16 bits of each lane of `first`, and then of `second`.
    static TW_ALWAYS_INLINE int16x8_t low_halves(U32 first, U32 second) {
        return vuzp1q_s16((int16x8_t)first, (int16x8_t)second);
    }

    static TW_ALWAYS_INLINE void store_bytes(std::byte* to, const I32 (&v)[4]) {
        vst1q_s8(reinterpret_cast<int8_t*>(to),
                 vuzp1q_s8((int8x16_t)low_halves((U32)v[0], (U32)v[1]), (int8x16_t)low_halves((U32)v[2], (U32)v[3])));
    }

    static TW_ALWAYS_INLINE U32 load_quads(const QuadAddresses& from, int64_t offset) {
        return (U32)vld1q_u8(reinterpret_cast<const uint8_t*>(from[0] + offset));
    }
};

}  // namespace tw::cpu

#if defined(__aarch64__)
#include <arm_neon.h>

#include "cpu/isa/select.hpp"
#include "cpu/isa/target.hpp"

#if defined(__clang__)
TW_BEGIN_TARGET("dotprod")
#else
TW_BEGIN_TARGET("arch=armv8.2-a+dotprod")
#endif
#include "cpu/kernels/instruction_set.hpp"

namespace tw::cpu {
namespace {

struct NeonDotprod : Vectors<4> {
    static constexpr const char* kName = "neon-dotprod";
    static constexpr const char* kRoundedName = "neon-dotprod-int8";
    static constexpr const char* kExactName = "neon-dotprod-f32";
    static constexpr int kPanelVectors = 2;
    static constexpr int kRoundedTokens = 5;  // 10 dots and 10 totals, of 32 registers
    static constexpr int kExactTokens = 8;
    static constexpr double kRoundedProductsPerCycle = 20;
    static constexpr bool kDotFillsLane = true;
    static constexpr bool kDotIsSigned = true;

    template <class V>
    static TW_ALWAYS_INLINE V opaque(V value) {
        asm("" : "+w"(value));
        return value;
    }

    static TW_ALWAYS_INLINE F32 fma(F32 a, F32 b, F32 c) { return vfmaq_f32(c, a, b); }

    /// By element, so only x's first lane is read, and the compiler can load that without a broadcast.
    static TW_ALWAYS_INLINE U32 add_dot(U32 sum, U32 weights, U32 x) {
        asm("sdot %0.4s, %1.16b, %2.4b[0]" : "+w"(sum) : "w"(weights), "w"(x[0]));
        return sum;
    }

    static TW_ALWAYS_INLINE U32 look_up(U32 table, U32 indices) {
        return (U32)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)indices);
    }

    static TW_ALWAYS_INLINE F32 widen_halves(U32 halves) { return vcvt_f32_f16((float16x4_t)vmovn_u32(halves)); }

    static TW_ALWAYS_INLINE U32 narrow_to_halves(F32 values) { return vmovl_u16((uint16x4_t)vcvt_f16_f32(values)); }

    static TW_ALWAYS_INLINE void store_bytes(std::byte* to, const I32 (&v)[4]) {
        const int16x8_t low = vuzp1q_s16((int16x8_t)v[0], (int16x8_t)v[1]);
        const int16x8_t high = vuzp1q_s16((int16x8_t)v[2], (int16x8_t)v[3]);
        vst1q_s8(reinterpret_cast<int8_t*>(to), vuzp1q_s8((int8x16_t)low, (int8x16_t)high));
    }

    static TW_ALWAYS_INLINE U32 load_quads(const QuadAddresses& from, int64_t offset) {
        return Simd<NeonDotprod>::load<U32>(from[0] + offset);
    }
};

}  // namespace

constinit const InstructionSet kNeonDotprod = KernelsOf<NeonDotprod>::kAll;

}  // namespace tw::cpu
TW_END_TARGET
#endif

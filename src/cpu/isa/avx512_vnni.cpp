#if defined(__x86_64__)
#include <immintrin.h>

#include "cpu/isa/select.hpp"
#include "cpu/isa/target.hpp"

TW_BEGIN_TARGET("avx2,fma,f16c,avx512f,avx512vl,avx512bw,avx512dq,avx512vnni")
#include "cpu/kernels/instruction_set.hpp"

namespace tw::cpu {
namespace {

struct Avx512Vnni : Vectors<16> {
    static constexpr const char* kName = "avx512-vnni";
    static constexpr const char* kRoundedName = "avx512-vnni-int8";
    static constexpr const char* kExactName = "avx512-vnni-f32";
    static constexpr int kPanelVectors = 2;
    static constexpr int kRoundedTokens = 4;  // 16 dots and 8 totals, of 32 registers
    static constexpr int kExactTokens = 12;
    static constexpr double kRoundedProductsPerCycle = 90;
    static constexpr bool kDotFillsLane = true;

    /// With a mask of all lanes, because GCC 12's unmasked conversions trip its own warning on undefined values.
    static constexpr __mmask16 kAll = 0xFFFF;

    template <class V>
    static TW_ALWAYS_INLINE V opaque(V value) {
        asm("" : "+v"(value));
        return value;
    }

    static TW_ALWAYS_INLINE F32 fma(F32 a, F32 b, F32 c) { return _mm512_fmadd_ps(a, b, c); }

    static TW_ALWAYS_INLINE U32 add_dot(U32 sum, U32 weights, U32 x) {
        return opaque((U32)_mm512_dpbusd_epi32((__m512i)sum, (__m512i)weights, (__m512i)x));
    }

    static TW_ALWAYS_INLINE U32 add_pair_products(U32 sum, U32 a, U32 b) {
        return (U32)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)a, (__m512i)b);
    }

    static TW_ALWAYS_INLINE U32 join_halves(U32 low, U32 high) {
        constexpr __mmask64 kHighHalves = 0xCCCCCCCCCCCCCCCC;
        const __m512i low_halves = _mm512_set4_epi32(0x0D0C0000, 0x09080000, 0x05040000, 0x01000000);
        return (U32)_mm512_mask_shuffle_epi8((__m512i)low, kHighHalves, (__m512i)high, low_halves);
    }

    static TW_ALWAYS_INLINE U32 look_up(U32 table, U32 indices) {
        return (U32)_mm512_shuffle_epi8((__m512i)table, (__m512i)indices);
    }

    static TW_ALWAYS_INLINE F32 widen_halves(U32 halves) {
        return _mm512_maskz_cvtph_ps(kAll, _mm512_maskz_cvtepi32_epi16(kAll, (__m512i)halves));
    }

    static TW_ALWAYS_INLINE F32 load_halves(const std::byte* from) {
        return _mm512_maskz_cvtph_ps(kAll, _mm256_loadu_si256(reinterpret_cast<const __m256i_u*>(from)));
    }

    static TW_ALWAYS_INLINE U32 load_bytes(const std::byte* from) {
        return (U32)_mm512_maskz_cvtepu8_epi32(kAll, _mm_loadu_si128(reinterpret_cast<const __m128i_u*>(from)));
    }

    static TW_ALWAYS_INLINE U32 narrow_to_halves(F32 values) {
        return (U32)_mm512_maskz_cvtepu16_epi32(kAll, _mm512_maskz_cvtps_ph(kAll, values, _MM_FROUND_TO_NEAREST_INT));
    }

    static TW_ALWAYS_INLINE void store_bytes(std::byte* to, const I32 (&v)[4]) {
        const __m512i bytes = _mm512_packs_epi16(_mm512_packs_epi32((__m512i)v[0], (__m512i)v[1]),
                                                 _mm512_packs_epi32((__m512i)v[2], (__m512i)v[3]));
        const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
        _mm512_storeu_si512(to, _mm512_maskz_permutexvar_epi32(kAll, order, bytes));
    }

    /// Masked broadcasts from memory leave the shuffle unit free for the transposition.
    static TW_ALWAYS_INLINE U32 load_quads(const QuadAddresses& from, int64_t offset) {
        __m512i quads = _mm512_zextsi128_si512(_mm_loadu_si128(reinterpret_cast<const __m128i_u*>(from[0] + offset)));
        TW_UNROLL for (int i = 1; i < 4; ++i) {
            const __m128i quad = _mm_loadu_si128(reinterpret_cast<const __m128i_u*>(from[i] + offset));
            quads = _mm512_mask_broadcast_i32x4(quads, static_cast<__mmask16>(0xF << (4 * i)), quad);
        }
        return (U32)quads;
    }
};

}  // namespace

constinit const InstructionSet kAvx512Vnni = KernelsOf<Avx512Vnni>::kAll;

}  // namespace tw::cpu
TW_END_TARGET
#endif

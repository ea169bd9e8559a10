// The vector layer of AVX2 with FMA and F16C, which AVX-VNNI builds on. Include it inside a target stretch.
#pragma once

#include "cpu/kernels/vector.hpp"

namespace tw::cpu {

/// `Layer` is the deriving type, so that each instruction set gets a copy of its own.
template <class Layer>
struct X86Vectors256 : Vectors<8> {  // NOLINT(bugprone-crtp-constructor-accessibility): never instantiated
    static constexpr int kPanelVectors = 2;
    static constexpr int kExactTokens = 5;

    template <class V>
    static TW_ALWAYS_INLINE V opaque(V value) {
        asm("" : "+x"(value));
        return value;
    }

    static TW_ALWAYS_INLINE F32 fma(F32 a, F32 b, F32 c) { return _mm256_fmadd_ps(a, b, c); }

    static TW_ALWAYS_INLINE U32 look_up(U32 table, U32 indices) {
        return (U32)_mm256_shuffle_epi8((__m256i)table, (__m256i)indices);
    }

    static TW_ALWAYS_INLINE F32 widen_halves(U32 halves) {
        const auto wide = (__m256i)halves;
        return _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1)));
    }

    static TW_ALWAYS_INLINE F32 load_halves(const std::byte* from) {
        return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i_u*>(from)));
    }

    static TW_ALWAYS_INLINE U32 load_bytes(const std::byte* from) {
        return (U32)_mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i_u*>(from)));
    }

    static TW_ALWAYS_INLINE U32 narrow_to_halves(F32 values) {
        return (U32)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
    }

    static TW_ALWAYS_INLINE void store_bytes(std::byte* to, const I32 (&v)[4]) {
        const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32((__m256i)v[0], (__m256i)v[1]),
                                                 _mm256_packs_epi32((__m256i)v[2], (__m256i)v[3]));
        const __m256i in_order = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), in_order);
    }

    static TW_ALWAYS_INLINE U32 load_quads(const QuadAddresses& from, int64_t offset) {
        return (U32)_mm256_loadu2_m128i(reinterpret_cast<const __m128i_u*>(from[1] + offset),
                                        reinterpret_cast<const __m128i_u*>(from[0] + offset));
    }
};

}  // namespace tw::cpu

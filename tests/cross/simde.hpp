// Put ahead of the VNNI layers and of select.cpp, this lets their unchanged sources run on a CPU that has only AVX2.
// SIMDe computes the missing instructions, and EMULATED_FEATURES in the environment lists those that the CPU claims.
#pragma once

#include <immintrin.h>
#include <simde/x86/avx512/broadcast.h>
#include <simde/x86/avx512/dpbusd.h>
#include <simde/x86/avx512/dpwssd.h>
#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/packs.h>
#include <simde/x86/avx512/permutexvar.h>
#include <simde/x86/avx512/set4.h>
#include <simde/x86/avx512/setr.h>
#include <simde/x86/avx512/shuffle.h>
#include <simde/x86/avx512/storeu.h>

#include <bit>
#include <cstdlib>
#include <string_view>

#include "base/error.hpp"
#include "cpu/isa/target.hpp"

namespace tw::emulated {

inline bool cpu_supports(std::string_view feature, bool really) {
    if (!feature.starts_with("avx512") && feature != "avxvnni") return really;
    const char* claimed = std::getenv("EMULATED_FEATURES");
    return claimed != nullptr && concat(" ", claimed, " ").find(concat(" ", feature, " ")) != std::string::npos;
}

/// Out of line: inlined into every unrolled loop, SIMDe's functions take many minutes to compile.
template <auto Function, class... Arguments>
[[gnu::noinline]] auto call(Arguments... arguments) {
    return Function(arguments...);
}

// SIMDe 0.7.4 lacks the rest. The conversions of floats are their 256-bit forms, on both halves.

template <class Half>
struct Halves {
    Half low;
    Half high;
};

using Words = uint32_t __attribute__((vector_size(64)));
using Shorts = uint16_t __attribute__((vector_size(32)));

inline simde__m512 cvtph_ps(__mmask16 mask, __m256i halves) {
    const auto [low, high] = std::bit_cast<Halves<__m128i>>(halves);
    return simde_mm512_maskz_mov_ps(mask,
                                    std::bit_cast<simde__m512>(Halves{_mm256_cvtph_ps(low), _mm256_cvtph_ps(high)}));
}

template <int Rounding>
__m256i cvtps_ph(__mmask16 mask, simde__m512 floats) {
    const auto [low, high] = std::bit_cast<Halves<__m256>>(simde_mm512_maskz_mov_ps(mask, floats));
    return _mm256_setr_m128i(_mm256_cvtps_ph(low, Rounding), _mm256_cvtps_ph(high, Rounding));
}

inline __m256i cvtepi32_epi16(__mmask16 mask, simde__m512i words) {
    return (__m256i) __builtin_convertvector((Words)simde_mm512_maskz_mov_epi32(mask, words), Shorts);
}

inline simde__m512i cvtepu16_epi32(__mmask16 mask, __m256i shorts) {
    return simde_mm512_maskz_mov_epi32(mask, (simde__m512i) __builtin_convertvector((Shorts)shorts, Words));
}

inline simde__m512i cvtepu8_epi32(__mmask16 mask, __m128i bytes) {
    return cvtepu16_epi32(mask, _mm256_cvtepu8_epi16(bytes));
}

inline simde__m512i zextsi128_si512(__m128i quad) {
    return simde__m512i{quad[0], quad[1]};
}

}  // namespace tw::emulated

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define _mm256_dpbusd_avx_epi32 emulated::call<simde_mm256_dpbusd_epi32>
#define _mm256_dpwssd_avx_epi32 emulated::call<simde_mm256_dpwssd_epi32>
#define _mm512_dpbusd_epi32 emulated::call<simde_mm512_dpbusd_epi32>
#define _mm512_dpwssd_epi32 emulated::call<simde_mm512_dpwssd_epi32>
#define _mm512_fmadd_ps emulated::call<simde_mm512_fmadd_ps>
#define _mm512_mask_broadcast_i32x4 emulated::call<simde_mm512_mask_broadcast_i32x4>
#define _mm512_mask_shuffle_epi8 emulated::call<simde_mm512_mask_shuffle_epi8>
#define _mm512_maskz_permutexvar_epi32 emulated::call<simde_mm512_maskz_permutexvar_epi32>
#define _mm512_packs_epi16 emulated::call<simde_mm512_packs_epi16>
#define _mm512_packs_epi32 emulated::call<simde_mm512_packs_epi32>
#define _mm512_set4_epi32 simde_mm512_set4_epi32
#undef _mm512_setr_epi32
#define _mm512_setr_epi32 simde_mm512_setr_epi32
#define _mm512_shuffle_epi8 emulated::call<simde_mm512_shuffle_epi8>
#define _mm512_storeu_si512 simde_mm512_storeu_si512

#define _mm512_maskz_cvtepi32_epi16 emulated::call<emulated::cvtepi32_epi16>
#define _mm512_maskz_cvtepu16_epi32 emulated::call<emulated::cvtepu16_epi32>
#define _mm512_maskz_cvtepu8_epi32 emulated::call<emulated::cvtepu8_epi32>
#define _mm512_maskz_cvtph_ps emulated::call<emulated::cvtph_ps>
#undef _mm512_maskz_cvtps_ph
#define _mm512_maskz_cvtps_ph(mask, floats, rounding) emulated::call<emulated::cvtps_ph<rounding>>(mask, floats)
#define _mm512_zextsi128_si512 emulated::zextsi128_si512

#define __builtin_cpu_supports(feature) emulated::cpu_supports(feature, __builtin_cpu_supports(feature))

// The layers' assembly is empty. It only pins values to registers, some of which this CPU lacks.
#define asm \
    if (false) asm
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#undef TW_BEGIN_TARGET
#define TW_BEGIN_TARGET(features)
#undef TW_END_TARGET
#define TW_END_TARGET

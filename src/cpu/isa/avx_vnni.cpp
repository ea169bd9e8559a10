#if defined(__x86_64__)
#include <immintrin.h>

#include "cpu/isa/select.hpp"
#include "cpu/isa/target.hpp"

TW_BEGIN_TARGET("avx2,fma,f16c,avxvnni")
#include "cpu/isa/x86_256.hpp"
#include "cpu/kernels/instruction_set.hpp"

namespace tw::cpu {
namespace {

struct AvxVnni : X86Vectors256<AvxVnni> {
    static constexpr const char* kName = "avx-vnni";
    static constexpr const char* kRoundedName = "avx-vnni-int8";
    static constexpr const char* kExactName = "avx-vnni-f32";
    static constexpr int kRoundedTokens = 3;
    static constexpr double kRoundedProductsPerCycle = 44;
    static constexpr bool kDotFillsLane = true;

    static TW_ALWAYS_INLINE U32 add_dot(U32 sum, U32 weights, U32 x) {
        return opaque((U32)_mm256_dpbusd_avx_epi32((__m256i)sum, (__m256i)weights, (__m256i)x));
    }

    static TW_ALWAYS_INLINE U32 join_halves(U32 low, U32 high) {
        constexpr int kHighHalves = 0xAA;
        return (U32)_mm256_blend_epi16((__m256i)low, (__m256i)(high << 16), kHighHalves);
    }

    static TW_ALWAYS_INLINE U32 add_pair_products(U32 sum, U32 a, U32 b) {
        return (U32)_mm256_dpwssd_avx_epi32((__m256i)sum, (__m256i)a, (__m256i)b);
    }
};

}  // namespace

constinit const InstructionSet kAvxVnni = KernelsOf<AvxVnni>::kAll;

}  // namespace tw::cpu
TW_END_TARGET
#endif

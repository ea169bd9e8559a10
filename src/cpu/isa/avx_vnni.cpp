#if defined(__x86_64__)
#include <immintrin.h>

#include "cpu/isa/select.hpp"
#include "cpu/isa/target.hpp"

TW_BEGIN_TARGET("avx2,fma,f16c,avxvnni")
#include "cpu/isa/x86_256.hpp"
#include "cpu/kernels/instruction_set.hpp"

namespace tw::cpu {
namespace {

/// Q4_K's inner loop. Sixteen registers cannot hold the two dots of PairedDots and a total for each of three tokens, so
/// each dot is scaled alone. That takes its low 16 bits, unless the activations are so lopsided that it might not fit.
template <class Isa>
struct SingleDots {
    using U32 = typename Isa::U32;
    using V = Simd<Isa>;
    static constexpr int kVectors = Isa::kPanelVectors;

    uint32_t steps[kSubBlocks];
    uint8_t is_lopsided;  ///< Not a bool, since the workspace may hold any byte.

    TW_ALWAYS_INLINE void set(const SubBlockFacts& facts) {
        std::memcpy(steps, &facts.steps, sizeof steps);
        is_lopsided = facts.is_lopsided();
    }

    using Scales = U32[kSubBlocks][kVectors];

    static TW_ALWAYS_INLINE void arrange(const U32 (&scale_pairs)[kPairs][kVectors], Scales& scales) {
        TW_UNROLL for (unsigned j = 0; j < kSubBlocks; ++j) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) scales[j][v] = V::half(scale_pairs[pair_of(j)][v], half_of(j));
        }
    }

    template <int Tokens, class Quants, class Activations>
    static TW_ALWAYS_INLINE void add_block(U32 (&totals)[Tokens][kVectors], const Scales& scales, Quants& quants,
                                           const Activations* x) {
        bool might_overflow = false;
        TW_UNROLL for (int t = 0; t < Tokens; ++t) might_overflow |= x[t].steps.is_lopsided;
        if (might_overflow) [[unlikely]] {
            TW_KEEP_LOOP for (size_t j = 0; j < kSubBlocks; ++j) add_sub_block<true>(totals, scales, quants, x, j);
            return;
        }
        // With both nibbles in one round, the low one needs no shift.
        constexpr size_t kRound = Quants::kIsPacked ? 2 : 1;
        TW_KEEP_LOOP for (size_t round = 0; round < kSubBlocks / kRound; ++round) {
            TW_UNROLL for (size_t i = 0; i < kRound; ++i)
                add_sub_block<false>(totals, scales, quants, x, round * kRound + i);
        }
    }

private:
    template <bool IsWide, int Tokens, class Quants, class Activations>
    static TW_ALWAYS_INLINE void add_sub_block(U32 (&totals)[Tokens][kVectors], const Scales& scales, Quants& quants,
                                               const Activations* x, size_t j) {
        asm volatile("" ::: "memory");  // Keeping the packed words for the other nibble would spill.
        U32 dots[Tokens][kVectors] = {};
        TW_UNROLL for (int word = 0; word < kSubBlockWords; ++word) add_dots<Isa>(dots, quants, x, j, word);
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                const U32 factor =
                    V::multiply_pairs(scales[j][v], V::repeat(x[t].steps.steps[j]));  // 0 in the high half
                U32& total = totals[t][v];
                total = IsWide ? total + dots[t][v] * factor : Isa::add_pair_products(total, dots[t][v], factor);
            }
        }
    }
};

struct AvxVnni : X86Vectors256<AvxVnni> {
    static constexpr const char* kName = "avx-vnni";
    static constexpr const char* kRoundedName = "avx-vnni-int8";
    static constexpr const char* kExactName = "avx-vnni-f32";
    static constexpr int kRoundedTokens = 3;
    static constexpr double kRoundedProductsPerCycle = 44;
    static constexpr bool kDotFillsLane = true;

    using Dots = SingleDots<AvxVnni>;

    static TW_ALWAYS_INLINE U32 add_dot(U32 sum, U32 weights, U32 x) {
        return opaque((U32)_mm256_dpbusd_avx_epi32((__m256i)sum, (__m256i)weights, (__m256i)x));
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

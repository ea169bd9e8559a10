#if defined(__aarch64__)
#include "cpu/isa/neon_dots.hpp"
#include "cpu/isa/select.hpp"
#include "cpu/kernels/instruction_set.hpp"

namespace tw::cpu {
namespace {

/// The products of four rows' words with x: those of two rows in each sum.
TW_ALWAYS_INLINE void add_products(int16x8_t (&sum)[2], uint32x4_t weights, uint32x4_t x, bool is_first) {
    if (is_first) {
        asm volatile("smull %0.8h, %1.8b, %2.8b" : "=w"(sum[0]) : "w"(weights), "w"(x));
        asm volatile("smull2 %0.8h, %1.16b, %2.16b" : "=w"(sum[1]) : "w"(weights), "w"(x));
    } else {
        asm volatile("smlal %0.8h, %1.8b, %2.8b" : "+w"(sum[0]) : "w"(weights), "w"(x));
        asm volatile("smlal2 %0.8h, %1.16b, %2.16b" : "+w"(sum[1]) : "w"(weights), "w"(x));
    }
}

TW_ALWAYS_INLINE void widen(int32x4_t (&wide)[2], const int16x8_t (&narrow)[2], bool is_first) {
    TW_UNROLL for (int i = 0; i < 2; ++i) {
        wide[i] = is_first ? vpaddlq_s16(narrow[i]) : vpadalq_s16(wide[i], narrow[i]);
        asm volatile("" : "+w"(wide[i]));
    }
}

/// The dots of one sub-block of Q4_K with `Tokens` tokens, by smlal. Each row's are spread over four 16-bit sums, which
/// are only added up at the end. Any two of them fit: 16 * 15 * 127.
template <class Isa, int Tokens>
struct WideningTile {
    using U32 = typename Isa::U32;
    int16x8_t sums[Tokens][Isa::kPanelVectors][2];

    template <class Quants, class Activations>
    TW_ALWAYS_INLINE void multiply(Quants& quants, const Activations* x, unsigned j) {
        TW_UNROLL for (int word = 0; word < kSubBlockWords; ++word) {
            quants.prefetch(word);
            const U32 weights[] = {quants.get(j, word, 0), quants.get(j, word, 1)};
            TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                const U32 values = Simd<Isa>::repeat(x[t].quants[j][word]);
                TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v)
                    add_products(sums[t][v], weights[v], values, word == 0);
            }
        }
    }

    [[nodiscard]] TW_ALWAYS_INLINE U32 wide(int t, int v) const { return (U32)vpaddlq_s16(halves(t, v)); }
    [[nodiscard]] TW_ALWAYS_INLINE int16x8_t narrow(int t) const { return vpaddq_s16(halves(t, 0), halves(t, 1)); }

private:
    [[nodiscard]] TW_ALWAYS_INLINE int16x8_t halves(int t, int v) const {
        return vpaddq_s16(sums[t][v][0], sums[t][v][1]);
    }
};

struct Neon : NeonVectors<Neon> {
    static constexpr const char* kName = "neon";
    static constexpr const char* kRoundedName = "neon-int8";
    static constexpr const char* kExactName = "neon-f32";
    static constexpr double kRoundedProductsPerCycle = 6;
    static constexpr bool kDotFillsLane = false;

    using Dots = NarrowedDots<Neon>;
    template <int Tokens>
    using Tile = WideningTile<Neon, Tokens>;
    template <Grouping Groups>
    using GroupDots = WideGroupDots<Neon, Groups>;

    /// add_dots() for `Words` words of quants up to +-Largest, into 32-bit sums. The registers hold the 16-bit sums of
    /// one token at a time, which are widened just before they could overflow.
    template <int Words, int Largest, int Tokens, class Quants, class Activations>
    static TW_ALWAYS_INLINE void add_wide_dots(U32 (&dots)[Tokens][kPanelVectors], Quants& quants, const Activations* x,
                                               size_t j, int first) {
        constexpr int kRun = lesser(Words, INT16_MAX / (Largest * kMaxQuant));
        static_assert(Words % kRun == 0);
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            asm volatile("" ::: "memory");  // Reloading the quants is free; keeping them would spill.
            int16x8_t narrow[kPanelVectors][2];
            int32x4_t wide[kPanelVectors][2];
            TW_UNROLL for (int word = 0; word < Words; ++word) {
                if (t == 0) quants.prefetch(first + word);
                const U32 values = Simd<Neon>::repeat(x[t].quants[j][first + word]);
                TW_UNROLL for (int v = 0; v < kPanelVectors; ++v) {
                    add_products(narrow[v], quants.get(j, first + word, v), values, word % kRun == 0);
                    if ((word + 1) % kRun == 0) widen(wide[v], narrow[v], word < kRun);
                }
            }
            TW_UNROLL for (int v = 0; v < kPanelVectors; ++v) dots[t][v] =
                opaque(dots[t][v] + (U32)vpaddq_s32(wide[v][0], wide[v][1]));
        }
    }

    /// Only the probe of the peak rate uses it. Volatile, or GCC starts all the multiplies at once and spills them.
    static TW_ALWAYS_INLINE U32 add_dot(U32 sum, U32 weights, U32 x) {
        const int16x8_t low = vmull_s8(vget_low_s8((int8x16_t)weights), vget_low_s8((int8x16_t)x));
        const int16x8_t high = vmull_high_s8((int8x16_t)weights, (int8x16_t)x);
        U16 total = (U16)sum + (U16)vpaddq_s16(low, high);
        asm volatile("" : "+w"(total));
        return (U32)total;
    }
};

}  // namespace

constinit const InstructionSet kNeon = KernelsOf<Neon>::kAll;

}  // namespace tw::cpu
#endif

#if defined(__aarch64__)
#include "cpu/isa/neon_dots.hpp"
#include "cpu/isa/select.hpp"
#include "cpu/kernels/instruction_set.hpp"

namespace tw::cpu {
namespace {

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
                TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v) add(sums[t][v], weights[v], values, word == 0);
            }
        }
    }

    [[nodiscard]] TW_ALWAYS_INLINE U32 wide(int t, int v) const { return (U32)vpaddlq_s16(halves(t, v)); }
    [[nodiscard]] TW_ALWAYS_INLINE int16x8_t narrow(int t) const { return vpaddq_s16(halves(t, 0), halves(t, 1)); }

private:
    [[nodiscard]] TW_ALWAYS_INLINE int16x8_t halves(int t, int v) const {
        return vpaddq_s16(sums[t][v][0], sums[t][v][1]);
    }

    static TW_ALWAYS_INLINE void add(int16x8_t (&sum)[2], U32 weights, U32 x, bool is_first) {
        if (is_first) {
            asm volatile("smull %0.8h, %1.8b, %2.8b" : "=w"(sum[0]) : "w"(weights), "w"(x));
            asm volatile("smull2 %0.8h, %1.16b, %2.16b" : "=w"(sum[1]) : "w"(weights), "w"(x));
        } else {
            asm volatile("smlal %0.8h, %1.8b, %2.8b" : "+w"(sum[0]) : "w"(weights), "w"(x));
            asm volatile("smlal2 %0.8h, %1.16b, %2.16b" : "+w"(sum[1]) : "w"(weights), "w"(x));
        }
    }
};

struct Neon : NeonVectors<Neon> {
    static constexpr const char* kName = "neon";
    static constexpr const char* kRoundedName = "neon-int8";
    static constexpr const char* kExactName = "neon-f32";
    static constexpr double kRoundedProductsPerCycle = 6;
    static constexpr bool kDotFillsLane = false;

    using Dots = NarrowedDots<Neon>;
    template <int Tokens, class Quants>
    using Tile = WideningTile<Neon, Tokens>;

    /// Volatile, or GCC starts a whole sub-block's multiplies at once and spills them.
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

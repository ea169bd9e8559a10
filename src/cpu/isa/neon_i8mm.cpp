#if defined(__aarch64__)
#include <arm_neon.h>

#include "cpu/isa/select.hpp"
#include "cpu/isa/target.hpp"

TW_BEGIN_TARGET(TW_ARM_LEVEL "+dotprod+i8mm")
#include "cpu/isa/neon_dots.hpp"
#include "cpu/kernels/instruction_set.hpp"

namespace tw::cpu {
namespace {

/// The dots of one sub-block with `Tokens` tokens, by smmla, which takes eight values of two tokens and two rows:
///
///     sums[pair][v][parity] = { t0.r(parity), t0.r(parity + 2), t1.r(parity), t1.r(parity + 2) }
///
/// An odd token is paired with itself, which takes as many instructions as sdot would.
template <class Isa, int Tokens>
struct MatrixTile {
    using U32 = typename Isa::U32;
    static constexpr int kVectors = Isa::kPanelVectors;
    static constexpr int kTokenPairs = ceil_div(Tokens, 2);
    U32 sums[kTokenPairs][kVectors][2];

    template <class Quants, class Activations>
    TW_ALWAYS_INLINE void multiply(Quants& quants, const Activations* x, unsigned j) {
        TW_UNROLL for (int word = 0; word < kSubBlockWords; word += 2) {
            quants.prefetch(word);
            quants.prefetch(word + 1);
            U32 values[kTokenPairs];
            TW_UNROLL for (int p = 0; p < kTokenPairs; ++p) {
                const auto first = (uint64x2_t)vld1q_u32(&x[2 * p].quants[j][word / 4 * 4]);
                const auto second = (uint64x2_t)vld1q_u32(&x[lesser(2 * p + 1, Tokens - 1)].quants[j][word / 4 * 4]);
                values[p] = (U32)(word % 4 == 0 ? vzip1q_u64(first, second) : vzip2q_u64(first, second));
            }
            TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                const uint32x4x2_t rows = row_pairs(quants, j, word, v);
                TW_UNROLL for (int i = 0; i < 2 * kTokenPairs; ++i) {
                    U32& sum = sums[i / 2][v][i % 2];
                    if (word == 0) sum = Isa::zero();
                    asm volatile("smmla %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(values[i / 2]), "w"(rows.val[i % 2]));
                }
            }
        }
    }

    [[nodiscard]] TW_ALWAYS_INLINE U32 wide(int t, int v) const {
        const auto& [even, odd] = sums[t / 2][v];
        return t % 2 == 0 ? vzip1q_u32(even, odd) : vzip2q_u32(even, odd);
    }

    [[nodiscard]] TW_ALWAYS_INLINE int16x8_t narrow(int t) const {
        const auto& pair = sums[t / 2];
        const auto first = (uint64x2_t)vtrn1q_u16((uint16x8_t)pair[0][0], (uint16x8_t)pair[0][1]);
        const auto second = (uint64x2_t)vtrn1q_u16((uint16x8_t)pair[1][0], (uint16x8_t)pair[1][1]);
        return (int16x8_t)(t % 2 == 0 ? vzip1q_u64(first, second) : vzip2q_u64(first, second));
    }

private:
    /// Eight quants of the even rows and of the odd ones. The first micro tile leaves them so for the others.
    template <class Quants>
    static TW_ALWAYS_INLINE uint32x4x2_t row_pairs(Quants& quants, unsigned j, int word, int v) {
        const uint32x4x2_t words{{quants.get(j, word, v), quants.get(j, word + 1, v)}};
        if constexpr (!Quants::kIsPacked) return words;
        const uint32x4x2_t rows = vtrnq_u32(words.val[0], words.val[1]);
        if constexpr (Quants::kIsShared) {
            TW_UNROLL for (int i = 0; i < 2; ++i) quants.unpacked[j][word + i][v] = rows.val[i];
        }
        return rows;
    }
};

struct NeonI8mm : DotprodVectors<NeonI8mm> {
    static constexpr const char* kName = "neon-i8mm";
    static constexpr const char* kRoundedName = "neon-i8mm-int8";
    static constexpr const char* kExactName = "neon-i8mm-f32";
    static constexpr double kRoundedProductsPerCycle = 50;

    using Dots = NarrowedDots<NeonI8mm>;
    /// One token alone would waste half of smmla, so it takes sdot and is spared the interleaving.
    template <int Tokens, class Quants>
    using Tile =
        std::conditional_t<Tokens == 1 && !Quants::kIsShared, LaneTile<NeonI8mm, 1>, MatrixTile<NeonI8mm, Tokens>>;
};

}  // namespace

constinit const InstructionSet kNeonI8mm = KernelsOf<NeonI8mm>::kAll;

}  // namespace tw::cpu
TW_END_TARGET
#endif

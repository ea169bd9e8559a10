// GroupKernel's inner loop for a layer that finds each dot as one 32-bit sum.
//
// Converting a dot to a float would take a multiplier's turn, or two. Instead the sum starts from the bits of kBias, so
// that it ends as the float kBias + dot, and the multiplication by the scale takes the bias off again:
//
//     fma(kBias + dot, scale, -kBias * scale)
//
// A scale has at most 19 significant bits, so the last term is exact, and this is dot * scale rounded once.
#pragma once

#include "cpu/kernels/dots.hpp"

namespace tw::cpu {

template <class Isa, Grouping Groups>
class WideGroupDots : public PlainQuants<Isa> {
protected:
    using F32 = typename Isa::F32;
    using U32 = typename Isa::U32;
    static constexpr int kVectors = Isa::kPanelVectors;
    static constexpr int kGroups = kSubBlockDepth / Groups.depth;  // in a sub-block
    static constexpr int kBlockGroups = kSubBlocks * kGroups;
    static constexpr int kGroupWords = kSubBlockWords / kGroups;

    /// Floats are whole numbers for 2^22 on either side of it, and no dot passes 32 * 128 * 127.
    static constexpr float kBias = 0x1.8p23F;

    /// A signed dot takes whole bytes as they were before centring, which flipping their top bit gives back.
    static constexpr int kCentre = Isa::kDotIsSigned && Groups.largest > INT8_MAX ? 0 : Groups.centre;

    /// On such a layer neither a copy nor a broadcast is free, so a token's numbers are kept as whole vectors.
    static constexpr bool kReloads = requires { Isa::reload(U32{}); };
    using RepeatedFloat = std::conditional_t<kReloads, F32, float>;
    using RepeatedWord = std::conditional_t<kReloads, U32, uint32_t>;

public:
    static constexpr int kTicks = Isa::kLanes / 2;

    struct Steps {
        static constexpr bool kAreWhole = false;
        RepeatedFloat steps[kSubBlocks];
        RepeatedWord starts[kBlockGroups];                                  ///< The bits of kBias - centre * sum(q).
        RepeatedFloat negated_sums[Groups.has_offsets ? kBlockGroups : 1];  ///< Of q.

        TW_ALWAYS_INLINE void set(const GroupFacts& facts) {
            for (int j = 0; j < kSubBlocks; ++j) steps[j] = facts.steps[j] - RepeatedFloat{};
            for (int g = 0; g < kBlockGroups; ++g) {
                const int32_t sum = facts.sum<Groups.depth>(g);
                starts[g] = (float_bits(kBias) - kCentre * sum) - RepeatedWord{};
                if constexpr (Groups.has_offsets) negated_sums[g] = static_cast<float>(-sum) - RepeatedFloat{};
            }
        }
    };
    using Activations = GroupedBlock<Isa, Steps>;

    struct Decoded : DecodedBlock<Isa> {
        F32 scaled_biases[kBlockGroups][kVectors];

        template <class Format, class Form>
        TW_ALWAYS_INLINE void decode(const typename Format::Packed* blocks, Prefetcher<Isa>& prefetcher) {
            DecodedBlock<Isa>::template decode<Format, Form>(blocks, prefetcher);
            for (size_t g = 0; g < this->sub_blocks * kGroups; ++g) {
                TW_UNROLL for (int v = 0; v < kVectors; ++v) scaled_biases[g][v] = this->groups[g].scale[v] * -kBias;
            }
        }
    };

    static TW_ALWAYS_INLINE U32 byte_form(U32 quants) { return quants ^ ((Groups.centre - kCentre) * kEveryByte); }

    /// `groups` are those of sub-block j.
    template <int Tokens, class Quants, class Block>
    static TW_ALWAYS_INLINE void add_sub_block(F32 (&totals)[Tokens][kVectors], const GroupScales<Isa>* groups,
                                               Quants& quants, const Block* x, size_t j) {
        TW_UNROLL for (int g = 0; g < kGroups; ++g) {
            if constexpr (Tokens > 1)
                asm volatile("" ::: "memory");  // Keeping the steps for the next group would spill.
            const size_t index = j * kGroups + g;
            U32 dots[Tokens][kVectors];
            TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                TW_UNROLL for (U32& dot : dots[t]) dot = first_term(x[t].steps.starts[index]) - U32{};
            }
            add_group_dots(dots, quants, x, j, g * kGroupWords);
            TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                const auto& steps = x[t].steps;
                TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                    const F32 share =
                        Isa::fma((F32)dots[t][v], groups[g].scale[v], scaled_bias(quants, groups[g], index, v));
                    add_share(totals[t][v], share, groups[g].offset[v],
                              steps.negated_sums[Groups.has_offsets ? index : 0] - F32{}, steps.steps[j] - F32{});
                }
            }
        }
    }

protected:
    /// `share` is the dot times its scale.
    static TW_ALWAYS_INLINE void add_share(F32& total, F32 share, const F32& offset, F32 negated_sum, F32 step) {
        if constexpr (Groups.has_offsets) share = Isa::fma(negated_sum, offset, share);
        total = Isa::fma(share, step, total);
    }

private:
    template <class Value>
    static TW_ALWAYS_INLINE Value first_term(const Value& stored) {
        if constexpr (kReloads) return Isa::reload(stored);
        return stored;
    }

    template <int Tokens, class Quants, class Block>
    static TW_ALWAYS_INLINE void add_group_dots(U32 (&dots)[Tokens][kVectors], Quants& quants, const Block* x, size_t j,
                                                int first_word) {
        if constexpr (Isa::kDotFillsLane) {
            TW_UNROLL for (int word = 0; word < kGroupWords; ++word)
                add_dots<Isa>(dots, quants, x, j, first_word + word);
        } else {
            Isa::template add_wide_dots<kGroupWords, lesser(Groups.largest, -INT8_MIN)>(dots, quants, x, j, first_word);
        }
    }

    template <class Quants>
    static TW_ALWAYS_INLINE F32 scaled_bias(const Quants& quants, const GroupScales<Isa>& group, size_t index, int v) {
        if constexpr (Quants::kIsPacked) {
            return group.scale[v] * -kBias;
        } else {
            return first_term(quants.block.scaled_biases[index][v]);
        }
    }
};

}  // namespace tw::cpu

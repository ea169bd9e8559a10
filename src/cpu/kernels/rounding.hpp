// Rounds activations to int8, with two levels of scale:
//
//     x = unit * step[j] * q        unit: a float for 256 values; step: 1..63 for each sub-block j of 32; |q| <= 127
//
// An outlier coarsens only its own sub-block, as with a float scale for each 32. But a step is an integer, so it can
// be multiplied into the weights' 6-bit scales, and a whole block is summed exactly before anything becomes a float.
#pragma once

#include "cpu/kernels/q4_k.hpp"

namespace tw::cpu {

/// The largest that keeps a block's sum in an int32: 256 * 15 * 127 * 63 * 63 < 2^31.
inline constexpr int kMaxStep = 63;
inline constexpr int kMaxQuant = 127;

/// A sub-block's sum of step * q is kept in units of 8 to fit an int16: 32 * 127 * 63 / 8 = 32004. That rounding is
/// far below the rounding of the values in the block's largest sub-block.
inline constexpr int kSumShift = 3;
inline constexpr int kSumUnit = 1 << kSumShift;

/// A lane for each sub-block, whatever the layer's own width.
using SubBlockInts = Vectors<kSubBlocks>::I32;
using SubBlockFloats = Vectors<kSubBlocks>::F32;
using PairWords = Vectors<kPairs>::U32;

/// The low 16 bits of each sub-block's value, in the order of low_sub_block().
template <class Isa>
TW_ALWAYS_INLINE PairWords pair_words(const SubBlockInts& values) {
    const auto halves = (Vectors<kSubBlocks>::U16)values;
    return (PairWords)__builtin_shufflevector(halves, halves, 0, 4, 2, 6, 8, 12, 10, 14);
}

/// What rounding has learnt of each sub-block.
struct SubBlockFacts {
    SubBlockInts steps;
    SubBlockInts sums;        ///< Of q.
    SubBlockInts magnitudes;  ///< The sum of |q|.
};

/// For kernels that scale each group of `GroupDepth` in floats, and so can use steps that are not whole.
template <int GroupDepth>
struct FloatSteps {
    static constexpr int kGroups = kBlockDepth / GroupDepth;
    float steps[kSubBlocks];
    int32_t negated_sums[kGroups];  ///< Of q.
};

/// One token's 256 activations. `Steps` holds the steps in the form that the kernel's dot product wants.
template <class Isa, class Steps>
struct alignas(kCacheLine) RoundedBlock {
    using V = Simd<Isa>;
    using F32 = typename Isa::F32;
    using I32 = typename Isa::I32;
    using Fold = typename V::Fold;
    static constexpr int kVectors = kBlockDepth / Isa::kLanes;
    static constexpr int kSubBlockVectors = kSubBlockDepth / Isa::kLanes;

    uint32_t quants[kSubBlocks][kSubBlockWords];
    Steps steps;
    uint32_t sum_pairs[kPairs];  ///< Of step * q, in kSumUnit. Only with whole steps.
    float unit;                  ///< NaN if the block holds a NaN or an infinity.

    TW_ALWAYS_INLINE void prepare(const std::byte* floats) {
        F32 values[kVectors];
        TW_UNROLL for (int i = 0; i < kVectors; ++i) values[i] = V::template load<F32>(floats + i * sizeof(F32));
        SubBlockInts largest;
        find_largest(values, largest);
        int32_t block_largest = 0;
        TW_UNROLL for (int j = 0; j < kSubBlocks; ++j) block_largest = greater(block_largest, largest[j]);
        if (block_largest == 0) return clear(0);
        if (block_largest >= static_cast<int32_t>(kFloatInfinity)) return clear(float_from_bits(kFloatQuietNan));

        // One place up from the nearest float: never 0, and never too small even if it is subnormal.
        constexpr float kUnitShare = 1.0F / (kMaxStep * kMaxQuant);
        unit = float_from_bits(float_bits(float_from_bits(block_largest) * kUnitShare) + 1);
        // The reciprocal of a tiny unit would overflow, so such a block is first scaled up, exactly.
        const bool is_tiny = unit < 0x1p-100F;
        const float boost = is_tiny ? 0x1p64F : 1.0F;
        if (is_tiny) [[unlikely]] {
            TW_UNROLL for (F32& value : values) value *= boost;
        }

        const SubBlockFloats least_steps = boost * (SubBlockFloats)largest / (boost * unit * kMaxQuant);
        if constexpr (requires { Steps::kGroups; }) {
            round_with_float_steps(values, least_steps, boost * unit);
        } else {
            round_with_whole_steps(values, least_steps, boost * unit);
        }
    }

private:
    TW_ALWAYS_INLINE void round_with_whole_steps(const F32 (&values)[kVectors], const SubBlockFloats& least_steps,
                                                 float scale) {
        SubBlockFacts facts;
        facts.steps = __builtin_convertvector(least_steps, SubBlockInts) + 1;
        facts.steps = facts.steps < kMaxStep ? facts.steps : kMaxStep;
        SubBlockInts both;
        round_values(values, 1.0F / (scale * __builtin_convertvector(facts.steps, SubBlockFloats)), both);
        facts.sums = both >> kSumsAt;
        facts.magnitudes = both & ((1 << kSumsAt) - 1);

        // Halves round away from zero, so that opposite activations cancel exactly.
        const SubBlockInts sums = facts.steps * facts.sums;
        V::store(sum_pairs, pair_words<Isa>((sums + (sums >> 31) + kSumUnit / 2) >> kSumShift));
        steps.set(facts);
    }

    TW_ALWAYS_INLINE void round_with_float_steps(const F32 (&values)[kVectors], const SubBlockFloats& least_steps,
                                                 float scale) {
        constexpr float kSmallestStep = 0x1p-20F;  // whose reciprocal, times the smallest scale's, is still finite
        const SubBlockFloats chosen = least_steps > kSmallestStep ? least_steps : kSmallestStep;
        typename Vectors<Steps::kGroups>::I32 both;
        round_values(values, 1.0F / (scale * chosen), both);
        both = -(both >> kSumsAt);
        std::memcpy(steps.steps, &chosen, sizeof chosen);
        std::memcpy(steps.negated_sums, &both, sizeof both);
    }

    /// As the bits of a magnitude, which order like integers and put NaN above everything.
    static TW_ALWAYS_INLINE void find_largest(const F32 (&values)[kVectors], SubBlockInts& largest) {
        I32 lanes[kSubBlocks] = {};
        TW_UNROLL for (int i = 0; i < kVectors; ++i) {
            I32& so_far = lanes[i / kSubBlockVectors];
            so_far = V::template fold<Fold::kMax>(so_far, (I32)values[i] & std::numeric_limits<int32_t>::max());
        }
        V::template fold_each<Fold::kMax>(lanes, largest);
    }

    /// One fold finds two sums for each lane of `both`: that of q from this bit up, and that of |q| below it.
    static constexpr int kSumsAt = 16;

    template <class Sums>
    TW_ALWAYS_INLINE void round_values(const F32 (&values)[kVectors], const SubBlockFloats& reciprocals, Sums& both) {
        constexpr int kGroups = sizeof(Sums) / sizeof(int32_t);
        I32 lanes[kGroups] = {};
        TW_UNROLL for (int first = 0; first < kVectors; first += 4) {
            I32 rounded[4];
            TW_UNROLL for (int i = 0; i < 4; ++i) {
                rounded[i] =
                    V::round_product(values[first + i], V::repeat(reciprocals[(first + i) / kSubBlockVectors]));
                lanes[(first + i) / (kVectors / kGroups)] +=
                    rounded[i] * (1 << kSumsAt) + (rounded[i] < 0 ? -rounded[i] : rounded[i]);
            }
            Isa::store_bytes(reinterpret_cast<std::byte*>(quants) + first * Isa::kLanes, rounded);
        }
        V::template fold_each<Fold::kSum>(lanes, both);
    }

    void clear(float new_unit) {
        *this = {};
        unit = new_unit;
    }
};

}  // namespace tw::cpu

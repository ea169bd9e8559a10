// Turns an X that a product cannot read in place into dense, aligned rows of 16-bit operands.
#pragma once

#include "base/half.hpp"
#include "gpu/kernels/work.cuh"

namespace tw::gpu {

/// One vector of operands, from values `depth` onwards of a token.
TW_DEVICE Vector staged_vector(const Staging& staging, int64_t token, int64_t depth, float factor) {
    Vector result;
#pragma unroll
    for (int i = 0; i < kStagingThreadElements / 2; ++i) {
        const float low = load_activation(staging.x, token, depth + 2 * i) * factor;
        const float high = load_activation(staging.x, token, depth + 2 * i + 1) * factor;
        result.words[i] = staging.operand_type == TW_TYPE_F16 ? round_pair<TW_TYPE_F16>(low, high)
                                                              : round_pair<TW_TYPE_BF16>(low, high);
    }
    return result;
}

TW_DEVICE Vector& operands_at(const Staging& staging, int64_t token, int64_t depth) {
    return *reinterpret_cast<Vector*>(static_cast<uint16_t*>(staging.operands) + token * staging.k + depth);
}

/// A block's run of one token. `AlignedFloats` is the usual case, f32 to bf16 in whole vectors.
template <bool AlignedFloats>
TW_DEVICE void stage_run(const Staging& staging, int64_t token, int64_t run) {
    const int64_t depth = (run * kHelperThreads + thread_index()) * kStagingThreadElements;
    if (depth >= staging.k) return;
    if constexpr (AlignedFloats) {
        // Neighbouring lanes take neighbouring vectors, so that each load covers whole sectors.
        constexpr int kVectorFloats = kVectorBytes / sizeof(float);
        // They do so within one k-step, because a wave of 64 lanes may reach past k.
        constexpr int kStepLanes = kStepDepth / kStagingThreadElements;
        const int64_t first = depth - (kLanes > kStepLanes ? lane_index() % kStepLanes : lane_index()) * kVectorFloats;
        const float* from = static_cast<const float*>(staging.x.data) + token * staging.x.stride + first;
        const Vector floats[] = {load_fresh(from), load_fresh(from + kStepLanes * kVectorFloats)};
        auto* to = reinterpret_cast<uint2*>(static_cast<uint16_t*>(staging.operands) + token * staging.k + first);
        to[0] = round_to_bfloats(floats[0], staging.x.factor);
        to[kStepLanes] = round_to_bfloats(floats[1], staging.x.factor);
    } else {
        operands_at(staging, token, depth) = staged_vector(staging, token, depth, staging.x.factor);
    }
}

template <bool AlignedFloats>
__global__ void __launch_bounds__(kHelperThreads) stage_x(TW_KERNEL_ARGUMENT Staging staging) {
    let_next_kernel_start();
    const auto runs = static_cast<unsigned>(ceil_div(staging.k, kHelperThreads * kStagingThreadElements));
    wait_for_previous_kernel();
#pragma unroll 1
    for (unsigned index = block_index(); index < staging.m * runs; index += block_count()) {
        stage_run<AlignedFloats>(staging, index / runs, index % runs);
    }
}

/// For cards without bf16. A block scales one token by the power of two that brings its largest value near the top of
/// f16, and records the inverse.
__global__ void __launch_bounds__(kHelperThreads) stage_x_scaled(TW_KERNEL_ARGUMENT Staging staging) {
    constexpr int kTargetExponent = 14;
    __shared__ uint32_t largest;
    const int64_t token = block_index();
    if (thread_index() == 0) largest = 0;
    sync_block();
    wait_for_previous_kernel();
    uint32_t own = 0;
    for (int64_t depth = thread_index(); depth < staging.k; depth += kHelperThreads) {
        own = greater(own, float_bits(load_activation(staging.x, token, depth)) & ~kFloatSign);
    }
    atomicMax(&largest, own);
    sync_block();

    const int biased = greater(static_cast<int>(largest >> kFloatMantissaBits) - kTargetExponent, 1);
    if (thread_index() == 0) staging.token_factors[token] = float_from_bits(biased << kFloatMantissaBits);
    const float factor = float_from_bits((2 * kFloatBias - biased) << kFloatMantissaBits);
    for (int64_t depth = thread_index() * kStagingThreadElements; depth < staging.k;
         depth += kHelperThreads * kStagingThreadElements) {
        operands_at(staging, token, depth) = staged_vector(staging, token, depth, factor);
    }
}

}  // namespace tw::gpu

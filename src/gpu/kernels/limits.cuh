// Kernels that do one thing as fast as the card can, to measure its limits.
#pragma once

#include "gpu/kernels/idle_work.cuh"

namespace tw::gpu {

/// Like a product, it reads before the previous kernel has ended, and leaves room for the next.
__global__ void __launch_bounds__(kLimitThreads) read_bytes(const Vector* vectors, int64_t count, float* sink) {
    constexpr int kInFlight = 8;
    let_next_kernel_start();
    uint32_t folded = 0;
    const int64_t stride = int64_t{block_count()} * kLimitThreads;
    for (int64_t first = block_index() * kLimitThreads + thread_index(); first < count; first += kInFlight * stride) {
        Vector loaded[kInFlight] = {};
#pragma unroll
        for (int i = 0; i < kInFlight; ++i) {
            if (first + i * stride < count) loaded[i] = load_fresh(vectors + first + i * stride);
        }
#pragma unroll
        for (const Vector& vector : loaded)
            folded ^= vector.words[0] ^ vector.words[1] ^ vector.words[2] ^ vector.words[3];
    }
    wait_for_previous_kernel();
    consume(static_cast<float>(folded) / 3, sink);
}

/// Each thread does kLimitRoundSums * Atom::kDepth multiply-adds a round.
__global__ void __launch_bounds__(kLimitThreads) repeat_atoms(int rounds, float* sink) {
    Atom::A a;
    Atom::B b;
    int seed = 0;
    for (uint32_t& pair : a) pair = busy_operands(++seed);
    for (uint32_t& pair : b) pair = busy_operands(++seed);
    Atom::Sums sums[kLimitRoundSums / Atom::kC.elements];
    for (Atom::Sums& atom : sums) {
        for (float& sum : atom) sum = static_cast<float>(++seed);
    }
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (Atom::Sums& atom : sums) Atom::multiply<TW_TYPE_F16>(atom, a, b);
    }
#pragma unroll
    for (const Atom::Sums& atom : sums) consume(atom[0], sink);
}

/// Each thread does kLimitRoundSums multiply-adds a round.
__global__ void __launch_bounds__(kLimitThreads) repeat_floats(int rounds, float* sink) {
    const float factor = widen<TW_TYPE_F16>(busy_operands(1));
    float sums[kLimitRoundSums];
#pragma unroll
    for (int i = 0; i < kLimitRoundSums; ++i) sums[i] = static_cast<float>(i);
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (float& sum : sums) sum = fmaf(sum, factor, 1);
    }
#pragma unroll
    for (const float sum : sums) consume(sum, sink);
}

}  // namespace tw::gpu

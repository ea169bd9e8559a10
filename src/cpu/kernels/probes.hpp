// Loops that do nothing but read or multiply, to measure the limits that the kernels are judged against.
#pragma once

#include "cpu/kernels/panel.hpp"

namespace tw::cpu {

template <class Isa>
class Probes {
public:
    static void read(std::span<const std::byte> bytes, int64_t prefetch) {
        const size_t part = bytes.size() / Isa::kReadStreams;
        auto prefetcher =
            Prefetcher<Isa>::in_parts(reinterpret_cast<uintptr_t>(bytes.data()), bytes.size(), prefetch, kCacheLine);
        U32 sum{};
        for (size_t line = 0; line + kCacheLine <= part; line += kCacheLine) {
            TW_UNROLL for (int stream = 0; stream < Isa::kReadStreams; ++stream) {
                if (prefetch != 0) prefetcher.tick();
                TW_UNROLL for (size_t at = 0; at < kCacheLine; at += sizeof sum) sum +=
                    V::template load<U32>(&bytes[stream * part + line + at]);
            }
        }
        consume(sum);
    }

    static int64_t multiply(int64_t rounds, bool exact) {
        constexpr int64_t kOperationsPerRound = 2 * kChains * Isa::kLanes;
        if (exact) {
            run_chains<F32>(rounds, V::repeat(0.75F));
            return rounds * kOperationsPerRound;
        }
        run_chains<U32>(rounds, V::repeat(uint32_t{0x0B050E03}));
        return rounds * kOperationsPerRound * 4;
    }

private:
    using V = Simd<Isa>;
    using F32 = typename Isa::F32;
    using U32 = typename Isa::U32;

    /// Enough independent sums to hide a multiplier's latency, and few enough for sixteen registers.
    static constexpr int kChains = 12;

    template <class Vector>
    static TW_ALWAYS_INLINE void consume(Vector value) {
        asm volatile("" : : "m"(value));
    }

    template <class Vector>
    static void run_chains(int64_t rounds, Vector operand) {
        Vector sums[kChains] = {};
        for (int64_t round = 0; round < rounds; ++round) {
            TW_UNROLL for (Vector& sum : sums) {
                operand = Isa::opaque(operand);
                if constexpr (std::is_same_v<Vector, F32>) {
                    sum = Isa::fma(operand, operand, sum);
                } else {
                    sum = Isa::add_dot(sum, operand, operand);
                }
            }
        }
        TW_UNROLL for (const Vector sum : sums) consume(sum);
    }
};

}  // namespace tw::cpu

// The matrix instruction of the portable kernels on NVIDIA cards: mma.sync m16n8k16.
//
// Weights are A and tokens are the columns of B, so the instruction computes a piece of the transpose of Y.
#pragma once

#include "gpu/cuda/intrinsics.cuh"
#include "layout/tensor_core_shapes.hpp"

namespace tw::gpu {

struct Atom {
    static constexpr int kTokens = kMmaM16N8K16.n;
    static constexpr int kDepth = kMmaM16N8K16.k;
    static constexpr FragmentMap kA = fragment_map(kMmaM16N8K16, Operand::kA);
    static constexpr FragmentMap kC = fragment_map(kMmaM16N8K16, Operand::kC);

    using A = uint32_t[kA.elements / 2];
    using B = uint32_t[kMmaM16N8K16.b_elements / 2];
    using Sums = float[kC.elements];

    /// The row of a strip that the instruction's row holds. A lane has the instruction's rows r and r + 8; packing
    /// makes those neighbours, so that the lane stores them to Y as one pair.
    static TW_HOST_DEVICE constexpr int strip_row(int row) { return row % 8 * 2 + row / 8; }

    /// Where the bit kPairBit is clear, elements e and e | kPairBit of Sums are such a pair.
    static constexpr int kPairBit = 2;

    /// B for two instructions that follow each other in depth. `address(token, vector)` is where shared memory holds
    /// the token's values 8 * vector to 8 * vector + 7.
    template <class Address>
    static TW_DEVICE void load_b(B (&b)[2], int lane, const Address& address) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(b[0][0]), "=r"(b[0][1]), "=r"(b[1][0]), "=r"(b[1][1])
                     : "r"(shared_address(address(lane % kTokens, lane / kTokens)))
                     : "memory");
    }

    template <tw_type Type>
    static TW_DEVICE void multiply(Sums& c, const A& a, const B& b) {
#if TW_SM >= 800
#define TW_MMA(type)                                                           \
    asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type                 \
        ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])                       \
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
        if constexpr (Type == TW_TYPE_F16) {
            TW_MMA("f16");
        } else {
            TW_MMA("bf16");
        }
#undef TW_MMA
#else
        // Turing has f16 only, at half the depth.
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                : "r"(a[2 * half]), "r"(a[2 * half + 1]), "r"(b[half]));
        }
#endif
    }
};

}  // namespace tw::gpu

// The matrix instruction of the portable kernels on AMD cards: MFMA on CDNA and WMMA on RDNA. All that differs between
// them follows from the fragment maps of kInstruction. cuda/atom.cuh says what each member means.
#pragma once

#include "gpu/hip/intrinsics.cuh"

namespace tw::gpu {

struct Atom {
    static constexpr int kTokens = kInstruction.n;
    static constexpr int kDepth = kInstruction.k;
    static constexpr FragmentMap kA = fragment_map(kInstruction, Operand::kA);
    static constexpr FragmentMap kB = fragment_map(kInstruction, Operand::kB);
    static constexpr FragmentMap kC = fragment_map(kInstruction, Operand::kC);

    using A = uint32_t[kA.elements / 2];
    using B = uint32_t[kB.elements / 2];
    using Sums = float[kC.elements];

    /// The lowest bit of a sum's index that changes its row, and how far apart the two rows are: 2 on RDNA3.
    static constexpr int kPairBit = kC.row.of_element(1) != 0 ? 1 : 2;
    static constexpr int kPairDistance = kC.row.of_element(kPairBit);

    /// Moves the bit that tells a pair's rows apart to the bottom.
    static TW_HOST_DEVICE constexpr int strip_row(int row) {
        return (row & -(2 * kPairDistance)) | (row & (kPairDistance - 1)) << 1 | ((row & kPairDistance) != 0 ? 1 : 0);
    }

    template <class Address>
    static TW_DEVICE void load_b(B (&b)[2], int lane, const Address& address) {
        constexpr FragmentMap map = kB;
        constexpr unsigned kVectorOperands = kVectorBytes / kOperandBytes;
        // As many of a lane's operands as are neighbours in depth come in one load.
        constexpr int kRun = map.row.of_element(4) == 4 ? 8 : map.row.of_element(2) == 2 ? 4 : 2;
        struct alignas(kRun * kOperandBytes) Run {
            uint32_t pairs[kRun / 2];
        };
        // RDNA3's fragments are twice the size, and leave no registers to keep these addresses from step to step.
        if constexpr (map.copies() > 1) lane = lane_index();
#pragma unroll
        for (int value = 0; value < 2 * map.elements; value += kRun) {
            const int fragment = value / map.elements;
            const int element = value % map.elements;
            const unsigned depth = fragment * kDepth + map.row(lane, element);
            const std::byte* vector = address(map.column(lane, element), depth / kVectorOperands);
            const Run run = *reinterpret_cast<const Run*>(vector + depth % kVectorOperands * kOperandBytes);
#pragma unroll
            for (int i = 0; i < kRun / 2; ++i) b[fragment][element / 2 + i] = run.pairs[i];
        }
    }

    template <tw_type Type>
    static TW_DEVICE void multiply(Sums& c, const A& a, const B& b) {
        run_instruction<Type>(c, a, b);
    }
};

}  // namespace tw::gpu

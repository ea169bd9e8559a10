// What kernels and codecs hand each other.
#pragma once

#include "gpu/kernels/fragments.cuh"

namespace tw::gpu {

/// One strip's k-step, in global or shared memory.
struct PackedUnit {
    const std::byte* bytes;
    int couples;     ///< Fewer than kStepCouples at the end of some rows.
    bool is_padded;  ///< Whether the room of the missing couples may be read.

    template <class Piece>
    TW_DEVICE const Piece* as() const {
        return reinterpret_cast<const Piece*>(bytes);
    }

    TW_DEVICE bool may_read(int couple) const { return is_padded || couple < couples; }
};

/// Sums of squares: of some weights, and of their errors as operands of each type.
struct Squares {
    float weights = 0;
    float f16 = 0;
    float bf16 = 0;

    TW_DEVICE void add(const Squares& more) { *this = {weights + more.weights, f16 + more.f16, bf16 + more.bf16}; }
};

/// One block's part of MatrixMeasures.
struct BlockMeasures {
    float span = 0;
    float largest = 0;
    Squares squares;

    TW_DEVICE void add(float weight, float f16, float bf16) {
        largest = fmaxf(largest, fabsf(weight));
        squares.add({weight * weight, (f16 - weight) * (f16 - weight), (bf16 - weight) * (bf16 - weight)});
    }
};

}  // namespace tw::gpu

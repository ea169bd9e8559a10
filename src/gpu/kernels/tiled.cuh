// The portable product for any number of tokens.
//
// The warps of a block share X, which passes through a ring of slices in shared memory. Each warp has strips of its
// own, so weights go straight to registers, a whole k-step ahead of their use.
#pragma once

#include "gpu/kernels/work.cuh"

namespace tw::gpu {

/// The ring of X. The whole block calls each method together.
template <KernelShape Shape>
class SliceRing {
    using Shared = SharedX<kSliceDepth>;
    static constexpr int kThreads = Shape.warps * kLanes;
    static constexpr int kStageBytes = Shape.tokens * kSliceBytes;

public:
    TW_DEVICE SliceRing(const Activations& x, const Segment& segment, const TileBounds& bounds)
        : stride_(x.stride * kOperandBytes),
          next_(static_cast<const std::byte*>(x.data) + bounds.first_token * stride_ +
                int64_t{segment.first_step} * kStepDepth * kOperandBytes),
          tokens_(bounds.tokens),
          left_(segment.steps * kStepSlices) {
#pragma unroll
        for (int i = 0; i < kTiledStages - 1; ++i) fetch();
    }

    /// Waits for the next slice, and refills the stage of the one before.
    TW_DEVICE Shared take() {
        wait_for_copies<kTiledStages - 2>();
        sync_block();
        fetch();
        return stage(filling_.stage);
    }

private:
    static TW_DEVICE Shared stage(int index) { return Shared(dynamic_shared() + index * kStageBytes); }

    /// Tokens past the tile's last repeat it; their sums are dropped.
    TW_DEVICE void fetch() {
        if (left_-- > 0) {
#pragma unroll
            for (int first = 0; first < Shape.tokens * Shared::kTokenVectors; first += kThreads) {
                const unsigned index = first + thread_index();
                const int token = static_cast<int>(index / Shared::kTokenVectors);
                const int vector = static_cast<int>(index % Shared::kTokenVectors);
                if (first + kThreads > Shape.tokens * Shared::kTokenVectors && token >= Shape.tokens) break;
                copy_vector(stage(filling_.stage).address(token, vector),
                            next_ + lesser(token, tokens_ - 1) * stride_ + vector * kVectorBytes);
            }
            next_ += kSliceBytes;
        }
        end_copy_group();
        filling_.advance(kTiledStages);
    }

    int64_t stride_;
    const std::byte* next_;
    int tokens_;
    int left_;
    RingCursor filling_;
};

/// One strip's unit in registers. Each part is replaced by the next unit's as soon as it has been decoded.
template <class Codec, tw_type Type>
class StripReader {
public:
    TW_DEVICE void start(const typename Codec::Unit* unit, int lane) {
        unit_ = unit;
        header_ = Codec::load_header(*unit, lane);
#pragma unroll
        for (int slice = 0; slice < kStepSlices; ++slice) slices_[slice] = Codec::load_slice(*unit, slice, lane);
    }

    TW_DEVICE void begin_step(WeightFactors factors, bool is_last, int lane) {
        scales_ = Codec::template scales<Type>(header_, factors);
        if (!is_last) ++unit_;
        header_ = Codec::load_header(*unit_, lane);
    }

    TW_DEVICE void decode(Couple& a, int couple, int lane) {
        const int slice = couple / kSliceCouples;
        Codec::template decode<Type>(a, slices_[slice], couple, scales_, lane);
        if ((couple + 1) % kSliceCouples == 0) slices_[slice] = Codec::load_slice(*unit_, slice, lane);
    }

private:
    const typename Codec::Unit* unit_;
    typename Codec::Header header_;
    typename Codec::Scales scales_;
    typename Codec::Slice slices_[kStepSlices];
};

template <class Codec, tw_type Type, int Strips, int Atoms>
TW_DEVICE void multiply_slice(Atom::Sums (&sums)[Strips][Atoms], StripReader<Codec, Type> (&readers)[Strips], int slice,
                              const SharedX<kSliceDepth>& x, int lane) {
#pragma unroll
    for (int couple = 0; couple < kSliceCouples; ++couple) {
        Couple a[Strips];
#pragma unroll
        for (int s = 0; s < Strips; ++s) readers[s].decode(a[s], slice * kSliceCouples + couple, lane);
#pragma unroll
        for (int atom = 0; atom < Atoms; ++atom) {
            Atom::B b[2];
            x.load(b, couple, lane, [&](int column) { return atom * Atom::kTokens + column; });
#pragma unroll
            for (int i = 0; i < 2 * Strips; ++i) {
                Atom::multiply<Type>(sums[i % Strips][atom], a[i % Strips][i / Strips], b[i / Strips]);
            }
        }
    }
}

/// X is of the operand type and aligned to vectors.
template <class Codec, tw_type Type, int Tokens, int Warps, int Strips>
__global__ void __launch_bounds__(Warps* kLanes, 2) multiply_tiled(TW_KERNEL_ARGUMENT Product product) {
    if constexpr (kHasBfloat || Type == TW_TYPE_F16) {
        const int lane = lane_index();
        const int first_strip = warp_index() * Strips;
        for_each_segment(product.schedule, [&](const Segment& segment, const TileBounds& bounds) {
            StripReader<Codec, Type> readers[Strips];
#pragma unroll
            for (int s = 0; s < Strips; ++s)
                readers[s].start(first_unit<Codec>(product, segment, bounds, first_strip + s), lane);

            wait_for_previous_kernel();
            SliceRing<KernelShape{Family::kTiled, Tokens, Warps, Strips}> ring(product.x, segment, bounds);
            Atom::Sums sums[Strips][Tokens / Atom::kTokens] = {};
#pragma unroll 1
            for (int left = segment.steps; left > 0; --left) {
#pragma unroll
                for (auto& reader : readers) reader.begin_step(product.factors, left == 1, lane);
#pragma unroll
                for (int slice = 0; slice < kStepSlices; ++slice)
                    multiply_slice(sums, readers, slice, ring.take(), lane);
            }
            write_fragments(product, segment, bounds, sums, first_strip, lane_index());
            sync_block();
        });
    }
}

}  // namespace tw::gpu

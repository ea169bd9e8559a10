// Brings X to one warp of the small kernel, a k-step at a time: wide loads into registers, rounding if X is f32, and a
// pass through shared memory that deals the values out as B fragments.
#pragma once

#include "gpu/kernels/work.cuh"

namespace tw::gpu {

template <tw_type Source, int Tokens, bool HasTails>
class StepLoader {
    static constexpr int kTokenBytes = kStepDepth * sizeof(Element<Source>);
    static constexpr int kTokenVectors = kTokenBytes / kVectorBytes;

    static constexpr int kVectors = ceil_div(Tokens * kTokenVectors, kLanes);

    /// Up to this, the next step's vectors fit in registers beside the work on this one.
    static constexpr bool kPrefetches = kVectors <= 8;

    static_assert(Tokens <= Atom::kTokens);

public:
    TW_DEVICE StepLoader(const Activations& x, const TileBounds& bounds, int first_step, int slices, std::byte* shared,
                         int lane)
        : stride_(x.stride * sizeof(Element<Source>)),
          next_(static_cast<const std::byte*>(x.data) + bounds.first_token * stride_ +
                int64_t{first_step} * kTokenBytes),
          factor_(x.factor),
          tokens_(bounds.tokens),
          slices_(slices),
          shared_(shared),
          lane_(lane) {}

    /// Must come before each next_step().
    TW_DEVICE void prefetch() {
        if constexpr (kPrefetches) load();
    }

    TW_DEVICE void next_step() {
        if constexpr (!kPrefetches) load();
        for_each_vector([&](const Vector& loaded, int token, unsigned vector) {
            if constexpr (Source == TW_TYPE_F32) {
                reinterpret_cast<uint2*>(shared_.address(token, vector / 2))[vector % 2] =
                    round_to_bfloats(loaded, factor_);
            } else {
                *reinterpret_cast<Vector*>(shared_.address(token, vector)) = loaded;
            }
        });
        sync_warp();
#pragma unroll
        for (int couple = 0; couple < kStepCouples; ++couple) {
            shared_.load(b_[couple], couple, lane_, [](unsigned column) { return column % Tokens; });
        }
    }

    template <tw_type Type>
    TW_DEVICE void multiply(Atom::Sums& sums, const Couple& a, int couple) const {
        Atom::multiply<Type>(sums, a[0], b_[couple][0]);
        Atom::multiply<Type>(sums, a[1], b_[couple][1]);
    }

private:
    /// Calls visit(loaded vector, token, its place in the token) for each of this lane's vectors.
    template <class Visit>
    TW_DEVICE void for_each_vector(const Visit& visit) {
#pragma unroll
        for (int i = 0; i < kVectors; ++i) {
            const unsigned index = i * kLanes + lane_;
            const int token = (kLanes <= kTokenVectors ? i * kLanes : index) / kTokenVectors;
            if (token < Tokens) visit(loaded_[i], token, index % kTokenVectors);
        }
    }

    /// Tokens past the tile's last repeat it; their sums are dropped.
    TW_DEVICE void load() {
        // Opaque, or each token's address would be worked out once and held in registers throughout.
        const int last = opaque(tokens_ - 1);
        for_each_vector([&](Vector& loaded, int token, int vector) {
            const std::byte* from = next_ + (token == 0 ? 0 : lesser(token, last)) * stride_ + vector * kVectorBytes;
            loaded = !HasTails || vector / (kTokenVectors / kStepSlices) < slices_ ? load_fresh(from) : Vector{};
        });
        slices_ -= kStepSlices;
        next_ += kTokenBytes;
    }

    int64_t stride_;
    const std::byte* next_;
    float factor_;
    int tokens_;
    int slices_;  ///< That X has, from `next_` on.
    SharedX<kStepDepth> shared_;
    int lane_;
    Vector loaded_[kVectors];
    Atom::B b_[kStepCouples][2];
};

}  // namespace tw::gpu

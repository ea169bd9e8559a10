// A weight matrix or a stack of experts on a GPU: packed into strips, or borrowed.
#pragma once

#include "backend/backend.hpp"
#include "gpu/runtime.hpp"
#include "gpu/scaling.hpp"

namespace tw::gpu {

/// A kernel that touched host memory would take the process's whole GPU context down with it.
void require_reachable(const runtime::Gpu& gpu, const void* address, const char* name);

class GpuWeights final : public Weights {
public:
    /// Packs the rows, which may be in host or device memory, or borrows them from device memory.
    GpuWeights(const runtime::Gpu& gpu, const WeightsDescription& weights, const SourceRows& source);

    [[nodiscard]] size_t held_bytes() const override;
    void look_up(const Lookup& lookup) const override;
    void look_up_on_host(const Lookup& lookup) const override;

    /// Null if they are borrowed. Each expert starts a strip.
    [[nodiscard]] const std::byte* strips() const { return packed_.get(); }
    [[nodiscard]] const Scaling& scaling() const { return scaling_; }

    void queue_borrowed_packing(std::byte* strips, void* stream) const;

private:
    template <class Visit>
    void for_each_run(const BlockRows& all, int64_t most_rows, const Visit& visit) const;
    void pack_in_pieces(const BlockRows& all, MatrixMeasures* measured);
    void queue_packing(const BlockRows& rows, std::byte* strips, void* stream) const;
    void queue_lookup(const Lookup& lookup) const;

    const runtime::Gpu& gpu_;
    WeightsDescription description_;
    runtime::Allocation packed_;
    BlockRows borrowed_;
    Scaling scaling_;
};

inline const GpuWeights& gpu_weights(const Part& part) {
    return static_cast<const GpuWeights&>(*part.weights);
}

}  // namespace tw::gpu

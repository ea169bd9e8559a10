// The kernels' addresses, for host code that a plain C++ compiler builds. Each is null where there is no such kernel.
#pragma once

#include <cstdint>

#include "gpu/formats.hpp"
#include "tilewright/base.h"
#include "tilewright/context.h"

namespace tw::gpu {

template <Group Formats>
struct GroupEntries {
    static const void* product(int variant, tw_type x_type);
    static const void* pack();
    static const void* measure();
    static const void* look_up();
};

/// visit.operator()<group>() for the format's group.
template <class Visit>
const void* with_group(int32_t format, const Visit& visit) {
    switch (gpu_format(format).group) {
        case Group::kQ4K: return visit.template operator()<Group::kQ4K>();
        case Group::kSuperBlocks: return visit.template operator()<Group::kSuperBlocks>();
        case Group::kBlocks: return visit.template operator()<Group::kBlocks>();
        case Group::kFloats: break;
    }
    return visit.template operator()<Group::kFloats>();
}

/// Takes a Product. `variant` indexes kKernels, and `x_type` is that of the X that the kernel reads.
const void* portable_entry(int32_t format, int variant, tw_type x_type);

/// Takes BlockRows and the address of their strips.
const void* pack_entry(int32_t format);

/// Takes BlockRows and the address of MatrixMeasures, and has a block for each strip.
const void* measure_entry(int32_t format);

/// Takes a RowLookup.
const void* look_up_entry(int32_t format);

enum class StagingKind { kAny, kAlignedFloats, kScaled };

/// Takes a Staging.
const void* staging_entry(StagingKind kind);

/// Takes a Product and a FixUp.
const void* fix_up_entry();

/// Takes a Routing, and two counters for each expert and one more as dynamic shared memory.
const void* route_entry();

/// Takes a Finishing.
const void* finish_entry();

/// Each takes the arguments of its kernel in kernels/limits.cuh.
const void* limit_entry(tw_limit limit);

}  // namespace tw::gpu

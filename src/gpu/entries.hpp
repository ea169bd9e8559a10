// The kernels' addresses, for host code that a plain C++ compiler builds. Each is null where there is no such kernel.
#pragma once

#include <cstdint>

#include "tilewright/base.h"
#include "tilewright/context.h"

namespace tw::gpu {

/// Takes a Product. `variant` indexes kKernels, and `x_type` is that of the X that the kernel reads.
const void* portable_entry(int32_t format, int variant, tw_type x_type);

/// Takes a Packing.
const void* pack_entry(int32_t format);

enum class StagingKind { kAny, kAlignedFloats, kScaled };

/// Takes a Staging.
const void* staging_entry(StagingKind kind);

/// Takes a Product and a FixUp.
const void* fix_up_entry();

/// Each takes the arguments of its kernel in kernels/limits.cuh.
const void* limit_entry(tw_limit limit);

}  // namespace tw::gpu

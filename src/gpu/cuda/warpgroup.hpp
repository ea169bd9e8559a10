// The host's side of the sm_90 kernel.
#pragma once

#include <cuda.h>

#include <cstdint>

#include "gpu/formats.hpp"
#include "tilewright/base.h"

namespace tw::gpu {

/// Whether the build includes sm_90a.
#ifdef TW_BUILDS_WARPGROUPS
inline constexpr bool kBuildsWarpgroups = true;
#else
inline constexpr bool kBuildsWarpgroups = false;
#endif

/// Takes a Product and the CUtensorMap of its X. Null if `variant` is of another family.
template <Group Formats>
const void* warpgroup_entry(int variant, tw_type x_type);

/// Like limit_entry(TW_LIMIT_MULTIPLY), with wgmma.
const void* warpgroup_limit_entry();

}  // namespace tw::gpu

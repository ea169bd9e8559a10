// The portable kernels for float weights.
#include "gpu/kernels/group_entries.cuh"

template struct tw::gpu::GroupEntries<tw::gpu::Group::kFloats>;

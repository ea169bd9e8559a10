// The portable kernels for Q4_K.
#include "gpu/kernels/group_entries.cuh"

template struct tw::gpu::GroupEntries<tw::gpu::Group::kQ4K>;

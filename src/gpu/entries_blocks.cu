// The portable kernels for the formats of 32 weights a block.
#include "gpu/kernels/group_entries.cuh"

template struct tw::gpu::GroupEntries<tw::gpu::Group::kBlocks>;

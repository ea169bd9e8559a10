// The portable kernels for the other formats of 256 weights a block.
#include "gpu/kernels/group_entries.cuh"

template struct tw::gpu::GroupEntries<tw::gpu::Group::kSuperBlocks>;

// The sm_90 kernels for the formats of 32 weights a block.
#include "gpu/cuda/warpgroup.cuh"

template const void* tw::gpu::warpgroup_entry<tw::gpu::Group::kBlocks>(int, tw_type);

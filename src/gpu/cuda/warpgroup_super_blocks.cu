// The sm_90 kernels for the other formats of 256 weights a block.
#include "gpu/cuda/warpgroup.cuh"

template const void* tw::gpu::warpgroup_entry<tw::gpu::Group::kSuperBlocks>(int, tw_type);

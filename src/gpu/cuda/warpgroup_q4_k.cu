// The sm_90 kernels for Q4_K.
#include "gpu/cuda/warpgroup.cuh"

template const void* tw::gpu::warpgroup_entry<tw::gpu::Group::kQ4K>(int, tw_type);

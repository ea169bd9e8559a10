// The sm_90 kernels for float weights.
#include "gpu/cuda/warpgroup.cuh"

template const void* tw::gpu::warpgroup_entry<tw::gpu::Group::kFloats>(int, tw_type);

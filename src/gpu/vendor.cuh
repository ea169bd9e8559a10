// All that kernels need from a GPU's maker: the Atom, which is one matrix instruction, and the intrinsics. Everything
// under kernels/ is written over these two headers alone.
#pragma once

#ifdef __CUDACC__
#include "gpu/cuda/atom.cuh"
#include "gpu/cuda/intrinsics.cuh"
#else
#include "gpu/hip/atom.cuh"
#include "gpu/hip/intrinsics.cuh"
#endif

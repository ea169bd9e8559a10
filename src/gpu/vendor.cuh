// All that kernels need from a GPU's maker: the Atom, which is one matrix instruction, and the intrinsics. Everything
// under kernels/ is written over these two headers alone.
#pragma once

#include "gpu/cuda/atom.cuh"
#include "gpu/cuda/intrinsics.cuh"

// The portable kernels, for the host's compiler.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "gpu/entries.cu"
#include "gpu/entries_blocks.cu"
#include "gpu/entries_floats.cu"
#include "gpu/entries_q4_k.cu"
#include "gpu/entries_super_blocks.cu"
// NOLINTEND(bugprone-suspicious-include)

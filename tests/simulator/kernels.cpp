// The portable kernels, for the host's compiler.
#include "gpu/entries.cu"  // NOLINT(bugprone-suspicious-include)

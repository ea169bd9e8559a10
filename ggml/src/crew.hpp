// Runs an operation on the threads that ggml is computing its graph with.
#pragma once

#include "host.hpp"

namespace tw::ggml {

/// What run_together() needs of ggml's work buffer.
size_t crew_bytes(int threads);

/// Every thread of the graph calls it. ggml gives an operation no way to fail, so a failure is logged and the result is
/// filled with NaN.
void run_together(const ggml_compute_params& thread, const ggml_tensor& op) noexcept;

}  // namespace tw::ggml

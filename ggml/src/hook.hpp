// Where ggml's CPU back end hands operations to the module.
//
// A back end that ran beside the CPU's would cut each layer into eight graphs, copy every result between buffers, and
// need threads of its own. So the module's buffer type joins the CPU back end's own list of extra ones instead, and
// its operations run in the middle of ggml's graph, on ggml's threads.
#pragma once

#include "host.hpp"

namespace tw::ggml {

::ggml::cpu::extra_buffer_type& hook();

/// Puts the module's buffer type first in that list. Throws if it is too late for that.
void install_hook();

/// How many operations of a kind tilewright has run in this process.
int64_t runs_of(ggml_op op);

}  // namespace tw::ggml

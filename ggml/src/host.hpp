// The ggml that loaded the module.
#pragma once

#include <ggml-backend-impl.h>
#include <traits.h>

#include <vector>

namespace tw::ggml {

struct Host {
    ggml_backend_dev_t cpu;
    /// The CPU back end offers each operation to these, in order, before it runs its own kernel.
    std::vector<ggml_backend_buffer_type_t>& extra_buffer_types;
    /// The same list as programs see it. It is copied from the other at the first call.
    ggml_backend_dev_get_extra_bufts_t published_buffer_types;
    ggml_backend_set_n_threads_t set_threads;
    void (*barrier)(ggml_threadpool* pool);
};

/// The first call throws, with the reason, if this is not the ggml that the module was built for.
const Host& host();

}  // namespace tw::ggml

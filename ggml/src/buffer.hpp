// The buffer type that llama.cpp puts weights in.
#pragma once

#include <ggml-backend-impl.h>

#include "weight.hpp"

namespace tw::ggml {

ggml_backend_buffer_type_t buffer_type();

inline bool is_in_our_buffer(const ggml_tensor& tensor) {
    return tensor.buffer != nullptr && tensor.buffer->buft == buffer_type();
}

/// What holds a tensor's bytes, or those that it is a view of. Null if they are simply at its address.
Weight* weight_of(const ggml_tensor& tensor);

/// Packed where that can be, and otherwise borrowed.
Executor executor_of(const ggml_tensor& weights, bool needs_stack = false);

}  // namespace tw::ggml

// tilewright's C ABI, as the module uses it.
#pragma once

#include <ggml.h>
#include <tilewright/tilewright.h>

#include <memory>
#include <stdexcept>

namespace tw::ggml {

using Executor = std::shared_ptr<const tw_executor>;

inline void check(tw_status status) {
    if (status != TW_OK) throw std::runtime_error(tw_last_error());
}

/// Makes an object with a create function that ends in an `out` parameter.
template <class T, void (*Destroy)(T*), class Create, class... Arguments>
auto make(Create create, Arguments... arguments) {
    T* made = nullptr;
    check(create(arguments..., &made));
    return std::unique_ptr<T, void (*)(T*)>(made, Destroy);
}

/// It has one thread, so tilewright never starts any: all the work is done on ggml's.
tw_context* context();

/// Whether tilewright takes over weights of this type. Floats gain nothing by it.
bool has_kernels(ggml_type type);

/// Contiguous weights, as one matrix or as a stack of them.
struct Shape {
    ggml_type type;
    int64_t n;
    int64_t k;
    int64_t experts;  ///< 0 unless it is a stack.

    static Shape of(const ggml_tensor& weights, bool needs_stack = false);

    [[nodiscard]] int64_t rows() const { return experts == 0 ? n : experts * n; }
    [[nodiscard]] size_t row_bytes() const { return ggml_row_size(type, k); }
    [[nodiscard]] size_t bytes() const { return rows() * row_bytes(); }
    bool operator==(const Shape&) const = default;
};

Executor make_executor(const Shape& shape, const void* blocks, uint32_t flags);

}  // namespace tw::ggml

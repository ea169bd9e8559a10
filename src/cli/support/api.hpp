// The C API as C++ likes it: failures throw, results are returned, and handles release themselves.
#pragma once

#include <memory>
#include <tuple>
#include <type_traits>

#include "cli/support/error.hpp"
#include "tilewright/tilewright.h"

namespace tw::cli {

/// Throws the library's message unless the call succeeded.
inline void check(tw_status status) {
    if (status != TW_OK) throw Failure(tw_last_error());
}

/// Calls a function whose last parameter is its result, and returns that: `call(tw_context_get, context, key)`.
template <class... Parameters, class... Arguments>
auto call(tw_status (*function)(Parameters...), const Arguments&... arguments) {
    using Out = std::tuple_element_t<sizeof...(Parameters) - 1, std::tuple<Parameters...>>;
    std::remove_pointer_t<Out> out{};
    check(function(arguments..., &out));
    return out;
}

/// Owns a handle, and passes for it: `const Context context(call(tw_context_create, "cpu", 0))`.
template <class T, void (*Destroy)(T*)>
class Handle {
public:
    explicit Handle(T* handle = nullptr) : handle_(handle, Destroy) {}
    operator T*() const { return handle_.get(); }

private:
    std::unique_ptr<T, void (*)(T*)> handle_;
};

using Context = Handle<tw_context, tw_context_destroy>;
using Executor = Handle<tw_executor, tw_executor_destroy>;
using PlanOptions = Handle<tw_plan_options, tw_plan_options_destroy>;
using Gguf = Handle<tw_gguf, tw_gguf_destroy>;
using Plan = Handle<tw_plan, tw_plan_destroy>;
using Tiling = Handle<tw_tiling, tw_tiling_destroy>;
using Geometry = Handle<tw_geometry, tw_geometry_destroy>;

}  // namespace tw::cli

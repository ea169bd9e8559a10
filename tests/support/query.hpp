// Calls a getter of the C API that must succeed, and returns what it gave.
#pragma once

#include <cstdint>

#include "support/check.hpp"

namespace tw::test {

/// query(tw_geometry_get, geometry, key) is the int64_t that the call writes to its last parameter.
template <class Result = int64_t, class Getter, class... Arguments>
Result query(Getter getter, const Arguments&... arguments) {
    Result result{};
    assert_ok(getter(arguments..., &result));
    return result;
}

}  // namespace tw::test

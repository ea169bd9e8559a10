// Arithmetic on sizes that come from callers or files. `what` names the quantity in the error.
#pragma once

#include <cstdint>

#include "base/error.hpp"

namespace tw {

inline int64_t checked_mul(int64_t a, int64_t b, const char* what) {
    int64_t product = 0;
    if (__builtin_mul_overflow(a, b, &product)) fail(TW_ERR_OVERFLOW, what, " overflows 64 bits: ", a, " * ", b);
    return product;
}

inline int64_t checked_add(int64_t a, int64_t b, const char* what) {
    int64_t sum = 0;
    if (__builtin_add_overflow(a, b, &sum)) fail(TW_ERR_OVERFLOW, what, " overflows 64 bits: ", a, " + ", b);
    return sum;
}

}  // namespace tw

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

/// Throws TW_ERR_INVALID_ARGUMENT unless least <= value <= most.
inline void require_range(int64_t value, int64_t least, int64_t most, const char* what) {
    require(value >= least, what, " must be at least ", least, ", not ", value);
    require(value <= most, what, " must be at most ", most, ", not ", value);
}

/// Throws TW_ERR_INVALID_ARGUMENT unless 0 <= index < count.
inline void require_index(int64_t index, int64_t count, const char* what) {
    require(index >= 0 && index < count, what, " ", index, " is out of range: there are ", count);
}

}  // namespace tw

// Small integer helpers for host and device code.
#pragma once

#include <type_traits>

#include "base/portability.hpp"

namespace tw {

/// ceil(a / b) for a >= 0 and b > 0. Cannot overflow.
template <class T>
TW_HOST_DEVICE constexpr T ceil_div(T a, std::type_identity_t<T> b) {
    return a / b + (a % b != 0 ? 1 : 0);
}

template <class T>
TW_HOST_DEVICE constexpr T round_up(T a, std::type_identity_t<T> multiple) {
    return ceil_div(a, multiple) * multiple;
}

template <class T>
TW_HOST_DEVICE constexpr T round_down(T a, std::type_identity_t<T> multiple) {
    return a / multiple * multiple;
}

/// std::min and std::max take references, which device code cannot bind to a constexpr constant.
template <class T>
TW_HOST_DEVICE constexpr T lesser(T a, std::type_identity_t<T> b) {
    return b < a ? b : a;
}

template <class T>
TW_HOST_DEVICE constexpr T greater(T a, std::type_identity_t<T> b) {
    return a < b ? b : a;
}

template <class T>
TW_HOST_DEVICE constexpr bool is_power_of_two(T a) {
    return a > 0 && (a & (a - 1)) == 0;
}

}  // namespace tw

// A run of iterations, tiles, workers or slots.
#pragma once

#include <cstdint>

#include "base/portability.hpp"

namespace tw {

/// `first` is included and `end` is not.
struct IndexRange {
    int32_t first = 0;
    int32_t end = 0;

    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t size() const { return end - first; }
    [[nodiscard]] TW_HOST_DEVICE constexpr bool empty() const { return end <= first; }

    friend constexpr bool operator==(const IndexRange&, const IndexRange&) = default;
};

}  // namespace tw

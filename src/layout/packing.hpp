// Where an element lands in a packed panel or in swizzled shared memory.
#pragma once

#include <cstdint>

#include "base/portability.hpp"

namespace tw {

/// A panel is `panel` rows of A, or columns of B, over `depth` steps; the values of one step lie together.
/// `outer` is the row of A or the column of B. A partial last panel keeps its full width.
template <class Index>
TW_HOST_DEVICE constexpr Index panel_index(Index outer, Index step, Index panel, Index depth) {
    return (outer / panel * depth + step) * panel + outer % panel;
}

/// Shared memory has 32 banks of one 4-byte word each.
inline constexpr int kBanks = 32;

/// trueno's swizzle. It spreads a column over all banks only for rows of 32 words.
template <class Index>
TW_HOST_DEVICE constexpr Index xor_swizzle(Index index) {
    return index ^ (index / kBanks);
}

template <class Index>
TW_HOST_DEVICE constexpr Index xor_unswizzle(Index swizzled) {
    Index index = 0;
    for (; swizzled != 0; swizzled /= kBanks) index ^= swizzled;
    return index;
}

/// Spreads a column over all banks for any row width, stays within each aligned run of 32 words, and is its own
/// inverse. A width of 2^p times an odd number visits only every 2^p-th bank and comes back to the same one after
/// 32 / 2^p rows, so we XOR the bank with the number of that round. An odd width is left alone.
template <class Index>
TW_HOST_DEVICE constexpr Index row_swizzle(Index index, Index row_words) {
    const Index even_part = row_words & (~row_words + 1);
    if (even_part >= kBanks) return index ^ (index / row_words % kBanks);
    return index ^ (index / (row_words / even_part * kBanks) % even_part);
}

}  // namespace tw

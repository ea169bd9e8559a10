// The shape of a product or of a piece of one, and the three nested sizes that a plan cuts it into.
#pragma once

#include <cstdint>

namespace tw {

/// m rows by n columns of the output, over a depth of k. In Y = X * transpose(W), m counts tokens and n rows of W.
struct Tile {
    int64_t m = 0;
    int64_t n = 0;
    int64_t k = 0;

    friend constexpr bool operator==(const Tile&, const Tile&) = default;
};

struct TileHierarchy {
    Tile macro;  ///< What all units work on together, in the last-level cache.
    Tile midi;   ///< One worker's tile, and the k-step that a schedule counts in.
    Tile micro;  ///< The register tile of one core or one warp.

    friend constexpr bool operator==(const TileHierarchy&, const TileHierarchy&) = default;
};

}  // namespace tw

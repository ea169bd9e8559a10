// Checks of layouts that come from callers. Host only: each throws an Error that names the rule and the values.
#pragma once

#include <cstdint>
#include <string>

#include "layout/tile.hpp"

namespace tw {

/// Writes "4x8x64" into a message.
void append_text(std::string& text, const Tile& tile);

/// Each side is positive, each tile fits inside the one that holds it (else TW_ERR_TILE_HIERARCHY) and divides it in
/// m, n and k (else TW_ERR_TILE_DIVISIBILITY).
void validate(const TileHierarchy& tiles);

}  // namespace tw

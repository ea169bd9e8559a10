// What stands behind tw_geometry and tw_tiling, for the entry points that take or make them.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "layout/tile.hpp"
#include "layout/tile_grid.hpp"
#include "tilewright/format.h"
#include "tilewright/tiling.h"

struct tw_geometry {
    static constexpr int64_t kDefaultAlignment = 16;

    /// Throws as tw_geometry_create() documents.
    explicit tw_geometry(const tw::Tile& sides, int64_t alignment_bytes = kDefaultAlignment);

    /// A and B in the given formats, and C in f32.
    [[nodiscard]] int64_t working_set(int32_t a_format, int32_t b_format) const;

    tw::Tile tile;
    int64_t alignment;
    std::string text;
};

struct tw_tiling {
    /// `tiles` are in the given orientation; a plan's are in the default one.
    tw_tiling(std::string title, tw_tiling_backend label, const tw::TileHierarchy& tiles,
              int32_t weights_format = TW_FORMAT_F32, tw_orientation weights_side = TW_WEIGHTS_ALONG_N,
              int64_t alignment = tw_geometry::kDefaultAlignment);

    /// The tiles as their maker wrote them.
    [[nodiscard]] tw::TileHierarchy tiles() const {
        return {levels[TW_LEVEL_MACRO].tile, levels[TW_LEVEL_MIDI].tile, levels[TW_LEVEL_MICRO].tile};
    }

    /// The tiles of Y = X * transpose(W), where m counts tokens and n rows of W. They have not been validated.
    [[nodiscard]] tw::TileHierarchy product_tiles() const {
        return orientation == TW_WEIGHTS_ALONG_M ? tw::transposed(tiles()) : tiles();
    }

    std::string name;
    tw_tiling_backend backend;
    tw_orientation orientation;
    int32_t format;
    std::array<tw_geometry, 3> levels;  ///< By tw_level.
};

namespace tw::api {

struct LevelTraits {
    const char* name;
    int64_t cache_bytes;
    int64_t latency_cycles;
    tw_locality locality;
};

/// Throws unless `level` is a tw_level.
const LevelTraits& level_traits(int32_t level);

/// The number that a tw_region_key names.
int64_t region_value(const TileRegion& region, bool is_clipped, int32_t key);

}  // namespace tw::api

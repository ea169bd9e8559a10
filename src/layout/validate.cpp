#include "layout/validate.hpp"

#include <array>

#include "base/error.hpp"

namespace tw {
namespace {

struct Nesting {
    const char* outer_name;
    const char* inner_name;
    Tile outer;
    Tile inner;
};

struct Side {
    const char* name;
    int64_t Tile::* size;
};

constexpr std::array<Side, 3> kSides{{{"M", &Tile::m}, {"N", &Tile::n}, {"K", &Tile::k}}};

void check_nesting(std::initializer_list<Nesting> nestings) {
    for (const auto& [outer_name, inner_name, outer, inner] : nestings) {
        if (inner.m > outer.m || inner.n > outer.n || inner.k > outer.k) {
            fail(TW_ERR_TILE_HIERARCHY, outer_name, "/", inner_name, ": the ", inner_name, " tile ", inner,
                 " exceeds the ", outer_name, " tile ", outer);
        }
    }
    for (const auto& [dimension, size] : kSides) {
        for (const auto& [outer_name, inner_name, outer, inner] : nestings) {
            if (outer.*size % inner.*size == 0) continue;
            fail(TW_ERR_TILE_DIVISIBILITY, outer_name, "/", inner_name, ": in ", dimension, ", ", outer.*size,
                 " is not a multiple of ", inner.*size);
        }
    }
}

}  // namespace

void append_text(std::string& text, const Tile& tile) {
    text += concat(tile.m, "x", tile.n, "x", tile.k);
}

void validate(const Tile& tile) {
    require(tile.m > 0 && tile.n > 0 && tile.k > 0, "every side of a tile must be positive, not ", tile);
}

void validate(const TileHierarchy& tiles) {
    for (const Tile& tile : {tiles.macro, tiles.midi, tiles.micro}) validate(tile);
    check_nesting({{"macro", "midi", tiles.macro, tiles.midi}, {"midi", "micro", tiles.midi, tiles.micro}});
}

void validate(const WorkgroupShape& shape) {
    check_nesting(
        {{"workgroup", "subgroup", {shape.tile_y, shape.tile_x, 1}, {shape.subgroup_y, shape.subgroup_x, 1}}});
}

}  // namespace tw

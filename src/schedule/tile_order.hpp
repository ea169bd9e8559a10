// The order in which a schedule numbers output tiles: bands of tile rows, each filled column by column, so that tiles
// which run at the same time share their operands. Five rows and three columns, in bands of three:
//
//      0  3  6
//      1  4  7
//      2  5  8
//      9 11 13
//     10 12 14
#pragma once

#include <cstdint>

#include "base/arithmetic.hpp"
#include "base/fast_division.hpp"
#include "schedule/range.hpp"

namespace tw {

struct TilePosition {
    int32_t row = 0;
    int32_t column = 0;
};

class TileOrder {
public:
    constexpr TileOrder() = default;

    /// rows * columns is below 2^31, and swizzle is at least 1.
    TW_HOST_DEVICE constexpr TileOrder(int32_t rows, int32_t columns, int32_t swizzle)
        : rows_(rows),
          columns_(columns),
          bands_(ceil_div(rows, swizzle)),
          height_(lesser(swizzle, rows)),
          last_height_(rows - (bands_ - 1) * height_.value()),
          band_tiles_(height_.value() * columns) {}

    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t rows() const { return rows_; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t columns() const { return columns_; }
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t bands() const { return bands_; }

    [[nodiscard]] TW_HOST_DEVICE constexpr IndexRange band_rows(int32_t band) const {
        const int32_t first = band * height_.value();
        return {first, first + lesser(height_.value(), rows_ - first)};
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr TilePosition position(int32_t tile) const {
        const auto [band, within] = band_tiles_.divide(tile);
        const auto [column, row] = band == bands_ - 1 ? last_height_.divide(within) : height_.divide(within);
        return {band * height_.value() + row, column};
    }

    /// The inverse of position().
    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t tile_at(TilePosition position) const {
        const auto [band, row] = height_.divide(position.row);
        return band * band_tiles_.value() + position.column * band_rows(band).size() + row;
    }

    friend constexpr bool operator==(const TileOrder&, const TileOrder&) = default;

private:
    int32_t rows_ = 0;
    int32_t columns_ = 0;
    int32_t bands_ = 0;
    FastDivisor height_;
    FastDivisor last_height_;
    FastDivisor band_tiles_;
};

}  // namespace tw

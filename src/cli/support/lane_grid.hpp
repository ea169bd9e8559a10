// Lane maps and scale maps as grids of labelled cells, to print or to draw.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "tilewright/scale_distribution.h"
#include "tilewright/tensor_core.h"

namespace tw::cli {

struct GridCell {
    std::string label;
    std::string detail;  ///< Follows the label after a full stop, in smaller type.
    std::string tooltip;
    int64_t colour = -1;  ///< An index of the palette; below 0 is grey.
    bool framed = false;
};

/// A map too large to read is cut short, and its note says so.
struct LaneGrid {
    std::string title;
    std::string note;
    std::vector<std::string> row_labels;
    int64_t columns = 0;
    std::vector<GridCell> cells;  ///< Row by row.
};

/// The operand's matrix, with the lane and the element that hold each cell.
LaneGrid operand_grid(const tw_tensor_core* core, int32_t operand);

/// A column for each lane, with the column of the scale table that it loads.
LaneGrid scale_grid(const tw_scale_distribution* scales);

/// "fine", "medium" or "coarse".
const char* regime_name(const tw_scale_distribution* scales);

std::ostream& operator<<(std::ostream& stream, const LaneGrid& grid);

/// An SVG document of A, B and C, placed as in a product: A left of C, and B above it.
std::string draw_lane_maps(const tw_tensor_core* core, const std::string& title);

std::string draw_scale_map(const tw_scale_distribution* scales, const std::string& title);

}  // namespace tw::cli

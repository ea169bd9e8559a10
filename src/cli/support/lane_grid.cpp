#include "cli/support/lane_grid.hpp"

#include <algorithm>
#include <array>
#include <ostream>

#include "cli/support/api.hpp"
#include "cli/support/svg.hpp"
#include "cli/support/table.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using std::to_string;

constexpr int64_t kMostMatrixColumns = 32;
constexpr int64_t kLanesPerColour = 4;
constexpr int64_t kWarp = 32;
constexpr int64_t kWidestWave = 64;
constexpr int64_t kMostThreadRows = 16;
constexpr int64_t kMostHeldColumns = 8;

constexpr double kMargin = 24;
constexpr double kTitleHeight = 56;
constexpr double kHeaderHeight = 54;  ///< A grid's title, its note and its column numbers.
constexpr double kCellHeight = 20;
constexpr double kLabelText = 11;
constexpr double kSmallText = 9;
constexpr double kDigitWidth = 0.62 * kLabelText;
constexpr double kLetterWidth = 0.56 * kLabelText;
constexpr double kPadding = 8;

/// A grid with the sizes that its texts need.
struct SizedGrid {
    LaneGrid grid;
    double gutter = 0;
    double label_width = 0;
    double cell_width = 0;

    explicit SizedGrid(LaneGrid content) : grid(std::move(content)) {
        const auto width_of = [](const std::string& text, double each) {
            return each * static_cast<double>(text.size());
        };
        double detail_width = 0;
        label_width = width_of(to_string(grid.columns - 1), kDigitWidth);
        for (const GridCell& cell : grid.cells) {
            label_width = std::max(label_width, width_of(cell.label, kDigitWidth));
            if (!cell.detail.empty())
                detail_width = std::max(detail_width, width_of("." + cell.detail, kSmallText / 2));
        }
        cell_width = label_width + detail_width + kPadding;
        for (const std::string& label : grid.row_labels)
            gutter = std::max(gutter, width_of(label, kLetterWidth) + kPadding);
    }

    [[nodiscard]] double width() const {
        return gutter + std::max(cell_width * static_cast<double>(grid.columns),
                                 kLetterWidth * static_cast<double>(grid.note.size()));
    }
    [[nodiscard]] double height() const {
        return kHeaderHeight + kCellHeight * static_cast<double>(grid.row_labels.size());
    }
};

void draw_cell(Svg& svg, Box box, const GridCell& cell, double label_width) {
    svg.rectangle(box, cell.colour < 0 ? std::string(kShade) : palette(cell.colour), cell.tooltip);
    if (cell.framed) svg.outline({box.x + 1, box.y + 1, box.width - 2, box.height - 2});
    const double y = box.y + box.height / 2;
    if (cell.label.empty()) return;
    if (cell.detail.empty()) return svg.text({box.x + box.width / 2, y}, cell.label, kLabelText, Anchor::kMiddle);
    const double stop = box.x + kPadding / 2 + label_width;
    svg.text({stop, y}, cell.label, kLabelText, Anchor::kEnd);
    svg.text({stop, y + 1}, "." + cell.detail, kSmallText);
}

void draw_grid(Svg& svg, Point corner, const SizedGrid& sized) {
    const LaneGrid& grid = sized.grid;
    const Point origin{corner.x + sized.gutter, corner.y + kHeaderHeight};
    const auto box_at = [&](int64_t row, int64_t column) {
        return Box{origin.x + static_cast<double>(column) * sized.cell_width,
                   origin.y + static_cast<double>(row) * kCellHeight, sized.cell_width, kCellHeight};
    };
    svg.text({origin.x, corner.y + kPadding}, grid.title, 15);
    svg.text({origin.x, corner.y + kHeaderHeight / 2}, grid.note, kLabelText, Anchor::kStart, kQuietInk);
    for (int64_t column = 0; column < grid.columns; ++column) {
        svg.text({box_at(0, column).x + sized.cell_width / 2, origin.y - kPadding}, to_string(column), kSmallText,
                 Anchor::kMiddle, kQuietInk);
    }
    for (int64_t row = 0; row < std::ssize(grid.row_labels); ++row) {
        svg.text({origin.x - kPadding / 2, box_at(row, 0).y + kCellHeight / 2}, grid.row_labels[row], kSmallText + 1,
                 Anchor::kEnd, kQuietInk);
    }
    for (int64_t i = 0; i < std::ssize(grid.cells); ++i) {
        draw_cell(svg, box_at(i / grid.columns, i % grid.columns), grid.cells[i], sized.label_width);
    }
}

/// `size` is that of the grids, which start under the title.
Svg start_picture(Point size, const std::string& title, const std::string& legend) {
    constexpr double kTitleText = 17;
    const double text_width = std::max(kLetterWidth * static_cast<double>(legend.size()),
                                       kLetterWidth * kTitleText / kLabelText * static_cast<double>(title.size()));
    const double height = kTitleHeight + size.y + 2 * kMargin;
    Svg svg(std::max(size.x, text_width) + 2 * kMargin, height, title);
    svg.text({kMargin, kMargin + kPadding / 2}, title, kTitleText);
    svg.text({kMargin, height - kMargin}, legend, kLabelText, Anchor::kStart, kQuietInk);
    return svg;
}

}  // namespace

LaneGrid operand_grid(const tw_tensor_core* core, int32_t operand) {
    const auto get = [&](tw_fragment_key key) { return call(tw_fragment_get, core, operand, key); };
    const std::string name(1, "ABC"[operand]);
    const std::array sides{get(TW_FRAGMENT_ROWS), get(TW_FRAGMENT_COLUMNS)};
    const int64_t elements = get(TW_FRAGMENT_ELEMENTS);
    LaneGrid grid{name + ": " + join(sides, " x "),
                  elements == 0 ? "in shared memory" : counted(elements, "element") + " in a lane",
                  {},
                  std::min(sides[1], kMostMatrixColumns),
                  {}};
    if (get(TW_FRAGMENT_COPIES) > 1) grid.note += "; later lanes hold copies";
    if (grid.columns < sides[1]) grid.note += "; the first " + counted(grid.columns, "column");
    for (int64_t row = 0; row < sides[0]; ++row) grid.row_labels.push_back(to_string(row));
    grid.cells.resize(sides[0] * grid.columns);

    const int64_t lanes = call(tw_tensor_core_get, core, TW_TENSOR_CORE_THREADS);
    for (int64_t value = 0; value < lanes * elements; ++value) {
        const int64_t lane = value / elements;
        const int64_t element = value % elements;
        const std::array place{call(tw_fragment_row, core, operand, lane, element),
                               call(tw_fragment_column, core, operand, lane, element)};
        if (place[1] >= grid.columns) continue;
        GridCell& cell = grid.cells[place[0] * grid.columns + place[1]];
        if (cell.label.empty()) {
            cell = {to_string(lane), to_string(element),
                    name + "[" + join(place, "][") + "]: element " + to_string(element) + " of lane " + to_string(lane),
                    lane / kLanesPerColour, lane == 0};
        } else {
            cell.tooltip += " and of lane " + to_string(lane);
        }
    }
    return grid;
}

const char* regime_name(const tw_scale_distribution* scales) {
    constexpr std::array kNames{"fine", "medium", "coarse"};
    return kNames[call(tw_scale_distribution_get, scales, TW_SCALES_REGIME)];
}

LaneGrid scale_grid(const tw_scale_distribution* scales) {
    const auto get = [&](tw_scale_distribution_key key) { return call(tw_scale_distribution_get, scales, key); };
    const int64_t width = get(TW_SCALES_LANES) > kWidestWave ? kWarp : get(TW_SCALES_LANES);
    const int64_t threads = std::min(get(TW_SCALES_THREADS), kMostThreadRows * width);
    const int64_t held = std::min(get(TW_SCALES_HELD_COLUMNS), kMostHeldColumns);
    const int64_t depth = get(TW_SCALES_ROWS);
    LaneGrid grid{"Scales: " + join(std::array{depth, get(TW_SCALES_COLUMNS)}, " x ") + ", " + regime_name(scales),
                  counted(get(TW_SCALES_SLOTS), "slot") + " in a thread; each scale is in " +
                      counted(get(TW_SCALES_THREADS_PER_SCALE), "thread"),
                  {},
                  width,
                  {}};
    if (threads < get(TW_SCALES_THREADS)) grid.note += "; the first " + counted(threads, "thread");
    if (held < get(TW_SCALES_HELD_COLUMNS)) grid.note += "; the first " + counted(held * depth, "slot");
    for (int64_t first = 0; first < threads; first += width) {
        for (int64_t slot = 0; slot < held * depth; slot += depth) {
            const std::string slots =
                depth == 1 ? "slot " + to_string(slot) : "slots " + join(std::array{slot, slot + depth - 1}, "-");
            grid.row_labels.push_back("warp " + to_string(first / width) + ", " + slots);
            for (int64_t thread = first; thread < first + width; ++thread) {
                const int64_t column = call(tw_scale_distribution_column, scales, thread, slot);
                grid.cells.push_back({to_string(column), "", "thread " + to_string(thread) + ", " + slots, column});
            }
        }
    }
    return grid;
}

std::ostream& operator<<(std::ostream& stream, const LaneGrid& grid) {
    stream << grid.title << " (" << grid.note << ")\n";
    if (grid.cells.front().label.empty()) return stream;
    std::vector<std::string> headings{">"};
    for (int64_t column = 0; column < grid.columns; ++column) headings.push_back('>' + to_string(column));
    Table table(headings);
    auto cell = grid.cells.begin();
    for (const std::string& label : grid.row_labels) {
        std::vector<std::string> row{label};
        for (int64_t column = 0; column < grid.columns; ++column, ++cell) {
            row.push_back(cell->detail.empty() ? cell->label : cell->label + "." + cell->detail);
        }
        table.add(row);
    }
    return stream << table;
}

std::string draw_lane_maps(const tw_tensor_core* core, const std::string& title) {
    const SizedGrid a(operand_grid(core, TW_OPERAND_A));
    SizedGrid b(operand_grid(core, TW_OPERAND_B));
    SizedGrid c(operand_grid(core, TW_OPERAND_C));
    // B's columns stand over C's.
    b.cell_width = c.cell_width = std::max(b.cell_width, c.cell_width);
    b.gutter = c.gutter = std::max(b.gutter, c.gutter);
    const Point corner{a.width() + kMargin, b.height() + kMargin};
    Svg svg = start_picture({corner.x + std::max(b.width(), c.width()), corner.y + c.height()}, title,
                            "A cell is lane.element. Four neighbouring lanes share a colour, and lane 0 is framed.");
    draw_grid(svg, {kMargin, kTitleHeight + corner.y}, a);
    draw_grid(svg, {kMargin + corner.x, kTitleHeight}, b);
    draw_grid(svg, {kMargin + corner.x, kTitleHeight + corner.y}, c);
    return svg.document();
}

std::string draw_scale_map(const tw_scale_distribution* scales, const std::string& title) {
    const SizedGrid grid(scale_grid(scales));
    Svg svg = start_picture({grid.width(), grid.height()}, title,
                            "Lanes run across. A cell is the column of scales that the lane loads into those slots.");
    draw_grid(svg, {kMargin, kTitleHeight}, grid);
    return svg.document();
}

}  // namespace tw::cli

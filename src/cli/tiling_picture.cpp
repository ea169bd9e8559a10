#include "cli/tiling_picture.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "cli/support/api.hpp"
#include "cli/support/svg.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using Sides = std::array<int64_t, 3>;  ///< m, n and k.
using std::to_string;

constexpr double kMargin = 24;
constexpr double kPanelSide = 224;
constexpr double kShortestSide = 44;
constexpr double kPanelPitch = 320;
constexpr double kPanelLeft = 76;
constexpr double kPanelTop = 128;
constexpr double kLineHeight = 18;
constexpr double kDepthBarHeight = 12;
constexpr double kSmallText = 11;
constexpr double kGap = 6;

/// A longer run of tiles is drawn as its two ends, around a gap as wide as three tiles.
constexpr int64_t kMostDrawn = 32;
constexpr int64_t kDrawnAtEachEnd = 6;
constexpr double kTilesInGap = 3;

struct Level {
    const char* name;
    std::string_view fill;
    std::string_view clipped_fill;
    std::string_view opened_fill;  ///< Of the tile that the next panel opens.
};

constexpr std::array<Level, 3> kLevels{{{"macro", "#a9c9ee", "#d8e7f8", "#3d7cc9"},
                                        {"midi", "#a6dab8", "#d8efe0", "#35995c"},
                                        {"micro", "#f6c998", "#fbe7d1", "#dd8224"}}};

int64_t tile_count(int64_t extent, int64_t step) {
    return extent / step + (extent % step != 0 ? 1 : 0);
}

/// One tile's share of a side, as fractions of that side.
struct Span {
    double start;
    double length;
    bool clipped;
    bool gap;
};

std::vector<Span> cut_side(int64_t extent, int64_t step) {
    const int64_t count = tile_count(extent, step);
    std::vector<Span> spans;
    double total = 0;
    for (int64_t i = 0; i < count; ++i) {
        const bool gap = count > kMostDrawn && i == kDrawnAtEachEnd;
        const int64_t size = std::min(step, extent - i * step);
        // A sliver is widened until it can be seen.
        const double length = gap ? kTilesInGap : std::max(static_cast<double>(size) / static_cast<double>(step), 0.2);
        spans.push_back({total, length, size < step, gap});
        total += length;
        if (gap) i = count - kDrawnAtEachEnd - 1;
    }
    for (Span& span : spans) span = {span.start / total, span.length / total, span.clipped, span.gap};
    return spans;
}

/// Keeps the proportions, unless a side would be too thin to show its tiles.
Box panel_box(const Sides& parent, size_t level) {
    const auto longer = static_cast<double>(std::max({parent[0], parent[1], int64_t{1}}));
    const auto scaled = [&](int64_t side) {
        return std::max(kPanelSide * static_cast<double>(side) / longer, kShortestSide);
    };
    return {kPanelLeft + static_cast<double>(level) * kPanelPitch, kPanelTop, scaled(parent[1]), scaled(parent[0])};
}

/// Returns the box of the first tile.
Box draw_tiles(Svg& svg, Box box, const std::vector<Span>& rows, const std::vector<Span>& columns, const Level& level) {
    Box first{box.x, box.y, 0, 0};
    for (const Span& row : rows) {
        for (const Span& column : columns) {
            const Box tile{box.x + column.start * box.width, box.y + row.start * box.height, column.length * box.width,
                           row.length * box.height};
            std::string_view fill = row.clipped || column.clipped ? level.clipped_fill : level.fill;
            if (row.gap || column.gap) fill = kShade;
            if (row.start == 0 && column.start == 0) {
                first = tile;
                fill = level.opened_fill;
            }
            svg.rectangle(tile, fill);
        }
    }
    svg.outline(box, kQuietInk);
    return first;
}

void draw_note(Svg& svg, Point at, const std::string& words, Anchor anchor = Anchor::kStart) {
    svg.text(at, words, kSmallText, anchor, kQuietInk);
}

/// Draws `parent` cut into `child`, and returns the box of the first tile. `bottom` is where the tallest panel ends.
Box draw_panel(Svg& svg, size_t level, const Sides& parent, const Sides& child, double bottom) {
    const Box box = panel_box(parent, level);
    const std::array counts{tile_count(parent[0], child[0]), tile_count(parent[1], child[1])};
    const std::string whole = level == 0 ? "The problem" : std::string("One ") + kLevels[level - 1].name + " tile";
    svg.text({box.x, kPanelTop - 3.2 * kLineHeight}, whole + " in " + kLevels[level].name + " tiles", 15);
    draw_note(svg, {box.x, kPanelTop - 2.1 * kLineHeight}, join(counts, " by ") + " tiles of " + join(child, " x "));
    draw_note(svg, {box.x + box.width / 2, box.y - 1.5 * kGap}, "n = " + to_string(parent[1]), Anchor::kMiddle);
    draw_note(svg, {box.x - kGap, box.y + box.height - 3 * kGap}, "m =", Anchor::kEnd);
    draw_note(svg, {box.x - kGap, box.y + box.height - kGap}, to_string(parent[0]), Anchor::kEnd);

    const Box bar{box.x, bottom + kLineHeight, kPanelSide, kDepthBarHeight};
    draw_tiles(svg, bar, cut_side(1, 1), cut_side(parent[2], child[2]), kLevels[level]);
    draw_note(svg, {bar.x, bar.y + bar.height + 2 * kGap},
              "k = " + to_string(parent[2]) + " in " + counted(tile_count(parent[2], child[2]), "step"));
    return draw_tiles(svg, box, cut_side(parent[0], child[0]), cut_side(parent[1], child[1]), kLevels[level]);
}

Sides sides_at(const tw_tiling* tiling, int32_t level) {
    const Handle<tw_geometry, tw_geometry_destroy> tile(call(tw_tiling_geometry, tiling, level));
    return {call(tw_geometry_get, tile, TW_GEOMETRY_M), call(tw_geometry_get, tile, TW_GEOMETRY_N),
            call(tw_geometry_get, tile, TW_GEOMETRY_K)};
}

/// From the dark tile of one panel to the frame of the next.
void draw_opening(Svg& svg, Box tile, Box next, std::string_view colour) {
    constexpr double kThickness = 2;
    const double y = tile.y + std::min(tile.height / 2, 2 * kGap);
    svg.line({tile.x + tile.width, y}, {next.x, y}, colour);
    for (const double side : {-kGap, kGap}) svg.line({next.x - 1.5 * kGap, y + side / 1.5}, {next.x, y}, colour);
    svg.outline(next, colour, kThickness);
}

}  // namespace

std::string draw_tiling(const tw_tiling* tiling, int64_t m, int64_t n, int64_t k) {
    // A tile that overhangs the problem is opened as far as it lies inside.
    std::array<Sides, kLevels.size()> tiles{};
    std::array<Sides, kLevels.size() + 1> parents{{{m, n, k}}};
    double bottom = 0;
    for (size_t level = 0; level < kLevels.size(); ++level) {
        tiles[level] = sides_at(tiling, static_cast<int32_t>(level));
        std::ranges::transform(parents[level], tiles[level], parents[level + 1].begin(), std::ranges::min);
        bottom = std::max(bottom, kPanelTop + panel_box(parents[level], level).height);
    }

    const std::string title = call(tw_tiling_name, tiling) + std::string(": ") + join(parents[0], " x ");
    const double height = bottom + 4.5 * kLineHeight + kMargin;
    Svg svg(kPanelLeft + 2 * kPanelPitch + kPanelSide + 1.5 * kMargin, height, title);
    svg.text({kPanelLeft, kMargin + kGap}, title, 17);
    Box opened{};
    for (size_t level = 0; level < kLevels.size(); ++level) {
        const Box first = draw_panel(svg, level, parents[level], tiles[level], bottom);
        if (level > 0) draw_opening(svg, opened, panel_box(parents[level], level), kLevels[level - 1].opened_fill);
        opened = first;
    }
    draw_note(svg, {kPanelLeft, height - kMargin},
              "Dark: the first tile.  Pale: clipped by an edge.  Grey: more tiles than can be drawn.");
    return svg.document();
}

}  // namespace tw::cli

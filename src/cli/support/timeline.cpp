// Draws a schedule beside the data-parallel one: a row for each unit, and a box for each segment.
#include <algorithm>
#include <cmath>

#include "cli/support/schedule_view.hpp"
#include "cli/support/svg.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using std::to_string;

// Limits that keep the file to about a megabyte for any grid.
constexpr int64_t kMostRows = 160;
constexpr int64_t kMostBoxes = 2400;  ///< In one panel.
constexpr int64_t kMostBoxesInARow = 32;

constexpr double kMargin = 24;
constexpr double kLabelWidth = 56;
constexpr double kPanelWidth = 400;
constexpr double kPanelGap = 36;
constexpr double kPanelTop = 112;
constexpr double kTallestPanel = 640;
constexpr double kTallestRow = 28;
constexpr double kFooterHeight = 92;
constexpr double kLineHeight = 20;
constexpr double kSmallText = 11;
constexpr double kLetterWidth = 0.6 * kSmallText;
constexpr double kTickLength = 4;
constexpr std::string_view kMerged = "#8fb8e6";

struct Bar {
    double steps;
    std::string fill;
    std::string label;
    std::string tooltip;
    bool partial;
};

struct Lane {
    int64_t unit;
    std::vector<Bar> bars;
    double steps = 0;
};

/// The k-steps of all the workers that a unit is dealt from `worker` on. Stream-K workers count as their mean.
double steps_from(const ScheduleView& schedule, int64_t worker) {
    const int64_t units = schedule.get(TW_PARTITIONER_UNITS);
    const auto dealt_before = [&](tw_partitioner_key end) {
        const int64_t turns = (std::max(schedule.get(end), worker) - worker + units - 1) / units;
        return static_cast<double>(turns);
    };
    const auto number = [&](tw_partitioner_key key) { return static_cast<double>(schedule.get(key)); };
    const double share =
        number(TW_PARTITIONER_STREAM_K_ITERATIONS) / std::max(number(TW_PARTITIONER_STREAM_K_WORKERS), 1.0);
    const double wholes =
        dealt_before(TW_PARTITIONER_WORKERS) - dealt_before(TW_PARTITIONER_FIRST_DATA_PARALLEL_WORKER);
    return dealt_before(TW_PARTITIONER_STREAM_K_WORKERS) * share + wholes * number(TW_PARTITIONER_STEPS_PER_TILE);
}

/// What does not fit in `most_bars` is merged into one more.
Lane lane_of(const ScheduleView& schedule, int64_t unit, int64_t most_bars) {
    Lane lane{unit, {}};
    const int64_t units = schedule.get(TW_PARTITIONER_UNITS);
    int64_t worker = unit;
    // Empty workers use up the allowance too, or a huge forced grid would be walked to its end.
    for (int64_t left = most_bars; left > 0 && worker < schedule.get(TW_PARTITIONER_WORKERS); worker += units) {
        const std::vector<SegmentView> segments = schedule.segments(worker, left);
        for (const SegmentView& segment : segments) {
            lane.bars.push_back(
                {static_cast<double>(segment.steps), palette(segment.tile), to_string(segment.tile),
                 "worker " + to_string(worker) + ": tile " + to_string(segment.tile) + " at " + segment_text(segment),
                 segment.steps < schedule.get(TW_PARTITIONER_STEPS_PER_TILE)});
        }
        left -= std::max<int64_t>(std::ssize(segments), 1);
        lane.steps += static_cast<double>(schedule.worker(worker, TW_WORKER_END_ITERATION) -
                                          schedule.worker(worker, TW_WORKER_FIRST_ITERATION));
    }
    lane.steps += steps_from(schedule, worker);
    double rest = lane.steps;
    for (const Bar& bar : lane.bars) rest -= bar.steps;
    if (rest >= 1) {
        const std::string words = "about " + fixed(rest, 0) + " more k-steps";
        lane.bars.push_back({rest, std::string(kMerged), words, words, false});
    }
    return lane;
}

struct Panel {
    std::string name;
    double waves;
    std::vector<Lane> lanes;
    double finish = 0;  ///< The k-steps of the busiest lane.

    /// The first unit is dealt the most workers.
    [[nodiscard]] bool is_merged() const { return !lanes[0].bars.empty() && lanes[0].bars.back().fill == kMerged; }
};

/// If there are more units than rows, an even sample of them.
Panel panel_of(const ScheduleView& schedule, double waves, int64_t rows) {
    Panel panel{schedule.policy(), waves, {}};
    const int64_t most_bars = std::min(kMostBoxes / rows, kMostBoxesInARow);
    for (int64_t row = 0; row < rows; ++row) {
        panel.lanes.push_back(lane_of(schedule, row * schedule.get(TW_PARTITIONER_UNITS) / rows, most_bars));
        panel.finish = std::max(panel.finish, panel.lanes.back().steps);
    }
    return panel;
}

Partitioner data_parallel_twin(const ScheduleView& schedule) {
    const PartitionerOptions options(call(tw_partitioner_options_create));
    check(tw_partitioner_options_set(options, TW_PARTITIONER_OPTION_POLICY, TW_POLICY_DATA_PARALLEL));
    check(tw_partitioner_options_set(options, TW_PARTITIONER_OPTION_SWIZZLE, schedule.get(TW_PARTITIONER_SWIZZLE)));
    const auto [m, n, k] = schedule.problem();
    const auto [tile_m, tile_n, tile_k] = schedule.tile_shape();
    const auto units = static_cast<int32_t>(schedule.get(TW_PARTITIONER_UNITS));
    return Partitioner(call(tw_partitioner_create, m, n, k, tile_m, tile_n, tile_k, units, options));
}

/// The least of 1, 2, 5, 10, 20, ... that is at least `least`.
int64_t round_interval(double least) {
    for (int64_t decade = 1;; decade *= 10) {
        for (const int64_t interval : {decade, 2 * decade, 5 * decade}) {
            if (static_cast<double>(interval) >= least) return interval;
        }
    }
}

void draw_bar(Svg& svg, Box box, const Bar& bar) {
    svg.rectangle(box, bar.fill, bar.tooltip);
    if (bar.partial) {
        const double thickness = std::min(2.0, box.height / 8);
        const double inset = std::min(2.0, box.width / 8);
        const double y = box.y + box.height - thickness;
        svg.line({box.x + inset, y}, {box.x + box.width - inset, y}, kInk, thickness);
    }
    if (box.height > kSmallText + 2 && box.width > kLetterWidth * static_cast<double>(bar.label.size() + 1)) {
        svg.text({box.x + box.width / 2, box.y + box.height / 2}, bar.label, kSmallText, Anchor::kMiddle);
    }
}

void draw_axis(Svg& svg, Point origin, double span) {
    const double label_width = kLetterWidth * static_cast<double>(fixed(span, 0).size() + 5);
    const int64_t interval = round_interval(span * label_width / kPanelWidth);
    svg.line(origin, {origin.x + kPanelWidth, origin.y}, kQuietInk);
    for (int64_t step = 0; static_cast<double>(step) <= span; step += interval) {
        const double x = origin.x + static_cast<double>(step) / span * kPanelWidth;
        svg.line({x, origin.y}, {x, origin.y + kTickLength}, kQuietInk);
        svg.text({x, origin.y + kTickLength + kSmallText}, to_string(step), kSmallText, Anchor::kMiddle, kQuietInk);
    }
}

/// `span` k-steps fill the panel's width.
void draw_panel(Svg& svg, const Panel& panel, double left, double row_height, double span) {
    const double scale = kPanelWidth / span;
    svg.text({left, kPanelTop - 2 * kLineHeight}, panel.name + ": " + fixed(panel.waves, 2) + " waves", 15);
    svg.text({left, kPanelTop - kLineHeight}, counted(std::llround(panel.finish), "k-step") + " on the busiest unit",
             kSmallText, Anchor::kStart, kQuietInk);
    double y = kPanelTop;
    for (const Lane& lane : panel.lanes) {
        double x = left;
        for (const Bar& bar : lane.bars) {
            draw_bar(svg, {x, y, bar.steps * scale, row_height}, bar);
            x += bar.steps * scale;
        }
        const double idle = panel.finish - lane.steps;
        if (idle > 0) draw_bar(svg, {x, y, idle * scale, row_height}, {idle, std::string(kShade), "", "idle", false});
        y += row_height;
    }
    const double finish = left + panel.finish * scale;
    svg.line({finish, kPanelTop - kTickLength}, {finish, y + kTickLength}, kInk, 1.5);
    draw_axis(svg, {left, y + kTickLength}, span);
}

void draw_unit_labels(Svg& svg, const Panel& panel, double row_height) {
    const int64_t interval = round_interval(kLineHeight / row_height);
    for (int64_t row = 0; row < std::ssize(panel.lanes); row += interval) {
        const Point at{kMargin + kLabelWidth - kLetterWidth, kPanelTop + (static_cast<double>(row) + 0.5) * row_height};
        svg.text(at, (row == 0 ? "unit " : "") + to_string(panel.lanes[row].unit), kSmallText, Anchor::kEnd, kQuietInk);
    }
}

void draw_legend(Svg& svg, Point at, bool with_merged) {
    constexpr double kSwatchWidth = 26;
    constexpr double kSwatchHeight = 16;
    constexpr double kEntryGap = 24;
    std::vector<Bar> entries{{0, palette(0), "", "whole tile, with its number", false},
                             {0, palette(0), "", "part of a tile, summed in the fix-up", true},
                             {0, std::string(kShade), "", "idle", false}};
    if (with_merged) entries.push_back({0, std::string(kMerged), "", "too many tiles to draw", false});
    for (const Bar& entry : entries) {
        draw_bar(svg, {at.x, at.y - kSwatchHeight / 2, kSwatchWidth, kSwatchHeight}, entry);
        svg.text({at.x + kSwatchWidth + kLetterWidth, at.y}, entry.tooltip, kSmallText, Anchor::kStart, kQuietInk);
        at.x += kSwatchWidth + kLetterWidth * static_cast<double>(entry.tooltip.size()) + kEntryGap;
    }
}

}  // namespace

std::string draw_timeline(const ScheduleView& schedule) {
    const int64_t units = schedule.get(TW_PARTITIONER_UNITS);
    const int64_t rows = std::min(units, kMostRows);
    const Partitioner twin = data_parallel_twin(schedule);
    const Panel before = panel_of(ScheduleView(twin), schedule.data_parallel_waves(), rows);
    const Panel after = panel_of(schedule, schedule.estimate(TW_ESTIMATE_WAVES), rows);

    std::string title = join(schedule.problem(), " x ") + ": " + counted(schedule.get(TW_PARTITIONER_TILES), "tile") +
                        " of " + counted(schedule.get(TW_PARTITIONER_STEPS_PER_TILE), "k-step") + " on " +
                        counted(units, "unit");
    if (rows < units) title += ", of which " + to_string(rows) + " are drawn";
    const double row_height = std::min(kTallestRow, kTallestPanel / static_cast<double>(rows));
    const double left = kMargin + kLabelWidth;
    const double right = left + 2 * kPanelWidth + kPanelGap;
    const double height = kPanelTop + row_height * static_cast<double>(rows) + kFooterHeight;
    const double span = std::max({before.finish, after.finish, 1.0});

    Svg svg(right + 2 * kMargin, height, title);
    svg.text({left, kMargin + kTickLength}, title, 17);
    draw_unit_labels(svg, after, row_height);
    draw_panel(svg, before, left, row_height, span);
    draw_panel(svg, after, right - kPanelWidth, row_height, span);
    draw_legend(svg, {left, height - kMargin - kLineHeight}, before.is_merged() || after.is_merged());
    svg.text({left, height - kLineHeight}, "The axes count k-steps. Waves are modelled time, with the fix-up.",
             kSmallText, Anchor::kStart, kQuietInk);
    return svg.document();
}

}  // namespace tw::cli

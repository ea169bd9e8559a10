#include "cli/support/svg.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

std::string xml_text(std::string_view text) {
    std::string escaped;
    for (const char c : printable(text)) {
        switch (c) {
            case '&': escaped += "&amp;"; break;
            case '<': escaped += "&lt;"; break;
            case '>': escaped += "&gt;"; break;
            case '"': escaped += "&quot;"; break;
            default: escaped += c;
        }
    }
    return escaped;
}

std::string number(double value) {
    constexpr int kDigits = 7;
    return significant(value, kDigits);
}

std::string attribute(const char* name, std::string_view value) {
    return std::string(" ") + name + "=\"" + xml_text(value) + '"';
}

std::string attribute(const char* name, double value) {
    return attribute(name, number(value));
}

std::string open_rectangle(Box box, std::string_view fill) {
    return "<rect" + attribute("x", box.x) + attribute("y", box.y) + attribute("width", box.width) +
           attribute("height", box.height) + attribute("fill", fill);
}

std::string stroke(std::string_view colour, double thickness) {
    return attribute("stroke", colour) + attribute("stroke-width", thickness);
}

std::string title_element(std::string_view text) {
    return text.empty() ? "" : "<title>" + xml_text(text) + "</title>";
}

}  // namespace

std::string palette(int64_t index) {
    // Steps of the golden angle spread any number of hues evenly; each channel follows a cosine of the hue.
    constexpr double kFirstHue = 0.58;
    constexpr double kSwing = 46;
    constexpr std::array<double, 3> kBrightness{204, 186, 196};
    const double hue = kFirstHue + static_cast<double>(index) * (2 - std::numbers::phi);
    const double brightness = kBrightness[static_cast<uint64_t>(index) % kBrightness.size()];
    std::array<int64_t, 3> channels{};
    for (size_t c = 0; c < channels.size(); ++c) {
        const double turns = hue - static_cast<double>(c) / channels.size();
        channels[c] = std::lround(brightness + kSwing * std::cos(2 * std::numbers::pi * turns));
    }
    return "rgb(" + join(channels, ",") + ")";
}

Svg::Svg(double width, double height, std::string_view title)
    : body_("<svg" + attribute("xmlns", "http://www.w3.org/2000/svg") + attribute("width", width) +
            attribute("height", height) + attribute("viewBox", "0 0 " + number(width) + " " + number(height)) +
            attribute("font-family", "system-ui, Helvetica, Arial, sans-serif") + ">\n" + title_element(title) +
            open_rectangle({0, 0, width, height}, kPaper) + "/>\n") {}

void Svg::rectangle(Box box, std::string_view fill, std::string_view tooltip) {
    // The edge thins with the box, or a drawing of many small ones would fade to white.
    const double edge = std::min({1.0, box.width / 8, box.height / 8});
    body_ += open_rectangle(box, fill) + stroke(kPaper, edge) + ">" + title_element(tooltip) + "</rect>\n";
}

void Svg::outline(Box box, std::string_view colour, double thickness) {
    body_ += open_rectangle(box, "none") + stroke(colour, thickness) + "/>\n";
}

void Svg::line(Point from, Point to, std::string_view colour, double thickness) {
    body_ += "<line" + attribute("x1", from.x) + attribute("y1", from.y) + attribute("x2", to.x) +
             attribute("y2", to.y) + stroke(colour, thickness) + "/>\n";
}

void Svg::text(Point at, std::string_view words, double size, Anchor anchor, std::string_view colour) {
    constexpr std::array kAnchors{"start", "middle", "end"};
    // Not every viewer obeys dominant-baseline, so move the baseline down by half the height of a digit.
    constexpr double kHalfDigit = 0.35;
    // Without pointer-events a label would hide the tooltip of the box under it.
    body_ += "<text" + attribute("x", at.x) + attribute("y", at.y + kHalfDigit * size) + attribute("font-size", size) +
             attribute("text-anchor", kAnchors[static_cast<size_t>(anchor)]) + attribute("fill", colour) +
             attribute("pointer-events", "none") + ">" + xml_text(words) + "</text>\n";
}

std::string Svg::document() const {
    return body_ + "</svg>\n";
}

}  // namespace tw::cli

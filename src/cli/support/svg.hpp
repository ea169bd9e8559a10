// Writes a drawing of rectangles, lines and labels as SVG. Units are pixels, and y points down.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tw::cli {

inline constexpr std::string_view kInk = "#22272e";
inline constexpr std::string_view kQuietInk = "#606a76";
inline constexpr std::string_view kPaper = "#ffffff";
inline constexpr std::string_view kShade = "#e6e9ed";

/// A light colour on which kInk is readable. Neighbouring indices differ clearly, however many there are.
std::string palette(int64_t index);

struct Point {
    double x;
    double y;
};

struct Box {
    double x;
    double y;
    double width;
    double height;
};

enum class Anchor { kStart, kMiddle, kEnd };

/// Every string may hold any bytes: it stays text.
class Svg {
public:
    Svg(double width, double height, std::string_view title);

    /// A filled box with a thin white edge. A viewer shows the tooltip under the pointer.
    void rectangle(Box box, std::string_view fill, std::string_view tooltip = "");

    void outline(Box box, std::string_view colour = kInk, double thickness = 1);

    void line(Point from, Point to, std::string_view colour = kInk, double thickness = 1);

    /// `at.y` is the middle of the letters' height.
    void text(Point at, std::string_view words, double size = 12, Anchor anchor = Anchor::kStart,
              std::string_view colour = kInk);

    /// The finished document, for write_file().
    [[nodiscard]] std::string document() const;

private:
    std::string body_;
};

}  // namespace tw::cli

#include "layout/descriptor_text.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"

namespace tw {
namespace {

/// Removes and returns the text up to the next separator.
std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

Axis parse_axis(std::string_view word, const char* what) {
    constexpr size_t kMostShown = 16;
    Axis axis{word[0], 0};
    const char* last = word.data() + word.size();
    const auto [end, error] = std::from_chars(word.data() + 1, last, axis.number);
    const bool is_kind = axis.kind == kLocal || axis.kind == kUpcast || axis.kind == kReduce;
    require(is_kind && error == std::errc() && end == last, what, " has \"", word.substr(0, kMostShown),
            "\", which is not an axis such as l0, u1 or r2");
    return axis;
}

std::string describe_bits(const AxisList& opts, const AxisList& axes) {
    AxisList bits;
    for (const Axis axis : axes) {
        const DimensionBit place = dimension_bit(opts, axis);
        bits.push("nmk"[static_cast<int>(place.dimension)], place.bit);
    }
    return to_text(bits);
}

}  // namespace

AxisList parse_axes(std::string_view text, const char* what) {
    AxisList axes;
    while (!text.empty()) {
        const std::string_view word = take_until(text, ' ');
        if (word.empty()) continue;
        require(axes.size < AxisList::kCapacity, what, " has more than ", AxisList::kCapacity, " axes");
        axes.push(parse_axis(word, what));
    }
    return axes;
}

Swizzle parse_swizzle(std::string_view text, const char* what) {
    require(text.empty() || std::ranges::count(text, ';') == 2, what,
            " must be three lists: \"local; upcast; reduce\"");
    Swizzle swizzle;
    for (AxisList* list : {&swizzle.local, &swizzle.upcast, &swizzle.reduce}) {
        *list = parse_axes(take_until(text, ';'), what);
    }
    return swizzle;
}

void append_text(std::string& text, Axis axis) {
    text += axis.kind + std::to_string(axis.number);
}

std::string to_text(const AxisList& axes) {
    std::string text;
    for (const Axis axis : axes) text += concat(text.empty() ? "" : " ", axis);
    return text;
}

std::string to_text(const Swizzle& swizzle) {
    if (swizzle.local.size + swizzle.upcast.size + swizzle.reduce.size == 0) return "";
    return to_text(swizzle.local) + "; " + to_text(swizzle.upcast) + "; " + to_text(swizzle.reduce);
}

std::string describe_bits(const TensorCoreShape& shape, Operand operand) {
    if (shape.elements(operand) == 0) return "";
    return describe_bits(shape.opts, lane_axes(shape, operand)) + "; " +
           describe_bits(shape.opts, element_axes(shape, operand));
}

}  // namespace tw

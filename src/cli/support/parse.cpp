#include "cli/support/parse.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "cli/support/error.hpp"

namespace tw::cli {

std::optional<int64_t> parse_integer(std::string_view text) {
    int64_t value = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
    return value;
}

std::vector<int64_t> parse_sizes(std::string_view text, std::string_view pattern, std::string_view option) {
    std::vector<int64_t> sizes;
    for (size_t start = 0; start <= text.size();) {
        const size_t stop = std::min(text.find_first_of("xX", start), text.size());
        sizes.push_back(parse_integer(text.substr(start, stop - start)).value_or(0));
        start = stop + 1;
    }
    if (std::ssize(sizes) != std::ranges::count(pattern, 'x') + 1 || std::ranges::min(sizes) < 1) {
        throw UsageError(std::string(option) + ": \"" + std::string(text) + "\" is not " + std::string(pattern) +
                         " with positive whole numbers");
    }
    return sizes;
}

Mnk parse_mnk(std::string_view text, std::string_view option) {
    const std::vector<int64_t> sizes = parse_sizes(text, "MxNxK", option);
    return {sizes[0], sizes[1], sizes[2]};
}

}  // namespace tw::cli

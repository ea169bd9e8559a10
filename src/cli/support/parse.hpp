// Numbers and shapes from the command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace tw::cli {

/// Nothing unless all of the text is one decimal integer that fits.
std::optional<int64_t> parse_integer(std::string_view text);

/// Positive sizes with an x between them, as many as `pattern` ("MxN") has. Throws a UsageError that names the option.
std::vector<int64_t> parse_sizes(std::string_view text, std::string_view pattern, std::string_view option);

struct Mnk {
    int64_t m;
    int64_t n;
    int64_t k;
};

/// Such as "128x256x64".
Mnk parse_mnk(std::string_view text, std::string_view option);

}  // namespace tw::cli

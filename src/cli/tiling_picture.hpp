// A picture of a tiling's three levels.
#pragma once

#include <cstdint>
#include <string>

#include "tilewright/tiling.h"

namespace tw::cli {

/// An SVG document: the problem in macro tiles, one of those in midi tiles, and one of those in micro tiles. The
/// problem is in the tiling's own orientation. The file stays small however many tiles there are.
std::string draw_tiling(const tw_tiling* tiling, int64_t m, int64_t n, int64_t k);

}  // namespace tw::cli

// The header of a .npy file: a magic string, a version, a length and a Python dictionary.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

namespace tw::cli {

struct NpyHeader {
    std::vector<int64_t> shape;
    size_t element_bytes = 0;  ///< 2, 4 or 8: the elements are floats.
    bool big_endian = false;
    bool fortran_order = false;
};

/// Leaves the stream at the first element.
NpyHeader read_npy_header(std::istream& stream);

/// For little-endian float32 in C order.
std::string make_npy_header(std::span<const int64_t> shape);

}  // namespace tw::cli

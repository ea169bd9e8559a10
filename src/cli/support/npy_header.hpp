// The header of a .npy file: a magic string, a version, a length and a Python dictionary.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

namespace tw::cli {

enum class NpyElements { kFloats, kIntegers };

struct NpyHeader {
    std::vector<int64_t> shape;
    size_t element_bytes = 0;
    bool is_unsigned = false;
    bool big_endian = false;
    bool fortran_order = false;
};

/// Refuses elements of another kind. Leaves the stream at the first element.
NpyHeader read_npy_header(std::istream& stream, NpyElements wanted);

/// For little-endian float32 in C order.
std::string make_npy_header(std::span<const int64_t> shape);

}  // namespace tw::cli

// NumPy's .npy files.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace tw::cli {

/// Row-major: the last size is the contiguous one.
template <class T>
struct ArrayOf {
    std::vector<int64_t> shape;
    std::vector<T> values;
};
using Array = ArrayOf<float>;
using IdArray = ArrayOf<int32_t>;

/// Takes format versions 1 to 3; float16, float32 or float64 in either byte order; C or Fortran order.
/// Memory grows with the bytes that arrive, not with the shape that the header claims.
Array read_npy(std::istream& stream);

/// The same, with the path in each error.
Array read_npy(const std::string& path);

/// Likewise for integers of any type. A value that does not fit 32 bits is refused.
IdArray read_npy_ids(std::istream& stream);
IdArray read_npy_ids(const std::string& path);

/// Writes little-endian float32 in C order, in the manner of write_file().
void write_npy(const std::string& path, const Array& array);

}  // namespace tw::cli

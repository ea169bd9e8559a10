// .npy files. Each value that is read must be the one that the header's type, order and shape put there.
#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>

#include "cli/support/error.hpp"
#include "cli/support/npy.hpp"
#include "cli/support/npy_header.hpp"
#include "fuzz/target.hpp"
#include "support/gguf_builder.hpp"

namespace tw::fuzz {
namespace {

using namespace tw::cli;
using tw::test::little_endian;

double half_value(uint64_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    const double sign = bits >> 15 != 0 ? -1 : 1;
    if (exponent == 31) return fraction == 0 ? sign * INFINITY : NAN;
    return sign * (exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25));
}

double stored_value(const NpyHeader& header, NpyElements kind, std::string_view data, size_t place) {
    std::string bytes(data.substr(place * header.element_bytes, header.element_bytes));
    if (!header.big_endian) std::ranges::reverse(bytes);
    const bool is_integer = kind == NpyElements::kIntegers;
    const bool is_negative = is_integer && !header.is_unsigned && (bytes.front() & 0x80) != 0;
    uint64_t bits = is_negative ? UINT64_MAX : 0;
    for (const char byte : bytes) bits = bits << 8 | static_cast<uint8_t>(byte);
    if (is_integer) return is_negative ? -static_cast<double>(-bits) : static_cast<double>(bits);
    if (bytes.size() == sizeof(float)) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    return bytes.size() == sizeof(double) ? static_cast<float>(std::bit_cast<double>(bits)) : half_value(bits);
}

/// Where Fortran order stores the element with a row-major index.
size_t fortran_place(const std::vector<int64_t>& shape, size_t index) {
    size_t place = 0;
    for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
        place = place * shape[axis] + index % shape[axis];
    return place;
}

template <class T>
void try_reading(const std::string& file, ArrayOf<T> (*read)(std::istream&), NpyElements kind) {
    std::istringstream stream(file);
    ArrayOf<T> array;
    try {
        array = read(stream);
    } catch (const Failure& failure) {
        check_printable(failure.what());
        return;
    }
    std::istringstream again(file);
    const NpyHeader header = read_npy_header(again, kind);
    const std::string data = file.substr(again.tellg());
    size_t count = 1;
    for (const int64_t size : array.shape) count *= size;
    assert_true(array.shape == header.shape && array.values.size() == count);
    assert_int_equal(data.size(), count * header.element_bytes);
    for (size_t i = 0; i < count; ++i) {
        const double expected =
            stored_value(header, kind, data, header.fortran_order ? fortran_place(array.shape, i) : i);
        assert_true(array.values[i] == expected || (std::isnan(array.values[i]) && std::isnan(expected)));
    }
    std::istringstream written(make_npy_header(array.shape));
    assert_true(read_npy_header(written, NpyElements::kFloats).shape == array.shape);
}

}  // namespace

std::vector<std::string> seeds() {
    const auto file = [](const std::string& version_and_length, const std::string& dictionary, size_t data_bytes) {
        return "\x93NUMPY" + version_and_length + dictionary + std::string(data_bytes, '\xFF');
    };
    std::vector<std::string> files;
    for (const std::string type : {"<f2", ">f2", "<f4", ">f4", "<f8", ">f8", "|i1", ">u2", "<i4", "<i8"}) {
        const size_t width = type.back() - '0';
        const std::string plain = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (2, 3), }  \n";
        const std::string other = R"({"shape":(2L,1,3,2),"fortran_order":True,"descr":")" + type + "\"}";
        files.push_back(file(little_endian(uint16_t{1}, static_cast<uint16_t>(plain.size())), plain, 6 * width));
        files.push_back(file(little_endian(uint16_t{2}, static_cast<uint32_t>(other.size())), other, 12 * width));
    }
    return files;
}

void try_input(std::string_view input) {
    try_reading<float>(std::string(input), read_npy, NpyElements::kFloats);
    try_reading<int32_t>(std::string(input), read_npy_ids, NpyElements::kIntegers);
}

}  // namespace tw::fuzz

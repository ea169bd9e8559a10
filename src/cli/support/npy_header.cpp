#include "cli/support/npy_header.hpp"

#include <algorithm>
#include <cstring>
#include <istream>
#include <set>
#include <string_view>

#include "cli/support/error.hpp"
#include "cli/support/parse.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kMaxDictionaryBytes = 65535;
constexpr size_t kMaxRank = 64;
constexpr std::string_view kSpace = " \t\r\n";

/// Reads the few Python literals that a header uses.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    bool accept(std::string_view token) {
        take_while(kSpace);
        const bool found = rest_.starts_with(token);
        if (found) rest_.remove_prefix(token.size());
        return found;
    }

    void expect(std::string_view token) {
        if (!accept(token)) malformed(token);
    }

    void expect_end() {
        take_while(kSpace);
        if (!rest_.empty()) malformed("its end");
    }

    /// Calls read_item for each item before `close`. A comma may follow the last one.
    template <class ReadItem>
    void list(std::string_view open, std::string_view close, ReadItem read_item) {
        expect(open);
        while (!accept(close)) {
            read_item();
            if (!accept(",")) return expect(close);
        }
    }

    std::string string() {
        const bool double_quoted = accept("\"");
        if (!double_quoted) expect("'");
        const std::string_view quote = double_quoted ? "\"" : "'";
        const std::string_view text = take(rest_.find(quote));
        expect(quote);
        return std::string(text);
    }

    bool boolean() {
        if (accept("True")) return true;
        expect("False");
        return false;
    }

    int64_t size() {
        const std::optional<int64_t> value = parse_integer(take_while("0123456789"));
        if (!value) malformed("a size that fits 63 bits");
        // Python 2 marked long integers.
        accept("L");
        return *value;
    }

private:
    std::string_view take(size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view take_while(std::string_view characters) { return take(rest_.find_first_not_of(characters)); }

    [[noreturn]] void malformed(std::string_view expected) const {
        constexpr size_t kShownBytes = 20;
        throw Failure("the .npy header is malformed: expected " + std::string(expected) + " before \"" +
                      printable(rest_.substr(0, kShownBytes)) + "\"");
    }

    std::string_view rest_;
};

const char* describe_kind(char kind) {
    switch (kind) {
        case 'f': return "floats";
        case 'i':
        case 'u': return "integers";
        case 'b': return "booleans";
        case 'c': return "complex numbers";
        case 'O': return "pickled objects";
        case 'S':
        case 'U': return "strings";
        default: return "elements";
    }
}

[[noreturn]] void wrong_type(const std::string& holds, NpyElements wanted) {
    throw Failure("the array holds " + holds + "; save it as " +
                  (wanted == NpyElements::kFloats ? "float32, float16 or float64" : "int32 or another integer type"));
}

void read_type(Scanner& scanner, NpyElements wanted, NpyHeader& header) {
    if (scanner.accept("[")) wrong_type("records", wanted);
    const std::string type = scanner.string();
    const std::string code = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
    using Codes = std::set<std::string_view>;
    const Codes codes = wanted == NpyElements::kFloats ? Codes{"f2", "f4", "f8"}
                                                       : Codes{"i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"};
    if (!codes.contains(code)) wrong_type(std::string(describe_kind(code[0])) + " of type " + printable(type), wanted);
    header.element_bytes = code[1] - '0';
    header.is_unsigned = code[0] == 'u';
    header.big_endian = type.starts_with('>');
}

NpyHeader parse_dictionary(std::string_view text, NpyElements wanted) {
    NpyHeader header;
    Scanner scanner(text);
    std::set<std::string> missing{"descr", "fortran_order", "shape"};
    scanner.list("{", "}", [&] {
        const std::string key = scanner.string();
        if (missing.erase(key) == 0) throw Failure("the .npy header has an unknown or repeated key: " + printable(key));
        scanner.expect(":");
        if (key == "descr") read_type(scanner, wanted, header);
        if (key == "fortran_order") header.fortran_order = scanner.boolean();
        if (key == "shape") scanner.list("(", ")", [&] { header.shape.push_back(scanner.size()); });
    });
    scanner.expect_end();
    if (!missing.empty()) throw Failure("the .npy header has no " + *missing.begin());
    if (header.shape.size() > kMaxRank) {
        throw Failure("the array has " + std::to_string(header.shape.size()) + " dimensions; the limit is " +
                      std::to_string(kMaxRank));
    }
    return header;
}

std::string read_up_to(std::istream& stream, size_t count) {
    std::string bytes(count, '\0');
    bytes.resize(stream.read(bytes.data(), static_cast<std::streamsize>(count)).gcount());
    return bytes;
}

std::string read_exactly(std::istream& stream, size_t count) {
    std::string bytes = read_up_to(stream, count);
    if (bytes.size() < count) throw Failure("the file is truncated: it ends within its .npy header");
    return bytes;
}

}  // namespace

NpyHeader read_npy_header(std::istream& stream, NpyElements wanted) {
    const std::string magic = read_up_to(stream, kMagic.size());
    if (magic.empty()) throw Failure("the file is empty");
    if (magic.starts_with("PK")) throw Failure("this is a zip archive, such as .npz; save one array with numpy.save");
    if (!kMagic.starts_with(magic)) throw Failure("not a .npy file; save the array with numpy.save");
    const int version = static_cast<uint8_t>(read_exactly(stream, 2)[0]);
    if (version < 1 || version > 3) throw Failure("unknown .npy format version " + std::to_string(version));
    const std::string length_bytes = read_exactly(stream, version == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
    uint32_t length = 0;
    std::memcpy(&length, length_bytes.data(), length_bytes.size());
    if (length > kMaxDictionaryBytes) {
        throw Failure("the .npy header has " + std::to_string(length) + " bytes; the limit is " +
                      std::to_string(kMaxDictionaryBytes));
    }
    return parse_dictionary(read_exactly(stream, length), wanted);
}

std::string make_npy_header(std::span<const int64_t> shape) {
    // NumPy pads the header with spaces and a newline, so that the elements start at a multiple of this.
    constexpr size_t kAlignment = 64;
    constexpr size_t kPrefixBytes = kMagic.size() + 4;
    std::string dictionary = "{'descr': '<f4', 'fortran_order': False, 'shape': (" + join(shape, ", ") +
                             (shape.size() == 1 ? ",), }" : "), }");
    dictionary.append(kAlignment - 1 - (kPrefixBytes + dictionary.size()) % kAlignment, ' ').push_back('\n');
    const std::string version_and_length{1, 0, static_cast<char>(dictionary.size()),
                                         static_cast<char>(dictionary.size() >> 8)};
    return std::string(kMagic) + version_and_length + dictionary;
}

}  // namespace tw::cli

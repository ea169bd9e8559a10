#include "gguf/metadata.hpp"

#include <array>
#include <utility>

#include "tilewright/gguf.h"

namespace tw::gguf {
namespace {

enum class Kind { kUnsigned, kSigned, kBool, kReal, kString, kArray };

struct ValueType {
    const char* name;
    Kind kind;
    uint32_t bytes;  ///< Of a string or an array, the fewest that it can take.
};

/// Indexed by tw_gguf_type.
constexpr std::array<ValueType, TW_GGUF_F64 + 1> kValueTypes{{
    {"u8", Kind::kUnsigned, 1},
    {"i8", Kind::kSigned, 1},
    {"u16", Kind::kUnsigned, 2},
    {"i16", Kind::kSigned, 2},
    {"u32", Kind::kUnsigned, 4},
    {"i32", Kind::kSigned, 4},
    {"f32", Kind::kReal, 4},
    {"bool", Kind::kBool, 1},
    {"string", Kind::kString, 8},
    {"array", Kind::kArray, 12},
    {"u64", Kind::kUnsigned, 8},
    {"i64", Kind::kSigned, 8},
    {"f64", Kind::kReal, 8},
}};

uint32_t read_type(Cursor& cursor) {
    const auto type = cursor.read<uint32_t>("a value's type");
    if (type >= kValueTypes.size()) fail(TW_ERR_BAD_FILE, "unknown value type ", type);
    return type;
}

std::pair<uint32_t, uint64_t> read_array_head(Cursor& cursor) {
    const uint32_t type = read_type(cursor);
    return {type, cursor.read<uint64_t>("an array's length")};
}

/// `depth` counts the arrays around these values.
void skip_values(Cursor& cursor, uint32_t type, uint64_t count, int depth) {
    const char* const what = depth > 0 ? "an array" : "a value";
    cursor.expect(count, kValueTypes[type].bytes, what);
    if (type == TW_GGUF_STRING) {
        for (uint64_t i = 0; i < count; ++i) cursor.read_string("a string");
    } else if (type == TW_GGUF_ARRAY) {
        if (depth >= kMaxArrayDepth) fail(TW_ERR_OVERFLOW, "arrays are nested deeper than the limit of ", depth);
        for (uint64_t i = 0; i < count; ++i) {
            const auto [inner_type, inner_count] = read_array_head(cursor);
            skip_values(cursor, inner_type, inner_count, depth + 1);
        }
    } else {
        cursor.take(count, kValueTypes[type].bytes, what);
    }
}

[[noreturn]] void wrong_type(const Entry& entry, const char* wanted) {
    fail(TW_ERR_INVALID_ARGUMENT, "metadata entry \"", entry.name, "\" holds values of type ",
         kValueTypes[entry.type].name, ", not ", wanted);
}

int64_t sign_extended(std::string_view bytes) {
    const size_t spare_bits = 8 * (sizeof(int64_t) - bytes.size());
    return static_cast<int64_t>(load<uint64_t>(bytes) << spare_bits) >> spare_bits;
}

}  // namespace

Entry read_entry(Cursor& cursor) {
    const std::string name = cursor.read_name("a metadata entry's name");
    const auto read_value = [&] {
        const uint32_t outer_type = read_type(cursor);
        const bool is_array = outer_type == TW_GGUF_ARRAY;
        const auto [type, count] = is_array ? read_array_head(cursor) : std::pair(outer_type, uint64_t{1});
        const int64_t start = cursor.position();
        skip_values(cursor, type, count, is_array ? 1 : 0);
        return Entry{name, cursor.since(start), static_cast<int64_t>(count), type, is_array};
    };
    return located(read_value, "metadata entry \"", name, "\"");
}

bool Entry::holds_integers() const {
    const Kind kind = kValueTypes[type].kind;
    return kind == Kind::kUnsigned || kind == Kind::kSigned;
}

void Entry::require_element(int64_t element) const {
    require(element >= 0 && element < count, "metadata entry \"", name, "\" has no element ", element, "; it has ",
            count);
}

std::string_view Entry::number_bytes(int64_t element) const {
    if (type == TW_GGUF_STRING || type == TW_GGUF_ARRAY) wrong_type(*this, "numbers");
    require_element(element);
    return elements.substr(element * kValueTypes[type].bytes, kValueTypes[type].bytes);
}

int64_t Entry::integer(int64_t element) const {
    if (!holds_integers() && type != TW_GGUF_BOOL) wrong_type(*this, "integers");
    const std::string_view bytes = number_bytes(element);
    if (kValueTypes[type].kind == Kind::kSigned) return sign_extended(bytes);
    const uint64_t value = load<uint64_t>(bytes);
    if (type == TW_GGUF_BOOL) return value != 0 ? 1 : 0;
    if (!std::in_range<int64_t>(value)) {
        fail(TW_ERR_OVERFLOW, "metadata entry \"", name, "\" holds ", value, ", which does not fit an int64_t");
    }
    return static_cast<int64_t>(value);
}

double Entry::real(int64_t element) const {
    const std::string_view bytes = number_bytes(element);
    switch (type) {
        case TW_GGUF_F32: return load<float>(bytes);
        case TW_GGUF_F64: return load<double>(bytes);
        case TW_GGUF_U64: return static_cast<double>(load<uint64_t>(bytes));
        default: return static_cast<double>(integer(element));
    }
}

StringTable::StringTable(const Entry& entry) : starts_{0} {
    static_assert(kMaxHeaderBytes <= UINT32_MAX);
    if (entry.type != TW_GGUF_STRING) wrong_type(entry, "strings");
    // Each string trades its length field for one zero byte.
    text_.reserve(entry.elements.size() - entry.count * (sizeof(uint64_t) - 1));
    starts_.reserve(entry.count + 1);
    Cursor cursor(entry.elements);
    for (int64_t i = 0; i < entry.count; ++i) {
        text_.append(cursor.read_string("a string")).push_back('\0');
        starts_.push_back(static_cast<uint32_t>(text_.size()));
    }
}

}  // namespace tw::gguf

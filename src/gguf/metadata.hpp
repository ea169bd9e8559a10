// Metadata entries: a name, and a value that stays in the mapped file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gguf/cursor.hpp"

namespace tw::gguf {

/// A single value is kept as an array of one element.
struct Entry {
    std::string name;
    std::string_view elements;
    int64_t count;
    uint32_t type;  ///< The tw_gguf_type of the elements.
    bool is_array;

    [[nodiscard]] bool holds_integers() const;

    /// These throw if there is no such element, or if it is not a number of the kind asked for.
    [[nodiscard]] std::string_view number_bytes(int64_t element) const;
    [[nodiscard]] int64_t integer(int64_t element) const;
    [[nodiscard]] double real(int64_t element) const;

    void require_element(int64_t element) const;
};

/// Checks the value's structure and steps over it, without copying it.
Entry read_entry(Cursor& cursor);

/// A copy of an entry's strings that gives any of them at once, with a zero byte after it.
class StringTable {
public:
    /// Throws unless the entry holds strings.
    explicit StringTable(const Entry& entry);

    [[nodiscard]] std::string_view operator[](int64_t element) const {
        return {&text_[starts_[element]], starts_[element + 1] - starts_[element] - 1};
    }

private:
    std::string text_;
    std::vector<uint32_t> starts_;
};

}  // namespace tw::gguf

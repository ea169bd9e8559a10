// Finds a row of a table by its name.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace tw::api {

/// Throws TW_ERR_NOT_FOUND with the names that exist. `name_of` gives a row's name, and `what` says what a row is.
template <class Table, class NameOf = std::identity>
size_t index_of_name(const Table& table, std::string_view name, const char* what, NameOf name_of = {}) {
    std::string known;
    for (size_t i = 0; i < table.size(); ++i) {
        const std::string_view candidate = std::invoke(name_of, table[i]);
        if (candidate == name) return i;
        known += concat(i == 0 ? "" : ", ", candidate);
    }
    fail(TW_ERR_NOT_FOUND, "no ", what, " is named \"", name, "\"; there are ", known);
}

}  // namespace tw::api

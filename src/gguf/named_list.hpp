// Items in the order of the file, that can also be found by their member `name`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace tw::gguf {

template <class Item>
class NamedList {
public:
    NamedList() = default;

    /// `kind` says what an item is, in errors. Throws if two have one name.
    NamedList(std::vector<Item> items, const char* kind)
        : items_(std::move(items)), by_name_(items_.size()), kind_(kind) {
        // Sorted, not hashed: a file's author chooses the names, and could choose ones that collide.
        std::iota(by_name_.begin(), by_name_.end(), 0);
        std::ranges::sort(by_name_, {}, name_of());
        const auto repeat = std::ranges::adjacent_find(by_name_, {}, name_of());
        if (repeat != by_name_.end()) fail(TW_ERR_BAD_FILE, kind, " \"", name_of()(*repeat), "\" is listed twice");
    }

    [[nodiscard]] int64_t size() const { return std::ssize(items_); }

    [[nodiscard]] const Item& at(int64_t index) const {
        require(index >= 0 && index < size(), "there is no ", kind_, " ", index, "; the model has ", size());
        return items_[index];
    }

    [[nodiscard]] std::optional<int64_t> find(std::string_view name) const {
        const auto found = std::ranges::lower_bound(by_name_, name, {}, name_of());
        if (found == by_name_.end() || name_of()(*found) != name) return std::nullopt;
        return *found;
    }

    /// Throws TW_ERR_NOT_FOUND.
    [[nodiscard]] int64_t index_of(std::string_view name) const {
        if (const std::optional<int64_t> index = find(name)) return *index;
        fail(TW_ERR_NOT_FOUND, "the model has no ", kind_, " named \"", name, "\"");
    }

private:
    [[nodiscard]] auto name_of() const {
        return [this](int32_t index) { return std::string_view(items_[index].name); };
    }

    std::vector<Item> items_;
    std::vector<int32_t> by_name_;
    const char* kind_ = "";
};

}  // namespace tw::gguf

// One GGUF file: a whole model, or a part of a split one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gguf/limits.hpp"
#include "gguf/mapped_file.hpp"
#include "gguf/metadata.hpp"
#include "gguf/named_list.hpp"

namespace tw::gguf {

struct Tensor {
    std::string name;
    std::array<int64_t, kMaxRank> sizes{1, 1, 1, 1};  ///< The product of any of them fits 64 bits.
    int32_t rank = 0;
    int32_t format = 0;
    int32_t part = 0;
    int64_t offset = 0;  ///< From the start of its file.
    int64_t bytes = 0;   ///< 0 if the format is unknown.

    [[nodiscard]] int64_t matrices() const { return sizes[2] * sizes[3]; }
};

struct Part {
    MappedFile file;
    uint32_t version = 0;
    int64_t alignment = 0;
    NamedList<Entry> entries = {};
    std::vector<Tensor> tensors = {};
    std::optional<int64_t> all_tensors = std::nullopt;  ///< How many a part of a split model says that they all hold.

    /// Null unless the entry exists and is one integer.
    [[nodiscard]] const Entry* integer_entry(std::string_view name) const;
};

/// Maps a file and checks all of its header. Messages leave the path for the caller to add.
Part read_part(const std::string& path, Budget& budget);

}  // namespace tw::gguf

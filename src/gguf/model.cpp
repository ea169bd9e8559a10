#include "gguf/model.hpp"

#include <algorithm>
#include <utility>

#include "formats/table.hpp"

namespace tw::gguf {
namespace {

/// Which part of how many a file says that it is.
struct Place {
    int64_t index;
    int64_t count;

    bool operator==(const Place&) const = default;
};

void append_text(std::string& text, Place place) {
    text += concat("part ", place.index + 1, " of ", place.count);
}

/// Reads the split.* entries, and notes the count of tensors in the part.
Place read_place(Part& part) {
    const Entry* count = part.integer_entry("split.count");
    // llama-gguf-split leaves a count of 0 in a file that it has merged.
    if (count == nullptr || count->integer(0) <= 1) return {0, 1};
    const Entry* index = part.integer_entry("split.no");
    if (index == nullptr) fail(TW_ERR_BAD_FILE, "the file has split.count but no integer split.no");
    const Place place{index->integer(0), count->integer(0)};
    if (place.count > kMaxParts) fail(TW_ERR_OVERFLOW, "split.count is ", place.count, "; the limit is ", kMaxParts);
    if (place.index < 0 || place.index >= place.count) {
        fail(TW_ERR_BAD_FILE, "split.no is ", place.index, ", but split.count is ", place.count);
    }
    if (const Entry* total = part.integer_entry("split.tensors.count")) part.all_tensors = total->integer(0);
    return place;
}

/// Such as "-00002-of-00005.gguf".
std::string name_ending(Place place) {
    const auto padded = [](int64_t number) {
        constexpr size_t kDigits = 5;
        const std::string digits = std::to_string(number);
        return std::string(kDigits - digits.size(), '0') + digits;
    };
    return concat("-", padded(place.index + 1), "-of-", padded(place.count), ".gguf");
}

/// What the paths of all parts start with.
std::string shared_stem(const std::string& path, Place place) {
    const std::string ending = name_ending(place);
    if (!path.ends_with(ending)) {
        fail(TW_ERR_BAD_FILE, path, ": the file is ", place, " of a split model; its name must end in ", ending,
             " for the other parts to be found");
    }
    return path.substr(0, path.size() - ending.size());
}

Part read_sibling(const std::string& stem, Place place, Budget& budget) {
    const std::string path = stem + name_ending(place);
    const auto read = [&] {
        Part part = read_part(path, budget);
        const Place claimed = read_place(part);
        if (claimed != place) fail(TW_ERR_BAD_FILE, "its metadata says that it is ", claimed);
        // Linux maps many pages for each that is read, which over thousands of parts would be most of a gigabyte.
        part.file.release_pages();
        return part;
    };
    return located(read, path, ", ", place, " of the split model");
}

std::vector<Part> read_parts(const std::string& path) {
    Budget budget;
    Part named = located([&] { return read_part(path, budget); }, path);
    const Place place = located([&] { return read_place(named); }, path);
    std::vector<Part> parts;
    for (int64_t index = 0; index < place.count; ++index) {
        if (index != place.index) parts.push_back(read_sibling(shared_stem(path, place), {index, place.count}, budget));
    }
    parts.insert(parts.begin() + place.index, std::move(named));
    return parts;
}

NamedList<Tensor> gather_tensors(std::vector<Part>& parts) {
    std::vector<Tensor> tensors = std::exchange(parts.front().tensors, {});
    for (size_t index = 1; index < parts.size(); ++index) {
        for (Tensor& tensor : std::exchange(parts[index].tensors, {})) {
            tensors.emplace_back(std::move(tensor)).part = static_cast<int32_t>(index);
        }
    }
    for (const Part& part : parts) {
        if (part.all_tensors && *part.all_tensors != std::ssize(tensors)) {
            fail(TW_ERR_BAD_FILE, "the parts hold ", tensors.size(), " tensors, but split.tensors.count is ",
                 *part.all_tensors, "; they may come from different models");
        }
    }
    return {std::move(tensors), "tensor"};
}

}  // namespace

Model::Model(const std::string& path)
    : parts_(read_parts(path)), tensors_(located([this] { return gather_tensors(parts_); }, path)) {}

std::string_view Model::data(const Tensor& tensor) const {
    located([&] { format_traits(tensor.format); }, "tensor \"", tensor.name, "\"");
    // A tensor of no elements may have an offset past the end of its file.
    return parts_[tensor.part].file.bytes().substr(tensor.bytes > 0 ? tensor.offset : 0, tensor.bytes);
}

std::string_view Model::text(int64_t entry, int64_t element) const {
    const Entry& source = entries().at(entry);
    source.require_element(element);
    const std::scoped_lock lock(strings_mutex_);
    return strings_.try_emplace(entry, source).first->second[element];
}

}  // namespace tw::gguf

#include "gguf/part.hpp"

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/checked.hpp"
#include "formats/table.hpp"
#include "gguf/signature.hpp"

namespace tw::gguf {
namespace {

constexpr int64_t kDefaultAlignment = 32;

/// Reads a count, and takes it out of what is left of its limit.
int64_t read_count(Cursor& cursor, const char* items, int64_t& left, int64_t limit) {
    const auto count = cursor.read<uint64_t>("a count");
    if (std::cmp_greater(count, left)) {
        fail(TW_ERR_OVERFLOW, "the header lists ", count, " ", items, "; the limit for a whole model is ", limit);
    }
    left -= static_cast<int64_t>(count);
    return static_cast<int64_t>(count);
}

/// The list grows with what the file really holds, not with what its header claims.
template <class Item>
std::vector<Item> read_list(Cursor& cursor, int64_t count, Item (*read_item)(Cursor&)) {
    std::vector<Item> items;
    while (std::ssize(items) < count) items.push_back(read_item(cursor));
    return items;
}

int64_t read_size(Cursor& cursor, const char* what) {
    const auto size = cursor.read<uint64_t>(what);
    if (!std::in_range<int64_t>(size)) fail(TW_ERR_OVERFLOW, what, " of ", size, " overflows 63 bits");
    return static_cast<int64_t>(size);
}

void read_shape(Cursor& cursor, Tensor& tensor) {
    const auto rank = cursor.read<uint32_t>("a rank");
    if (rank > kMaxRank) fail(TW_ERR_BAD_FILE, "its rank is ", rank, "; GGUF allows up to ", kMaxRank);
    tensor.rank = static_cast<int32_t>(rank);
    // Zeros are left out, or one would hide an overflow of the sizes beside it.
    int64_t product = 1;
    for (uint32_t axis = 0; axis < rank; ++axis) {
        tensor.sizes[axis] = read_size(cursor, "a size");
        product = checked_mul(product, std::max<int64_t>(tensor.sizes[axis], 1), "the number of weights");
    }
}

int64_t data_bytes(const Tensor& tensor) {
    const FormatTraits* format = find_format(tensor.format);
    if (format == nullptr) return 0;
    const int64_t k = tensor.sizes[0];
    if (k % format->block_weights != 0) {
        fail(TW_ERR_BAD_FILE, "a row of ", k, " weights is not a whole number of ", format->name, " blocks of ",
             format->block_weights);
    }
    return matrix_bytes(*format, tensor.sizes[1] * tensor.matrices(), k);
}

/// Its offset still counts from the start of the data.
Tensor read_tensor(Cursor& cursor) {
    Tensor tensor{.name = cursor.read_name("a tensor's name")};
    const auto read_fields = [&] {
        read_shape(cursor, tensor);
        tensor.format = cursor.read<int32_t>("a type");
        tensor.offset = read_size(cursor, "an offset");
        tensor.bytes = data_bytes(tensor);
    };
    located(read_fields, "tensor \"", tensor.name, "\"");
    return tensor;
}

int64_t read_alignment(const Part& part) {
    constexpr std::string_view kName = "general.alignment";
    if (!part.entries.find(kName)) return kDefaultAlignment;
    const Entry* entry = part.integer_entry(kName);
    if (entry == nullptr) fail(TW_ERR_BAD_FILE, kName, " is not an integer");
    // GGUF's document allows multiples of 8, and ggml allows powers of two.
    const int64_t alignment = entry->integer(0);
    if (alignment <= 0 || alignment > kMaxAlignment || (alignment % 8 != 0 && !is_power_of_two(alignment))) {
        fail(TW_ERR_BAD_FILE, kName, " is ", alignment, "; it must be a power of two or a multiple of 8, from 1 to ",
             kMaxAlignment);
    }
    return alignment;
}

void place_tensors(Part& part, int64_t data_start) {
    for (Tensor& tensor : part.tensors) {
        if (tensor.offset % part.alignment != 0) {
            fail(TW_ERR_BAD_FILE, "tensor \"", tensor.name, "\" has offset ", tensor.offset,
                 ", which is not a multiple of the alignment ", part.alignment);
        }
        tensor.offset = checked_add(data_start, tensor.offset, "a tensor's offset");
    }
}

/// Two names may share the very same bytes. Any other overlap means that an offset, a size or a type is wrong.
void check_extents(const Part& part) {
    const auto extent = [](const Tensor* tensor) {
        return std::pair(tensor->offset, checked_add(tensor->offset, tensor->bytes, "the end of a tensor"));
    };
    std::vector<const Tensor*> stored;
    for (const Tensor& tensor : part.tensors) {
        if (std::ranges::min(tensor.sizes) > 0) stored.push_back(&tensor);
    }
    if (stored.empty()) return;
    std::ranges::sort(stored, {}, extent);
    for (size_t i = 1; i < stored.size(); ++i) {
        if (extent(stored[i - 1]).second > stored[i]->offset && extent(stored[i - 1]) != extent(stored[i])) {
            fail(TW_ERR_BAD_FILE, "tensors \"", stored[i - 1]->name, "\" and \"", stored[i]->name, "\" overlap");
        }
    }
    const int64_t needed = extent(stored.back()).second;
    if (needed > std::ssize(part.file.bytes())) {
        fail(TW_ERR_BAD_FILE, "the file is truncated: it has ", part.file.bytes().size(), " bytes, but tensor \"",
             stored.back()->name, "\" ends at byte ", needed, "; the download may be unfinished");
    }
}

}  // namespace

const Entry* Part::integer_entry(std::string_view name) const {
    const std::optional<int64_t> index = entries.find(name);
    if (!index) return nullptr;
    const Entry& entry = entries.at(*index);
    return entry.holds_integers() && !entry.is_array ? &entry : nullptr;
}

Part read_part(const std::string& path, Budget& budget) {
    Part part{.file = MappedFile(path)};
    Cursor cursor(part.file.bytes(), budget.header_bytes);
    part.version = read_signature(cursor, part.file.bytes());
    const int64_t tensors = read_count(cursor, "tensors", budget.tensors, kMaxTensors);
    const int64_t entries = read_count(cursor, "metadata entries", budget.entries, kMaxEntries);
    part.entries = {read_list(cursor, entries, read_entry), "metadata entry"};
    part.alignment = read_alignment(part);
    part.tensors = read_list(cursor, tensors, read_tensor);
    budget.header_bytes -= cursor.position();
    place_tensors(part, round_up(cursor.position(), part.alignment));
    check_extents(part);
    return part;
}

}  // namespace tw::gguf

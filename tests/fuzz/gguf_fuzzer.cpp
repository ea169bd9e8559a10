// GGUF files, whole or split. What opens is written out again from the API's answers, and must give the same bytes.
#include <cmath>

#include "fuzz/target.hpp"
#include "support/gguf_builder.hpp"
#include "support/product.hpp"
#include "support/query.hpp"

namespace tw::fuzz {
namespace {

using namespace tw::test;
using Gguf = Handle<tw_gguf, tw_gguf_destroy>;

/// Stands between the parts of a split model in an input.
constexpr const char* kNextPart = "<next part>";
constexpr size_t kMostParts = 9;

template <class Function, class... Arguments>
std::string bytes_from(Function function, const Gguf& gguf, Arguments... arguments) {
    const void* data = nullptr;
    const auto bytes = query<size_t>(function, gguf, arguments..., &data);
    return {static_cast<const char*>(data), bytes};
}

std::string encode_element(const Gguf& gguf, int64_t entry, int64_t element, uint32_t type) {
    std::string bytes = bytes_from(tw_gguf_entry_data, gguf, entry, element);
    if (type == TW_GGUF_STRING) {
        assert_string_equal(query<const char*>(tw_gguf_entry_text, gguf, entry, element), bytes.c_str());
        return gguf_string(bytes);
    }
    const auto real = query<double>(tw_gguf_entry_real, gguf, entry, element);
    int64_t integer = 0;
    if (type != TW_GGUF_F32 && type != TW_GGUF_F64 &&
        succeeded(tw_gguf_entry_integer(gguf, entry, element, &integer))) {
        assert_true(real == static_cast<double>(integer));
        assert_true(type == TW_GGUF_BOOL || little_endian(integer).starts_with(bytes));
    }
    return bytes;
}

void check_entries(const Gguf& gguf, const std::string& file) {
    constexpr size_t kFirstEntry = 24;
    size_t at = kFirstEntry;
    for (int64_t entry = 0; entry < query(tw_gguf_get, gguf, TW_GGUF_ENTRIES); ++entry) {
        const auto* name = query<const char*>(tw_gguf_entry_name, gguf, entry);
        assert_int_equal(query(tw_gguf_entry_find, gguf, name), entry);
        const auto type = static_cast<uint32_t>(query(tw_gguf_entry_get, gguf, entry, TW_GGUF_ENTRY_TYPE));
        const int64_t count = query(tw_gguf_entry_get, gguf, entry, TW_GGUF_ENTRY_COUNT);
        const bool is_array = query(tw_gguf_entry_get, gguf, entry, TW_GGUF_ENTRY_IS_ARRAY) != 0;
        std::string encoded = gguf_string(name);
        encoded += is_array ? little_endian(uint32_t{TW_GGUF_ARRAY}) + gguf_array(type, count) : little_endian(type);
        // Nested arrays cannot be read, so what follows them is searched for.
        for (int64_t element = 0; element < count && type != TW_GGUF_ARRAY; ++element) {
            encoded += encode_element(gguf, entry, element, type);
        }
        at = file.find(encoded, at);
        assert_true(at != file.npos);
        at += encoded.size();
    }
}

/// Whatever the weights are, NaN included, a packed copy and the mapped bytes give one result.
void check_product(const Gguf& gguf, int64_t tensor) {
    static const Context context = open_context("cpu", 1);
    const int64_t last = query(tw_gguf_tensor_get, gguf, tensor, TW_GGUF_TENSOR_MATRICES) - 1;
    Executor packed;
    Executor borrowed;
    if (!succeeded(tw_gguf_create_executor(gguf, tensor, last, context, 0, packed.out()))) return;
    assert_ok(tw_gguf_create_executor(gguf, tensor, last, context, TW_EXECUTOR_BORROW, borrowed.out()));
    const std::vector<float> x(query(tw_executor_get, packed, TW_EXECUTOR_K), 1);
    std::vector<float> first(query(tw_executor_get, packed, TW_EXECUTOR_N), 1);
    std::vector<float> second(first.size(), 2);
    assert_ok(tw_matmul(packed, 1, x.data(), x.size(), first.data(), first.size()));
    assert_ok(tw_matmul(borrowed, 1, x.data(), x.size(), second.data(), second.size()));
    for (size_t i = 0; i < first.size(); ++i) {
        assert_true(first[i] == second[i] || (!std::isfinite(first[i]) && !std::isfinite(second[i])));
    }
}

void check_tensor(const Gguf& gguf, int64_t tensor, const std::vector<std::string>& parts) {
    const auto get = [&](int32_t key) { return query(tw_gguf_tensor_get, gguf, tensor, key); };
    const auto* name = query<const char*>(tw_gguf_tensor_name, gguf, tensor);
    assert_int_equal(query(tw_gguf_tensor_find, gguf, name), tensor);
    const std::string& file = parts.at(get(TW_GGUF_TENSOR_PART));
    const auto format = static_cast<int32_t>(get(TW_GGUF_TENSOR_FORMAT));
    const auto rank = static_cast<int32_t>(get(TW_GGUF_TENSOR_RANK));
    std::string encoded = gguf_string(name) + little_endian(rank);
    for (int32_t axis = 0; axis < rank; ++axis)
        encoded += little_endian(query(tw_gguf_tensor_size, gguf, tensor, axis));
    assert_true(file.find(encoded + little_endian(format)) != file.npos);

    int64_t bytes = 0;
    if (!succeeded(tw_gguf_tensor_get(gguf, tensor, TW_GGUF_TENSOR_BYTES, &bytes))) return;
    const int64_t rows = get(TW_GGUF_TENSOR_N) * get(TW_GGUF_TENSOR_MATRICES);
    assert_int_equal(bytes, query(tw_format_bytes, format, rows, get(TW_GGUF_TENSOR_K)));
    const std::string data = bytes_from(tw_gguf_tensor_data, gguf, tensor);
    assert_int_equal(data.size(), bytes);
    assert_true(bytes == 0 || file.compare(get(TW_GGUF_TENSOR_OFFSET), bytes, data) == 0);
    if (tensor == 0) check_product(gguf, tensor);
}

std::string part_name(size_t index, size_t count) {
    return "m-0000" + std::to_string(index + 1) + "-of-0000" + std::to_string(count) + ".gguf";
}

GgufBuilder every_type_of_value() {
    constexpr size_t kBytes[] = {1, 1, 2, 2, 4, 4, 4, 1, 8, 12, 8, 8, 8};
    GgufBuilder builder{.version = 2};
    for (uint32_t type = 0; type < std::size(kBytes); ++type) {
        builder.entry("one" + std::to_string(type), type, std::string(kBytes[type], '\0'));
        builder.entry("two" + std::to_string(type), TW_GGUF_ARRAY,
                      gguf_array(type, 2) + std::string(2 * kBytes[type], '\0'));
    }
    return builder;
}

}  // namespace

std::vector<std::string> seeds() {
    std::vector<std::string> files{
        every_type_of_value().bytes(),
        GgufBuilder{.alignment = 8}
            .entry("general.alignment", TW_GGUF_U32, little_endian(8))
            .entry("tokens", TW_GGUF_ARRAY, gguf_array(TW_GGUF_STRING, 2) + gguf_string("a") + gguf_string("bc"))
            .tensor("future", {7}, 200, "1234567")
            .tensor("experts", {1, 2, 3, 4}, TW_FORMAT_I8, std::string(24, 'e'))
            .tensor_at("alias", {12}, TW_FORMAT_F16, 8)
            .tensor_at("none", {256, 0}, TW_FORMAT_Q4_K, 2400)
            .bytes(),
        GgufBuilder().split(0, 2, 2).tensor("a", {1}, TW_FORMAT_F32, "1111").bytes() + kNextPart +
            GgufBuilder().split(1, 2, 2).tensor("b", {1}, TW_FORMAT_F32, "2222").bytes(),
    };
    for (int32_t index = 0; index < tw_format_count(); ++index) {
        const auto format = query<int32_t>(tw_format_at, index);
        const int64_t k = query(tw_format_get, format, TW_FORMAT_BLOCK_WEIGHTS);
        const std::string blocks(query(tw_format_bytes, format, 2, k), '\x21');
        files.push_back(GgufBuilder().tensor("w", {static_cast<uint64_t>(k), 2}, format, blocks).bytes());
    }
    return files;
}

void try_input(std::string_view input) {
    static TemporaryFolder folder;
    std::vector<std::string> parts = split(input, kNextPart);
    if (parts.size() > kMostParts) return;
    // All names with this count are written anew, so no part of an earlier input can be opened.
    std::string path;
    for (size_t index = 0; index < parts.size(); ++index)
        path = folder.write(part_name(index, parts.size()), parts[index]);

    Gguf gguf;
    const tw_status status = tw_gguf_open(path.c_str(), gguf.out());
    if (!succeeded(status)) {
        assert_true(status != TW_ERR_OUT_OF_MEMORY && gguf == nullptr);
        assert_true(std::string_view(tw_last_error()).starts_with(folder.path("m-")));
        return;
    }
    if (query(tw_gguf_get, gguf, TW_GGUF_PARTS) == 1) parts = {parts.back()};
    check_entries(gguf, parts.front());
    for (int64_t tensor = 0; tensor < query(tw_gguf_get, gguf, TW_GGUF_TENSORS); ++tensor) {
        check_tensor(gguf, tensor, parts);
    }
}

}  // namespace tw::fuzz

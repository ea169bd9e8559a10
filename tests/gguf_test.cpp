// Files that must open, and what the reader says of them. gguf_refusal_test.cpp has the ones that must not.
#include "tilewright/gguf.h"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "cli/support/random_blocks.hpp"
#include "support/check.hpp"
#include "support/gguf_builder.hpp"
#include "support/handle.hpp"
#include "support/product.hpp"
#include "support/query.hpp"
#include "support/reference.hpp"
#include "tilewright/format.h"

namespace {

using namespace tw::test;
using namespace std::string_literals;
using Gguf = Handle<tw_gguf, tw_gguf_destroy>;

Gguf open_path(const std::string& path) {
    Gguf gguf;
    assert_ok(tw_gguf_open(path.c_str(), gguf.out()));
    return gguf;
}

Gguf open_built(const GgufBuilder& builder) {
    return open_path(TemporaryFolder().write("model.gguf", builder.bytes()));
}

template <class Function, class... Arguments>
std::string_view read_bytes(Function function, const Gguf& gguf, Arguments... arguments) {
    const void* data = nullptr;
    const auto bytes = query<size_t>(function, gguf, arguments..., &data);
    return {static_cast<const char*>(data), bytes};
}

std::string_view tensor_bytes(const Gguf& gguf, const char* name) {
    return read_bytes(tw_gguf_tensor_data, gguf, query(tw_gguf_tensor_find, gguf, name));
}

void a_file_that_ggml_wrote(void**) {
    const Gguf gguf = open_path(TW_TEST_DATA "/sample.gguf");
    const int64_t facts[] = {3, 1, 3, 5, 32, 928};
    for (int32_t key = 0; key <= TW_GGUF_FILE_BYTES; ++key) assert_int_equal(query(tw_gguf_get, gguf, key), facts[key]);

    const char* const names[] = {"w", "bias", "v"};
    const int64_t tensors[][8] = {
        {12, 2, 256, 3, 1, 432, 0, 352}, {0, 1, 5, 1, 1, 20, 0, 352 + 448}, {8, 2, 32, 2, 1, 68, 0, 352 + 480}};
    for (int64_t t = 0; t < 3; ++t) {
        assert_string_equal(query<const char*>(tw_gguf_tensor_name, gguf, t), names[t]);
        for (int32_t key = 0; key <= TW_GGUF_TENSOR_OFFSET; ++key) {
            assert_int_equal(query(tw_gguf_tensor_get, gguf, t, key), tensors[t][key]);
        }
        assert_true(tensor_bytes(gguf, names[t]) ==
                    std::string(tensors[t][TW_GGUF_TENSOR_BYTES], char(0x11 * (t + 1))));
    }

    assert_string_equal(query<const char*>(tw_gguf_entry_name, gguf, 0), "general.architecture");
    assert_string_equal(query<const char*>(tw_gguf_entry_text, gguf, 0, 0), "demo");
    assert_int_equal(query(tw_gguf_entry_get, gguf, 0, TW_GGUF_ENTRY_IS_ARRAY), 0);
    assert_int_equal(query(tw_gguf_entry_integer, gguf, query(tw_gguf_entry_find, gguf, "demo.flag"), 0), 1);
    assert_string_equal(query<const char*>(tw_gguf_entry_text, gguf, 3, 1), "bc");
    assert_int_equal(query(tw_gguf_entry_get, gguf, 4, TW_GGUF_ENTRY_TYPE), TW_GGUF_I16);
    assert_int_equal(query(tw_gguf_entry_get, gguf, 4, TW_GGUF_ENTRY_COUNT), 3);
    assert_int_equal(query(tw_gguf_entry_get, gguf, 4, TW_GGUF_ENTRY_IS_ARRAY), 1);
    assert_int_equal(query(tw_gguf_entry_integer, gguf, 4, 1), -2);
}

void every_type_of_value(void**) {
    const std::string ones(8, '\xFF');
    const Gguf gguf = open_built(GgufBuilder{.version = 2}
                                     .entry("u8", TW_GGUF_U8, ones.substr(0, 1))
                                     .entry("i8", TW_GGUF_I8, ones.substr(0, 1))
                                     .entry("u16", TW_GGUF_U16, ones.substr(0, 2))
                                     .entry("i16", TW_GGUF_I16, ones.substr(0, 2))
                                     .entry("u32", TW_GGUF_U32, ones.substr(0, 4))
                                     .entry("i32", TW_GGUF_I32, ones.substr(0, 4))
                                     .entry("i64", TW_GGUF_I64, little_endian(INT64_MIN))
                                     .entry("bool", TW_GGUF_BOOL, "\2")
                                     .entry("u64", TW_GGUF_U64, ones)
                                     .entry("f32", TW_GGUF_F32, little_endian(1.5F))
                                     .entry("f64", TW_GGUF_F64, little_endian(-0.1))
                                     .entry("string", TW_GGUF_STRING, gguf_string("a\0b"s)));
    const int64_t integers[] = {255, -1, 65535, -1, 4294967295, -1, INT64_MIN, 1};
    for (int64_t entry = 0; entry < std::ssize(integers); ++entry) {
        assert_int_equal(query(tw_gguf_entry_integer, gguf, entry, 0), integers[entry]);
        assert_true(query<double>(tw_gguf_entry_real, gguf, entry, 0) == double(integers[entry]));
    }
    assert_true(query<double>(tw_gguf_entry_real, gguf, 8, 0) == 0x1p64);
    assert_true(read_bytes(tw_gguf_entry_data, gguf, 8, 0) == ones);
    assert_true(query<double>(tw_gguf_entry_real, gguf, 9, 0) == 1.5);
    assert_true(query<double>(tw_gguf_entry_real, gguf, 10, 0) == -0.1);
    assert_true(read_bytes(tw_gguf_entry_data, gguf, 11, 0) == "a\0b"s);

    int64_t integer = 7;
    double real = 0;
    const char* text = nullptr;
    assert_fails(tw_gguf_entry_integer(gguf, 8, 0, &integer), TW_ERR_OVERFLOW, "18446744073709551615");
    assert_fails(tw_gguf_entry_integer(gguf, 9, 0, &integer), TW_ERR_INVALID_ARGUMENT, "f32, not integers");
    assert_fails(tw_gguf_entry_integer(gguf, 0, 1, &integer), TW_ERR_INVALID_ARGUMENT, "no element 1");
    assert_fails(tw_gguf_entry_real(gguf, 11, 0, &real), TW_ERR_INVALID_ARGUMENT, "string, not numbers");
    assert_fails(tw_gguf_entry_text(gguf, 0, 0, &text), TW_ERR_INVALID_ARGUMENT, "u8, not strings");
    assert_fails(tw_gguf_entry_text(gguf, 11, -1, &text), TW_ERR_INVALID_ARGUMENT, "no element -1");
    assert_int_equal(integer, 7);
}

void unusual_files_open(void**) {
    constexpr int32_t kFutureType = 200;
    const std::string nested = gguf_array(TW_GGUF_ARRAY, 2) + gguf_array(TW_GGUF_U8, 1) + "x" + gguf_array(0, 0);
    const Gguf gguf = open_built(GgufBuilder{.alignment = 24}
                                     .entry("nested", TW_GGUF_ARRAY, nested)
                                     .entry("general.alignment", TW_GGUF_U64, little_endian(uint64_t{24}))
                                     .entry("split.count", TW_GGUF_STRING, gguf_string("two"))
                                     .tensor("future", {7}, kFutureType, "1234567")
                                     .tensor("scalar", {}, TW_FORMAT_F32, "abcd")
                                     .tensor_at("alias", {2}, TW_FORMAT_F16, 24)
                                     .tensor_at("none", {256, 0}, TW_FORMAT_Q4_K, 2400)
                                     .tensor(std::string(256, 'n'), {1, 2, 3, 4}, TW_FORMAT_I8, std::string(24, 'e')));
    assert_true(tensor_bytes(gguf, "scalar") == "abcd" && tensor_bytes(gguf, "alias") == "abcd");
    assert_true(tensor_bytes(gguf, "none").empty());
    assert_int_equal(query(tw_gguf_tensor_get, gguf, 4, TW_GGUF_TENSOR_MATRICES), 12);
    assert_int_equal(query(tw_gguf_tensor_size, gguf, 4, 3), 4);
    assert_int_equal(query(tw_gguf_tensor_get, gguf, 0, TW_GGUF_TENSOR_FORMAT), kFutureType);
    assert_int_equal(query(tw_gguf_entry_get, gguf, 0, TW_GGUF_ENTRY_TYPE), TW_GGUF_ARRAY);
    const void* data = nullptr;
    size_t bytes = 0;
    assert_fails(tw_gguf_tensor_data(gguf, 0, &data, &bytes), TW_ERR_UNSUPPORTED,
                 "\"future\": unknown GGUF type id 200");
    assert_fails(tw_gguf_entry_data(gguf, 0, 0, &data, &bytes), TW_ERR_INVALID_ARGUMENT, "array");
    assert_int_equal(query(tw_gguf_get, open_built({}), TW_GGUF_TENSORS), 0);
}

void a_large_vocabulary_and_many_tensors(void**) {
    constexpr int64_t kTokens = 250000;
    constexpr int64_t kTensors = 20000;
    std::string tokens = gguf_array(TW_GGUF_STRING, kTokens);
    for (int64_t i = 0; i < kTokens; ++i) tokens += gguf_string(std::to_string(i));
    GgufBuilder builder;
    builder.entry("tokens", TW_GGUF_ARRAY, tokens);
    for (int64_t i = 0; i < kTensors; ++i) builder.tensor(std::to_string(i), {1}, TW_FORMAT_I64, little_endian(i));
    const Gguf gguf = open_built(builder);
    for (int64_t i = 0; i < kTokens; ++i)
        assert_true(query<const char*>(tw_gguf_entry_text, gguf, 0, i) == std::to_string(i));
    for (int64_t i = 0; i < kTensors; ++i)
        assert_true(tensor_bytes(gguf, std::to_string(i).c_str()) == little_endian(i));
}

void sizes_and_offsets_pass_32_bits(void**) {
    constexpr uint64_t kBytes = 2312110080;
    GgufBuilder builder{.data = "x"};
    for (uint64_t i = 0; i < 3; ++i) builder.tensor_at(std::to_string(i), {10752, 262144}, TW_FORMAT_Q6_K, i * kBytes);
    TemporaryFolder folder;
    const std::string path = folder.write("sparse.gguf", builder.bytes());
    const uint64_t data_start = builder.bytes().size() - 1;
    std::filesystem::resize_file(path, data_start + 3 * kBytes);
    const Gguf gguf = open_path(path);
    assert_int_equal(query(tw_gguf_tensor_get, gguf, 2, TW_GGUF_TENSOR_OFFSET), data_start + 2 * kBytes);
    assert_int_equal(tensor_bytes(gguf, "2").size(), kBytes);
    assert_true(tensor_bytes(gguf, "0").front() == 'x' && tensor_bytes(gguf, "2").back() == 0);
}

void the_last_row_of_a_tensor_past_2_gib_is_right(void**) {
    constexpr int32_t kN = 262144;
    constexpr int32_t kK = 10752;
    const std::vector<uint8_t> row = tw::cli::random_blocks(TW_FORMAT_Q6_K, 1, kK);
    const std::string start = GgufBuilder{.data = "x"}.tensor_at("w", {kK, kN}, TW_FORMAT_Q6_K, 0).bytes();
    TemporaryFolder folder;
    const std::string path = folder.write("sparse.gguf", start);
    std::filesystem::resize_file(path, start.size() - 1 + (kN - 1) * row.size());
    std::ofstream(path, std::ios::app) << std::string(row.begin(), row.end());

    const Gguf gguf = open_path(path);
    const Context context = open_context("cpu", 1);
    Executor executor;
    assert_ok(tw_gguf_create_executor(gguf, 0, 0, context, TW_EXECUTOR_BORROW, executor.out()));
    const int32_t last = kN - 1;
    std::vector<float> weights(kK);
    std::vector<float> found(kK, NAN);
    assert_ok(tw_dequantize(TW_FORMAT_Q6_K, row.data(), row.size(), weights.data(), weights.size()));
    assert_ok(tw_lookup(executor, &last, 1, found.data(), found.size()));
    assert_true(found == weights);
    assert_ok(tw_gguf_create_shard(gguf, 0, 0, context, TW_EXECUTOR_EXACT, last, 1, 0, kK, executor.out()));
    assert_true(relative_error(multiply(executor, weights), reference_of(TW_FORMAT_Q6_K, row, weights, kK)) <
                kExactBound);
}

void any_part_opens_a_split_model(void**) {
    TemporaryFolder folder;
    const std::string paths[] = {
        folder.write("m-00001-of-00003.gguf",
                     GgufBuilder().entry("name", TW_GGUF_STRING, gguf_string("m")).split(0, 3, 2).bytes()),
        folder.write("m-00002-of-00003.gguf", GgufBuilder().split(1, 3, 2).tensor("b", {1}, 0, "2222").bytes()),
        folder.write("m-00003-of-00003.gguf", GgufBuilder().split(2, 3, 2).tensor("a", {1}, 0, "3333").bytes()),
    };
    for (const std::string& path : paths) {
        const Gguf gguf = open_path(path);
        assert_int_equal(query(tw_gguf_get, gguf, TW_GGUF_PARTS), 3);
        assert_string_equal(query<const char*>(tw_gguf_entry_text, gguf, 0, 0), "m");
        assert_int_equal(query(tw_gguf_tensor_find, gguf, "a"), 1);
        assert_int_equal(query(tw_gguf_tensor_get, gguf, 1, TW_GGUF_TENSOR_PART), 2);
        assert_true(tensor_bytes(gguf, "b") == "2222" && tensor_bytes(gguf, "a") == "3333");
    }
    assert_int_equal(query(tw_gguf_get, open_built(GgufBuilder().split(0, 0, 9)), TW_GGUF_PARTS), 1);
}

void an_executor_outlives_its_model(void**) {
    constexpr int64_t kN = 9;
    constexpr int64_t kK = 512;
    const std::vector<uint8_t> blocks = random_q4k(2 * kN, kK, 1);
    const std::vector<float> x = gaussian(kK, 2);
    const std::vector<double> expected = reference_q4k(std::span(blocks).last(blocks.size() / 2), x, kK);
    Handle<tw_context, tw_context_destroy> context;
    Handle<tw_executor, tw_executor_destroy> executor;
    assert_ok(tw_context_create("cpu", 1, context.out()));
    for (const uint32_t flags : {0, int{TW_EXECUTOR_BORROW}}) {
        Gguf gguf = open_built(GgufBuilder()
                                   .tensor("experts", {kK, kN, 2}, TW_FORMAT_Q4_K, {blocks.begin(), blocks.end()})
                                   .tensor("ids", {1}, TW_FORMAT_I32, "1234")
                                   .tensor("none", {kK, 0}, TW_FORMAT_Q4_K, ""));
        const auto create = [&](int64_t tensor, int64_t matrix) {
            return tw_gguf_create_executor(gguf, tensor, matrix, context, flags | TW_EXECUTOR_EXACT, executor.out());
        };
        assert_fails(create(0, 2), TW_ERR_INVALID_ARGUMENT, "no matrix 2");
        assert_fails(create(1, 0), TW_ERR_UNSUPPORTED, "tensor \"ids\": ");
        assert_fails(create(2, 0), TW_ERR_INVALID_ARGUMENT, "no elements");
        assert_ok(create(0, 1));
        gguf = Gguf();
        std::vector<float> y(kN, NAN);
        assert_ok(tw_matmul(executor, 1, x.data(), x.size(), y.data(), y.size()));
        assert_true(relative_error(y, expected) < kExactBound);
    }
}

void bad_arguments(void**) {
    Gguf gguf;
    assert_fails(tw_gguf_open(nullptr, gguf.out()), TW_ERR_INVALID_ARGUMENT, "path is NULL");
    assert_fails(tw_gguf_open("", gguf.out()), TW_ERR_INVALID_ARGUMENT, "path is empty");
    assert_fails(tw_gguf_open(TW_TEST_DATA "/sample.gguf", nullptr), TW_ERR_INVALID_ARGUMENT, "out is NULL");
    int64_t number = 7;
    const void* data = nullptr;
    assert_fails(tw_gguf_get(nullptr, 0, &number), TW_ERR_INVALID_ARGUMENT, "gguf is NULL");
    gguf = open_path(TW_TEST_DATA "/sample.gguf");
    assert_fails(tw_gguf_get(gguf, 99, &number), TW_ERR_INVALID_ARGUMENT, "tw_gguf_key");
    assert_fails(tw_gguf_tensor_get(gguf, 3, 0, &number), TW_ERR_INVALID_ARGUMENT, "no tensor 3");
    assert_fails(tw_gguf_tensor_get(gguf, 0, -1, &number), TW_ERR_INVALID_ARGUMENT, "tw_gguf_tensor_key");
    assert_fails(tw_gguf_tensor_size(gguf, 0, 4, &number), TW_ERR_INVALID_ARGUMENT, "axis 4");
    assert_fails(tw_gguf_tensor_find(gguf, "x", &number), TW_ERR_NOT_FOUND, "no tensor named \"x\"");
    assert_fails(tw_gguf_tensor_find(gguf, nullptr, &number), TW_ERR_INVALID_ARGUMENT, "name is NULL");
    assert_fails(tw_gguf_tensor_data(gguf, 0, &data, nullptr), TW_ERR_INVALID_ARGUMENT, "out_bytes is NULL");
    assert_fails(tw_gguf_entry_get(gguf, -1, 0, &number), TW_ERR_INVALID_ARGUMENT, "no metadata entry -1");
    assert_fails(tw_gguf_entry_get(gguf, 0, 3, &number), TW_ERR_INVALID_ARGUMENT, "tw_gguf_entry_key");
    assert_fails(tw_gguf_entry_find(gguf, "demo", &number), TW_ERR_NOT_FOUND, "demo");
    assert_true(number == 7 && data == nullptr);
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_ggml_wrote),
        cmocka_unit_test(every_type_of_value),
        cmocka_unit_test(unusual_files_open),
        cmocka_unit_test(a_large_vocabulary_and_many_tensors),
        cmocka_unit_test(sizes_and_offsets_pass_32_bits),
        cmocka_unit_test(the_last_row_of_a_tensor_past_2_gib_is_right),
        cmocka_unit_test(any_part_opens_a_split_model),
        cmocka_unit_test(an_executor_outlives_its_model),
        cmocka_unit_test(bad_arguments),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

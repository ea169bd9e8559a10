// Files that must not open, and the words that must name the cause.
#include <sys/stat.h>

#include <filesystem>

#include "support/check.hpp"
#include "support/gguf_builder.hpp"
#include "support/handle.hpp"
#include "tilewright/format.h"

namespace {

using namespace tw::test;
using namespace std::string_literals;

tw_status open_path(const std::string& path) {
    Handle<tw_gguf, tw_gguf_destroy> gguf;
    const tw_status status = tw_gguf_open(path.c_str(), gguf.out());
    assert_int_equal(gguf != nullptr, status == TW_OK);
    return status;
}

tw_status open_bytes(const std::string& bytes) {
    return open_path(TemporaryFolder().write("model.gguf", bytes));
}

tw_status open_built(const GgufBuilder& builder) {
    return open_bytes(builder.bytes());
}

tw_status open_entry(const std::string& name, uint32_t type, const std::string& value) {
    return open_built(GgufBuilder().entry(name, type, value));
}

tw_status open_tensor(const std::vector<uint64_t>& sizes, int32_t format, uint64_t offset) {
    return open_built(GgufBuilder{.data = std::string(256, 'x')}.tensor_at("t", sizes, format, offset));
}

std::string small_model() {
    return GgufBuilder()
        .entry("general.alignment", TW_GGUF_U32, little_endian(32))
        .entry("names", TW_GGUF_ARRAY, gguf_array(TW_GGUF_STRING, 2) + gguf_string("a") + gguf_string("bc"))
        .tensor("bias", {2}, TW_FORMAT_F32, "12345678")
        .tensor("w", {32, 1}, TW_FORMAT_Q4_0, std::string(18, 'w'))
        .bytes();
}

void things_that_are_not_files(void**) {
    const TemporaryFolder folder;
    assert_fails(open_path(folder.path("absent.gguf")), TW_ERR_IO, "absent.gguf: cannot open the file: No such file");
    assert_fails(open_path(folder.path("")), TW_ERR_IO, "directory");
    assert_int_equal(mkfifo(folder.path("pipe").c_str(), 0600), 0);
    assert_fails(open_path(folder.path("pipe")), TW_ERR_IO, "pipe or a device");
}

void files_that_are_not_gguf(void**) {
    assert_fails(open_bytes(""), TW_ERR_BAD_FILE, "empty");
    assert_fails(open_bytes("version https://git-lfs.github.com/spec/v1\noid sha256:00"), TW_ERR_BAD_FILE, "Git LFS");
    assert_fails(open_bytes("\n<!DOCTYPE html><title>403</title>"), TW_ERR_BAD_FILE, "HTML");
    assert_fails(open_bytes(R"({"error":"gated"})"), TW_ERR_BAD_FILE, "JSON");
    assert_fails(open_bytes(gguf_string(R"({"__metadata__":{}})")), TW_ERR_BAD_FILE, "safetensors");
    assert_fails(open_bytes("PK\3\4data.pkl"), TW_ERR_BAD_FILE, "PyTorch");
    assert_fails(open_bytes("tjgg\3\0\0\0"s), TW_ERR_BAD_FILE, "before GGUF");
    assert_fails(open_bytes(std::string(4096, '\0')), TW_ERR_BAD_FILE, "unfinished download");
    assert_fails(open_bytes("\xFFx"), TW_ERR_BAD_FILE, "not a GGUF file: it starts with the bytes ff 78");
}

void other_versions(void**) {
    assert_fails(open_built({.version = 1}), TW_ERR_UNSUPPORTED, "version 1");
    assert_fails(open_built({.version = 4}), TW_ERR_UNSUPPORTED, "version 4");
    assert_fails(open_built({.version = 0x03000000}), TW_ERR_UNSUPPORTED, "big-endian");
}

void a_cut_at_any_byte(void**) {
    const std::string whole = small_model();
    assert_ok(open_bytes(whole));
    for (size_t length = 1; length < whole.size(); ++length) {
        assert_fails(open_bytes(whole.substr(0, length)), TW_ERR_BAD_FILE, "truncated");
    }
}

void a_change_to_any_byte_is_refused_or_stays_in_bounds(void**) {
    const std::string whole = small_model();
    TemporaryFolder folder;
    for (size_t at = 0; at < whole.size(); ++at) {
        for (const char byte : {'\0', '\1', '\x09', '\x7F', '\xFF'}) {
            Handle<tw_gguf, tw_gguf_destroy> gguf;
            const std::string path = folder.write("model.gguf", std::string(whole).replace(at, 1, 1, byte));
            const tw_status status = tw_gguf_open(path.c_str(), gguf.out());
            assert_true(status != TW_ERR_INTERNAL && status != TW_ERR_OUT_OF_MEMORY);
            int64_t bytes = 0;
            int64_t offset = 0;
            for (int64_t t = 0; tw_gguf_tensor_get(gguf, t, TW_GGUF_TENSOR_BYTES, &bytes) == TW_OK; ++t) {
                assert_ok(tw_gguf_tensor_get(gguf, t, TW_GGUF_TENSOR_OFFSET, &offset));
                assert_true(bytes == 0 || offset + bytes <= std::ssize(whole));
            }
        }
    }
}

void malformed_metadata(void**) {
    assert_fails(open_entry("", TW_GGUF_U8, "x"), TW_ERR_BAD_FILE, "is empty");
    assert_fails(open_entry("a\0b"s, TW_GGUF_U8, "x"), TW_ERR_BAD_FILE, "zero byte");
    assert_fails(open_entry("a", 13, "x"), TW_ERR_BAD_FILE, "\"a\": unknown value type 13");
    assert_fails(open_entry("a", TW_GGUF_STRING, little_endian(UINT64_MAX)), TW_ERR_BAD_FILE, "past its end");
    assert_fails(open_entry("a", TW_GGUF_ARRAY, gguf_array(TW_GGUF_U64, 1ULL << 61)), TW_ERR_BAD_FILE, "past its end");
    assert_fails(open_built(GgufBuilder().entry("a", 0, "x").entry("a", 0, "y")), TW_ERR_BAD_FILE,
                 "\"a\" is listed twice");
    for (const int32_t alignment : {0, -32, 12}) {
        assert_fails(open_entry("general.alignment", TW_GGUF_I32, little_endian(alignment)), TW_ERR_BAD_FILE,
                     "power of two");
    }
    assert_fails(open_entry("general.alignment", TW_GGUF_F32, little_endian(32.0F)), TW_ERR_BAD_FILE, "not an integer");
}

void malformed_tensors(void**) {
    assert_ok(open_tensor({64}, TW_FORMAT_F32, 0));
    assert_fails(open_tensor({65}, TW_FORMAT_F32, 0), TW_ERR_BAD_FILE, "truncated");
    assert_fails(open_tensor({1}, 200, 288), TW_ERR_BAD_FILE, "truncated");
    assert_fails(open_tensor({1, 1, 1, 1, 1}, TW_FORMAT_F32, 0), TW_ERR_BAD_FILE, "rank is 5");
    assert_fails(open_tensor({100}, TW_FORMAT_Q4_K, 0), TW_ERR_BAD_FILE, "not a whole number of Q4_K blocks");
    assert_fails(open_tensor({1}, TW_FORMAT_F32, 4), TW_ERR_BAD_FILE, "alignment 32");
    assert_fails(open_tensor({UINT64_MAX}, TW_FORMAT_F32, 0), TW_ERR_OVERFLOW, "a size");
    assert_fails(open_tensor({0, 1, 1ULL << 32, 1ULL << 32}, TW_FORMAT_F32, 0), TW_ERR_OVERFLOW, "number of weights");
    assert_fails(open_tensor({1ULL << 62}, TW_FORMAT_F32, 0), TW_ERR_OVERFLOW, "size of a row");
    assert_fails(open_tensor({1}, TW_FORMAT_F32, INT64_MAX - 31), TW_ERR_OVERFLOW, "offset");
    assert_fails(open_built(GgufBuilder().tensor("a", {1}, 0, "1111").tensor("a", {1}, 0, "2222")), TW_ERR_BAD_FILE,
                 "tensor \"a\" is listed twice");
    assert_fails(open_built(GgufBuilder().tensor("a", {9}, 0, "1111").tensor("b", {1}, 0, "2222")), TW_ERR_BAD_FILE,
                 "\"a\" and \"b\" overlap");
}

void past_each_limit(void**) {
    assert_fails(open_built({.tensor_count = 131073}), TW_ERR_OVERFLOW, "131073 tensors");
    assert_fails(open_built({.entry_count = UINT64_MAX}), TW_ERR_OVERFLOW, "65536");
    assert_fails(open_entry(std::string(257, 'k'), TW_GGUF_U8, "x"), TW_ERR_OVERFLOW, "257 bytes");
    assert_fails(open_built(GgufBuilder().split(0, 10001, 0)), TW_ERR_OVERFLOW, "10001");

    std::string nested = gguf_array(TW_GGUF_U8, 0);
    for (int depth = 1; depth < 8; ++depth) nested.insert(0, gguf_array(TW_GGUF_ARRAY, 1));
    assert_ok(open_entry("a", TW_GGUF_ARRAY, nested));
    assert_fails(open_entry("a", TW_GGUF_ARRAY, gguf_array(TW_GGUF_ARRAY, 1) + nested), TW_ERR_OVERFLOW, "nested");

    // A sparse file of zeros holds any number of empty strings.
    constexpr uint64_t kStrings = 1ULL << 28;
    TemporaryFolder folder;
    const std::string path =
        folder.write("a.gguf", GgufBuilder().entry("a", TW_GGUF_ARRAY, gguf_array(TW_GGUF_STRING, kStrings)).bytes());
    std::filesystem::resize_file(path, 9 * kStrings);
    assert_fails(open_path(path), TW_ERR_OVERFLOW, "the header passes the limit");
}

void broken_split_models(void**) {
    TemporaryFolder folder;
    const std::string first_bytes = GgufBuilder().split(0, 2, 2).tensor("a", {1}, 0, "1111").bytes();
    const std::string first = folder.write("m-00001-of-00002.gguf", first_bytes);
    const auto open_with_second = [&](const std::string& bytes) {
        folder.write("m-00002-of-00002.gguf", bytes);
        return open_path(first);
    };
    assert_fails(open_path(first), TW_ERR_IO, "m-00002-of-00002.gguf, part 2 of 2 of the split model: cannot open");
    assert_fails(open_bytes(first_bytes), TW_ERR_BAD_FILE, "must end in -00001-of-00002.gguf");
    assert_fails(open_with_second(first_bytes), TW_ERR_BAD_FILE, "says that it is part 1 of 2");
    assert_fails(open_with_second(GgufBuilder().split(1, 2, 2).bytes()), TW_ERR_BAD_FILE, "hold 1 tensors");
    assert_fails(open_with_second(GgufBuilder().split(1, 2, 2).tensor("a", {1}, 0, "2222").bytes()), TW_ERR_BAD_FILE,
                 "listed twice");
    assert_fails(open_with_second(GgufBuilder().split(1, 2, 2).tensor("b", {1}, 0, "22").bytes()), TW_ERR_BAD_FILE,
                 "part 2 of 2 of the split model: the file is truncated");
    assert_fails(open_built(GgufBuilder().split(2, 2, 0)), TW_ERR_BAD_FILE, "split.no is 2");
    assert_fails(open_entry("split.count", TW_GGUF_U8, "\2"), TW_ERR_BAD_FILE, "no integer split.no");
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(things_that_are_not_files),
        cmocka_unit_test(files_that_are_not_gguf),
        cmocka_unit_test(other_versions),
        cmocka_unit_test(a_cut_at_any_byte),
        cmocka_unit_test(a_change_to_any_byte_is_refused_or_stays_in_bounds),
        cmocka_unit_test(malformed_metadata),
        cmocka_unit_test(malformed_tensors),
        cmocka_unit_test(past_each_limit),
        cmocka_unit_test(broken_split_models),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// The memory that the reader takes, up to its limits and past them. bench/gguf_bench.cpp gives the times.
#include "gguf_large_models.hpp"
#include "support/handle.hpp"
#include "support/process.hpp"

namespace {

using namespace tw::test;
using Gguf = Handle<tw_gguf, tw_gguf_destroy>;

constexpr int64_t kPromisedBytes = 256'000'000;

int64_t bytes_to_open(const std::string& path, tw_status status, const char* words) {
    return peak_growth_bytes([&] { assert_fails(tw_gguf_open(path.c_str(), Gguf().out()), status, words); });
}

void skip_under_a_sanitizer() {
    if (!kHasSanitizer) return;
    print_message("skipped: a sanitizer's own memory would be counted\n");
    skip();
}

void ten_times_a_real_model_takes_no_more_than_its_header(void**) {
    skip_under_a_sanitizer();
    TemporaryFolder folder;
    const std::string path = write_scaled_model(folder, 10);
    assert_in_range(bytes_to_open(path, TW_OK, ""), 0, std::filesystem::file_size(path) * 11 / 10);
}

void the_worst_refusals_stay_within_the_promise(void**) {
    skip_under_a_sanitizer();
    TemporaryFolder folder;
    assert_in_range(bytes_to_open(write_model_at_every_limit(folder), TW_ERR_BAD_FILE, "twice"), 0, kPromisedBytes);
    // Ten thousand files take minutes on some disks, so a share of the parts gets that share of the memory.
    constexpr int64_t kShare = 40;
    const std::string part = write_parts(folder, tw::gguf::kMaxParts / kShare);
    assert_in_range(bytes_to_open(part, TW_ERR_BAD_FILE, "hold 0 tensors"), 0, kPromisedBytes / kShare);
}

void claims_alone_take_no_memory(void**) {
    skip_under_a_sanitizer();
    constexpr int64_t kLittle = 4'000'000;
    TemporaryFolder folder;
    const auto bytes_to_refuse = [&](const GgufBuilder& builder, tw_status status, const char* words) {
        return bytes_to_open(folder.write("a.gguf", builder.bytes()), status, words);
    };
    const GgufBuilder counts{.entry_count = tw::gguf::kMaxEntries, .tensor_count = tw::gguf::kMaxTensors};
    assert_in_range(bytes_to_refuse(counts, TW_ERR_BAD_FILE, "truncated"), 0, kLittle);
    const std::string long_array = gguf_array(TW_GGUF_STRING, 1ULL << 40);
    assert_in_range(bytes_to_refuse(GgufBuilder().entry("a", TW_GGUF_ARRAY, long_array), TW_ERR_BAD_FILE, "truncated"),
                    0, kLittle);
    std::string endless;
    for (int depth = 0; depth < 1'000'000; ++depth) endless += gguf_array(TW_GGUF_ARRAY, 1);
    assert_in_range(bytes_to_refuse(GgufBuilder().entry("a", TW_GGUF_ARRAY, endless), TW_ERR_OVERFLOW, "nested"), 0,
                    kLittle);
}

void parts_share_the_limits(void**) {
    TemporaryFolder folder;
    const std::string first = folder.write("m-00001-of-00002.gguf", GgufBuilder().split(0, 2, 0).bytes());
    folder.write("m-00002-of-00002.gguf", GgufBuilder{.entry_count = tw::gguf::kMaxEntries}.bytes());
    assert_fails(tw_gguf_open(first.c_str(), Gguf().out()), TW_ERR_OVERFLOW, "the limit for a whole model");

    constexpr uint64_t kMoreThanHalf = tw::gguf::kMaxHeaderBytes / 2 + 1;
    for (const uint16_t index : {0, 1}) {
        const std::string start =
            GgufBuilder().split(index, 2, 0).entry("a", TW_GGUF_ARRAY, gguf_array(TW_GGUF_U8, kMoreThanHalf)).bytes();
        const std::string path = folder.write("m-0000" + std::to_string(index + 1) + "-of-00002.gguf", start);
        std::filesystem::resize_file(path, start.size() + kMoreThanHalf);
    }
    assert_fails(tw_gguf_open(first.c_str(), Gguf().out()), TW_ERR_OVERFLOW, "part 2 of 2");
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(ten_times_a_real_model_takes_no_more_than_its_header),
        cmocka_unit_test(the_worst_refusals_stay_within_the_promise),
        cmocka_unit_test(claims_alone_take_no_memory),
        cmocka_unit_test(parts_share_the_limits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

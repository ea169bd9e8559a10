// libFuzzer's entry points.
#include "fuzz/target.hpp"

#include <clocale>
#include <cstdlib>
#include <cuchar>
#include <fstream>

namespace tw::fuzz {

void check_printable(std::string_view text) {
    static const char* const locale = std::setlocale(LC_CTYPE, "C.UTF-8");
    assert_non_null(locale);
    std::mbstate_t state{};
    for (char32_t code = 0; !text.empty();) {
        const size_t length = std::mbrtoc32(&code, text.data(), text.size(), &state);
        assert_in_range(length, 1, 4);
        assert_true(code >= ' ' && (code < 0x7F || code > 0x9F) && code <= 0x10FFFF);
        text.remove_prefix(length);
    }
}

bool succeeded(tw_status status) {
    if (status < TW_OK || status >= TW_ERR_INTERNAL) fail_with("%s: %s", tw_status_name(status), tw_last_error());
    assert_true(status == TW_OK || *tw_last_error() != '\0');
    if (status != TW_OK) check_printable(tw_last_error());
    return status == TW_OK;
}

std::vector<std::string> split(std::string_view text, std::string_view separator) {
    std::vector<std::string> pieces;
    for (size_t end = 0; (end = text.find(separator)) != text.npos; text.remove_prefix(end + separator.size())) {
        pieces.emplace_back(text.substr(0, end));
    }
    pieces.emplace_back(text);
    return pieces;
}

unsigned take_byte(std::string_view& input) {
    if (input.empty()) return 0;
    const auto first = static_cast<uint8_t>(input.front());
    input.remove_prefix(1);
    return first;
}

}  // namespace tw::fuzz

/// Writes the seeds into the folder that TILEWRIGHT_SEEDS names, before libFuzzer reads its corpus.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    // No device string may reach a GPU, even on a machine that has one and a module for it.
    setenv("CUDA_VISIBLE_DEVICES", "-1", 1);
    setenv("HIP_VISIBLE_DEVICES", "-1", 1);
    if (const char* folder = std::getenv("TILEWRIGHT_SEEDS")) {
        int number = 0;
        for (const std::string& seed : tw::fuzz::seeds()) {
            std::ofstream file(std::string(folder) + "/seed-" + std::to_string(++number), std::ios::binary);
            assert_true((file << seed << std::flush).good());
        }
    }
    return 0;
}

/// LLVM's OpenMP runtime loses a kilobyte, once, when it grants fewer threads than were asked for.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(bugprone-reserved-identifier)
    return "leak:libomp.so";
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    tw::fuzz::try_input({reinterpret_cast<const char*>(data), size});
    return 0;
}

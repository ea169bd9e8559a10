// Loads and unloads the library that its argument names. It links neither that nor OpenMP, so that both could go.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <thread>
#include <vector>

#include "support/check.hpp"
#include "support/process.hpp"
#include "tilewright/tilewright.h"

#define LOADED(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))

namespace {

using namespace tw::test;

constexpr int32_t kThreads = 2;
std::filesystem::path library_path;

/// Rounds enough tokens for the job to be shared, and unloads while the other thread still waits for the next.
bool multiplies_with(const std::filesystem::path& path, bool from_two_threads = false) {
    constexpr int64_t kM = 16;
    constexpr int64_t kN = 64;
    constexpr int64_t kK = 2048;
    static const std::vector<float> ones(kN * kK, 1);
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) return false;
    tw_context* context = nullptr;
    tw_executor* executor = nullptr;
    LOADED(tw_context_create)("cpu", kThreads, &context);
    LOADED(tw_executor_create)(context, TW_FORMAT_F32, kN, kK, ones.data(), ones.size() * sizeof(float), 0, &executor);
    std::vector<float> y(kM * kN);
    const auto multiply = [&] { LOADED(tw_matmul)(executor, kM, ones.data(), ones.size(), y.data(), y.size()); };
    if (from_two_threads) std::thread(multiply).join();
    multiply();
    LOADED(tw_executor_destroy)(executor);
    LOADED(tw_context_destroy)(context);
    return dlclose(library) == 0 && std::ranges::count(y, kK) == kM * kN;
}

void a_thousand_rounds_leave_nothing_behind(void**) {
    constexpr uint64_t kHeapSlack = 16 << 10;
    assert_null(dlopen(library_path.c_str(), RTLD_NOW | RTLD_NOLOAD));
    assert_true(multiplies_with(library_path));
    const int64_t threads = live_threads();
    assert_true(threads >= kThreads);
    assert_true(multiplies_with(library_path, true));
    const uint64_t heap = heap_bytes();
    const int rounds = is_brief() ? 30 : 1000;
    for (int round = 0; round < rounds; ++round) assert_true(multiplies_with(library_path, round % 10 == 5));
    assert_true(heap_bytes() <= heap + kHeapSlack);
    assert_true(live_threads() <= threads + kThreads);
}

/// The parent has an OpenMP team, which the child only remembers. A copy under another name has seen no fork.
void a_forked_child_may_be_the_first_to_load_it(void**) {
    const auto copy = std::filesystem::temp_directory_path() / ("tilewright-" + std::to_string(getpid()) + ".so");
    std::filesystem::copy_file(library_path, copy);
    const bool works = multiplies_with(library_path) && holds_in_a_child([&] { return multiplies_with(copy); });
    std::filesystem::remove(copy);
    assert_true(works);
}

}  // namespace

int main(int argc, char** argv) {
    library_path = argv[argc - 1];
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_rounds_leave_nothing_behind),
        cmocka_unit_test(a_forked_child_may_be_the_first_to_load_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// What a test can learn of its own process, and do to it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace tw::test {

#if defined(__clang__)
// NOLINTNEXTLINE(misc-redundant-expression): both are 0 without a sanitizer.
inline constexpr bool kHasSanitizer = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kHasSanitizer = true;
#else
inline constexpr bool kHasSanitizer = false;
#endif

/// Whether TILEWRIGHT_TEST_BRIEFLY asks for smaller sizes, as under a sanitizer or a simulator.
bool is_brief();

int64_t live_threads();
int64_t open_files();
uint64_t mapped_bytes();
uint64_t heap_bytes();
std::string own_path();

/// Runs `check` in a forked child, which fails if it hangs.
bool holds_in_a_child(const std::function<bool()>& check);

void* underlying_symbol(const std::string& name);

/// What a function that the test program defines for itself stands in front of: a sanitizer's, or a library's.
template <class Function>
Function* underlying(const std::string& name) {
    return reinterpret_cast<Function*>(underlying_symbol(name));
}

}  // namespace tw::test

// cmocka for C++, and assertions on statuses.
#pragma once

// clang-format off
#include <csetjmp>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
extern "C" {
#include <cmocka.h>
}
// clang-format on

// These two macros would rewrite members of the standard streams and the library's own tw::fail.
#undef fail
#undef fail_msg

#include "tilewright/base.h"

/// Fails the test with a printf-style message.
#define fail_with(...) tw::test::fail_at(__FILE__, __LINE__, __VA_ARGS__)

#define assert_ok(call) tw::test::check_status((call), TW_OK, "", __FILE__, __LINE__)

/// The call must give `status`, and a message that contains `words`.
#define assert_fails(call, status, words) tw::test::check_status((call), (status), (words), __FILE__, __LINE__)

namespace tw::test {

[[noreturn, gnu::format(printf, 3, 4)]] void fail_at(const char* file, int line, const char* format, ...);

void check_status(tw_status got, tw_status expected, const char* words, const char* file, int line);

}  // namespace tw::test

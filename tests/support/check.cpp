#include "support/check.hpp"

#include <cstdlib>
#include <cstring>

namespace tw::test {

void fail_at(const char* file, int line, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    std::abort();
}

void check_status(tw_status got, tw_status expected, const char* words, const char* file, int line) {
    if (got != expected) {
        fail_at(file, line, "expected %s, got %s: %s", tw_status_name(expected), tw_status_name(got), tw_last_error());
    }
    if (std::strstr(tw_last_error(), words) == nullptr) {
        fail_at(file, line, "the message \"%s\" lacks \"%s\"", tw_last_error(), words);
    }
}

}  // namespace tw::test

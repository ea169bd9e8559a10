// Opens a device and prints how that went, for tests that expect a refusal.
#include <cstdio>

#include "tilewright/tilewright.h"

int main(int count, char** arguments) {
    if (count != 2) return 2;
    tw_context* context = nullptr;
    const tw_status status = tw_context_create(arguments[1], 0, &context);
    std::puts(status == TW_OK ? "opened" : context == nullptr ? tw_last_error() : "refused, yet with a context");
    tw_context_destroy(context);
}

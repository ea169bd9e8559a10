// Ends a test program at its first failure.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <tilewright/tilewright.h>

static inline void require(int is_fine, const char* what) {
    if (is_fine) return;
    fprintf(stderr, "%s\n", what);
    exit(1);
}

static inline void check(tw_status status) {
    if (status != TW_OK) require(0, tw_last_error());
}

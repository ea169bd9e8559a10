/* Loads tilewright at run time, as an engine does when the library is optional. Only the headers are needed to build.
 *
 *   cc dlopen.c $(pkg-config --cflags tilewright) -ldl -lm -o dlopen
 *   ./dlopen [PATH/libtilewright.so.0] */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tilewright/tilewright.h>

enum { N = 8, K = 256, Q4_K_BLOCK_BYTES = 144 };

static const double tolerance = 0.007;

static void* library;

static void* loaded(void* address) {
    if (address != NULL) return address;
    fprintf(stderr, "%s\n", dlerror());
    exit(EXIT_FAILURE);
}

/* The function, with the type that its header declares. On a hot path, look it up once and keep the pointer. */
#define LOAD(function) (__extension__(__typeof__(&(function))) loaded(dlsym(library, #function)))

static void check(tw_status status) {
    if (status == TW_OK) return;
    fprintf(stderr, "%s\n", LOAD(tw_last_error)());
    exit(EXIT_FAILURE);
}

int main(int argc, char** argv) {
    /* The soname, whose number changes only if the ABI breaks. */
    library = loaded(dlopen(argc > 1 ? argv[1] : "libtilewright.so.0", RTLD_NOW | RTLD_LOCAL));
    printf("Loaded tilewright %s\n", LOAD(tw_version)());

    /* Row r of the weights is all r + 1 and x is all 1 / K, so y[r] is r + 1. */
    float weights[N * K], x[K], y[N];
    for (int row = 0; row < N; ++row) {
        for (int i = 0; i < K; ++i) weights[row * K + i] = (float)(row + 1);
    }
    for (int i = 0; i < K; ++i) x[i] = 1.0F / K;
    unsigned char blocks[N * Q4_K_BLOCK_BYTES];
    check(LOAD(tw_quantize)(TW_FORMAT_Q4_K, weights, N * K, blocks, sizeof blocks));

    tw_context* context = NULL;
    tw_executor* executor = NULL;
    check(LOAD(tw_context_create)("cpu", 0, &context));
    check(LOAD(tw_executor_create)(context, TW_FORMAT_Q4_K, N, K, blocks, sizeof blocks, 0, &executor));
    check(LOAD(tw_matmul)(executor, 1, x, K, y, N));
    LOAD(tw_executor_destroy)(executor);
    LOAD(tw_context_destroy)(context);
    dlclose(library);

    int right = 0;
    for (int row = 0; row < N; ++row) right += fabs(y[row] / (row + 1.0) - 1) <= tolerance;
    printf("%d of %d results are right\n", right, N);
    return right == N ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Multiplies a GGUF tensor by a few tokens, and checks the result against doubles.
 *
 *   cc matmul.c $(pkg-config --cflags --libs tilewright) -lm -o matmul
 *   ./matmul model.gguf blk.0.ffn_up.weight [cuda:0] */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tilewright/tilewright.h>

enum { TOKENS = 4 };

/* What the library promises on activations without outliers. */
static const double tolerance = 0.007;

static void check(tw_status status) {
    if (status == TW_OK) return;
    fprintf(stderr, "%s: %s\n", tw_status_name(status), tw_last_error());
    exit(EXIT_FAILURE);
}

static float* floats(int64_t count) {
    float* values = calloc((size_t)count, sizeof(float));
    if (values != NULL) return values;
    perror("calloc");
    exit(EXIT_FAILURE);
}

/* ||y - x * transpose(w)|| / ||x * transpose(w)|| */
static double relative_error(const float* x, const float* w, const float* y, int64_t n, int64_t k) {
    double error = 0, size = 0;
    for (int64_t out = 0; out < TOKENS * n; ++out) {
        double sum = 0;
        for (int64_t i = 0; i < k; ++i) sum += (double)x[out / n * k + i] * w[out % n * k + i];
        error += (y[out] - sum) * (y[out] - sum);
        size += sum * sum;
    }
    return error == 0 ? 0 : sqrt(error / size);
}

int main(int argc, char** argv) {
    if (argc != 3 && argc != 4) {
        fprintf(stderr, "Usage: matmul MODEL.gguf TENSOR [DEVICE]\n");
        return 2;
    }
    const char* device = argc == 4 ? argv[3] : "cpu";

    tw_gguf* model = NULL;
    int64_t tensor = 0, format = 0, n = 0, k = 0;
    const void* weights = NULL;
    size_t weights_bytes = 0;
    check(tw_gguf_open(argv[1], &model));
    check(tw_gguf_tensor_find(model, argv[2], &tensor));
    check(tw_gguf_tensor_get(model, tensor, TW_GGUF_TENSOR_FORMAT, &format));
    check(tw_gguf_tensor_get(model, tensor, TW_GGUF_TENSOR_N, &n));
    check(tw_gguf_tensor_get(model, tensor, TW_GGUF_TENSOR_K, &k));
    check(tw_gguf_tensor_data(model, tensor, &weights, &weights_bytes));

    tw_context* context = NULL;
    tw_executor* executor = NULL;
    check(tw_context_create(device, 0, &context));
    check(tw_executor_create(context, (int32_t)format, n, k, weights, weights_bytes, 0, &executor));

    float* x = floats(TOKENS * k);
    float* y = floats(TOKENS * n);
    /* The first token is all ones, as in the other languages' examples, and the rest are random. */
    for (int64_t i = 0; i < TOKENS * k; ++i) x[i] = i < k ? 1 : (float)rand() / (float)RAND_MAX * 2 - 1;
    check(tw_matmul(executor, TOKENS, x, (size_t)(TOKENS * k), y, (size_t)(TOKENS * n)));

    float* w = floats(n * k);
    check(tw_dequantize((int32_t)format, weights, weights_bytes, w, (size_t)(n * k)));
    const double error = relative_error(x, w, y, n, k);
    printf("tilewright %s on %s: %d x %" PRId64 " x %" PRId64 ", relative error %.2g\n", tw_version(), device, TOKENS,
           n, k, error);
    printf("y[0] = %.9g\n", y[0]);

    free(w);
    free(y);
    free(x);
    tw_executor_destroy(executor);
    tw_context_destroy(context);
    tw_gguf_destroy(model);
    return error <= tolerance ? EXIT_SUCCESS : EXIT_FAILURE;
}

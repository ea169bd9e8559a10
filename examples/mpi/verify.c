#include "verify.h"

#include <inttypes.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* What the library promises of one product on activations without outliers. The block has three. */
static const double promise = 0.007;
enum { PRODUCTS = 3 };

/* Packing may pad the last rows of a matrix by a twentieth. */
static const double most_padding = 1.05;

static int64_t held_bytes(const Product* product) {
    int64_t bytes = 0;
    check(tw_executor_get(product->executor, TW_EXECUTOR_HELD_BYTES, &bytes));
    return bytes;
}

int verify_share(const Layer* layer, const Block* block, int rank, int ranks) {
    enum { FIRST, COUNT, HELD, FIELDS };
    const int64_t own[FIELDS] = {block->first, block->count, held_bytes(&block->hidden) + held_bytes(&block->output)};
    int64_t(*all)[FIELDS] = allocate(ranks, sizeof own);
    MPI_Gather(own, FIELDS, MPI_INT64_T, all, FIELDS, MPI_INT64_T, 0, MPI_COMM_WORLD);

    const double whole = (double)(tensor_number(layer, layer->gate, TW_GGUF_TENSOR_BYTES) +
                                  tensor_number(layer, layer->up, TW_GGUF_TENSOR_BYTES) +
                                  tensor_number(layer, layer->down, TW_GGUF_TENSOR_BYTES));
    for (int other = 0; rank == 0 && other < ranks; ++other) {
        printf("rank %d: %" PRId64 " channels from %" PRId64 " on, in %" PRId64 " bytes, %.1f%% of the layer\n", other,
               all[other][COUNT], all[other][FIRST], all[other][HELD], 100 * (double)all[other][HELD] / whole);
    }
    free(all);
    if ((double)own[HELD] <= most_padding * whole * (double)block->count / (double)layer->hidden) return 1;
    fprintf(stderr, "rank %d holds more than its share\n", rank);
    return 0;
}

/* x times the transpose of a tensor, which is decoded a row at a time. */
static double* multiply_doubles(const Layer* layer, int64_t tensor, int64_t tokens, const double* x) {
    const int32_t format = (int32_t)tensor_number(layer, tensor, TW_GGUF_TENSOR_FORMAT);
    const int64_t n = tensor_number(layer, tensor, TW_GGUF_TENSOR_N);
    const int64_t k = tensor_number(layer, tensor, TW_GGUF_TENSOR_K);
    const void* blocks = NULL;
    size_t bytes = 0;
    check(tw_gguf_tensor_data(layer->model, tensor, &blocks, &bytes));
    const size_t row_bytes = (size_t)(tensor_number(layer, tensor, TW_GGUF_TENSOR_BYTES) /
                                      tensor_number(layer, tensor, TW_GGUF_TENSOR_MATRICES) / n);

    float* weights = allocate(k, sizeof *weights);
    double* y = allocate(tokens * n, sizeof *y);
    for (int64_t row = 0; row < n; ++row) {
        check(tw_dequantize(format, (const char*)blocks + (size_t)row * row_bytes, row_bytes, weights, (size_t)k));
        for (int64_t token = 0; token < tokens; ++token) {
            for (int64_t i = 0; i < k; ++i) y[token * n + row] += x[token * k + i] * weights[i];
        }
    }
    free(weights);
    return y;
}

static double* read_doubles(const tw_buffer* buffer, int64_t count) {
    float* floats = allocate(count, sizeof *floats);
    double* doubles = allocate(count, sizeof *doubles);
    check(tw_buffer_read(buffer, 0, floats, (size_t)count * sizeof *floats));
    for (int64_t i = 0; i < count; ++i) doubles[i] = floats[i];
    free(floats);
    return doubles;
}

static double* result_in_doubles(const Layer* layer, int64_t tokens, const tw_buffer* x) {
    double* input = read_doubles(x, tokens * layer->width);
    double* hidden = multiply_doubles(layer, layer->gate, tokens, input);
    double* up = multiply_doubles(layer, layer->up, tokens, input);
    for (int64_t i = 0; i < tokens * layer->hidden; ++i) hidden[i] *= up[i] / (1 + exp(-hidden[i]));
    double* y = multiply_doubles(layer, layer->down, tokens, hidden);
    free(up);
    free(hidden);
    free(input);
    return y;
}

static double* unsharded_result(const Layer* layer, const Device* device, int64_t tokens, const tw_buffer* x) {
    Block whole = load_block(layer, device->context, tokens, 0, 1);
    run_block(&whole, x, device->stream);
    wait_for(device);
    double* y = read_doubles(whole.output.result, tokens * layer->width);
    destroy_block(&whole);
    return y;
}

/* The largest ||y - expected|| / ||expected|| of any rank. Only rank 0 passes `expected`, which is freed. */
static double worst_error(const float* y, double* expected, int count) {
    if (expected == NULL) expected = allocate(count, sizeof *expected);
    MPI_Bcast(expected, count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    double error = 0, size = 0;
    for (int i = 0; i < count; ++i) {
        error += (y[i] - expected[i]) * (y[i] - expected[i]);
        size += expected[i] * expected[i];
    }
    free(expected);
    /* MPI_MAX may lose a NaN. */
    double worst = isnan(error / size) ? INFINITY : sqrt(error / size);
    MPI_Allreduce(MPI_IN_PLACE, &worst, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return worst;
}

int verify_result(const Layer* layer, const Device* device, int64_t tokens, const tw_buffer* x, const float* y,
                  int rank) {
    const int count = (int)(tokens * layer->width);
    const double difference = worst_error(y, rank == 0 ? unsharded_result(layer, device, tokens, x) : NULL, count);
    const double error = worst_error(y, rank == 0 ? result_in_doubles(layer, tokens, x) : NULL, count);
    if (rank == 0) {
        printf("from the unsharded block: %.2g (at most %g)\n", difference, promise);
        printf("from doubles:             %.2g (at most %g)\n", error, PRODUCTS * promise);
    }
    return difference <= promise && error <= PRODUCTS * promise;
}

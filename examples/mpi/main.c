/* A transformer's feed-forward block, tensor-parallel. Each rank maps the same file and takes a range of the hidden
 * channels: those rows of gate and up, and that depth of down. One all-reduce adds up the ranks' results.
 *
 *   mpirun -n 4 ./feed_forward model.gguf [LAYER [TOKENS]] */
#include <limits.h>
#include <mpi.h>
#include <stdlib.h>

#include "block.h"
#include "device.h"
#include "verify.h"

/* Every rank makes the same ones. In a model they would come from the previous all-reduce. */
static tw_buffer* random_tokens(const Device* device, int count) {
    float* values = allocate(count, sizeof *values);
    for (int i = 0; i < count; ++i) values[i] = (float)rand() / (float)RAND_MAX * 2 - 1;
    tw_buffer* x = NULL;
    check(tw_buffer_create(device->context, count * (int64_t)sizeof *values, &x));
    check(tw_buffer_write(x, 0, values, (size_t)count * sizeof *values));
    free(values);
    return x;
}

static int64_t parse_tokens(const char* text, const Layer* layer) {
    char* end = NULL;
    const int64_t tokens = strtoll(text, &end, 10);
    if (*end != '\0' || tokens < 1 || layer->width < 1 || tokens > INT_MAX / layer->width) {
        fail(text, "TOKENS must be at least 1, and few enough for one MPI message");
    }
    return tokens;
}

int main(int argc, char** argv) {
    int rank = 0, ranks = 0, threading = 0;
    /* tilewright has threads of its own, which never call MPI. */
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc < 2 || argc > 4) fail("Usage", "feed_forward MODEL.gguf [LAYER [TOKENS]]");

    tw_gguf* model = NULL;
    check(tw_gguf_open(argv[1], &model));
    const Layer layer = find_layer(model, argc > 2 ? argv[2] : "0");
    const int64_t tokens = parse_tokens(argc > 3 ? argv[3] : "8", &layer);
    const int count = (int)(tokens * layer.width);

    Device device = open_device(rank, ranks);
    Block block = load_block(&layer, device.context, tokens, rank, ranks);
    tw_buffer* x = random_tokens(&device, count);

    run_block(&block, x, device.stream);
    all_reduce(&device, address_of(block.output.result), count);
    wait_for(&device);

    float* y = allocate(count, sizeof *y);
    check(tw_buffer_read(block.output.result, 0, y, (size_t)count * sizeof *y));
    const int holds_its_share = verify_share(&layer, &block, rank, ranks);
    destroy_block(&block);
    const int is_right = verify_result(&layer, &device, tokens, x, y, rank);

    free(y);
    tw_buffer_destroy(x);
    close_device(&device);
    tw_gguf_destroy(model);
    MPI_Finalize();
    return holds_its_share && is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include "block.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char* what, const char* why) {
    fprintf(stderr, "%s: %s\n", what, why);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

void check(tw_status status) {
    if (status != TW_OK) fail(tw_status_name(status), tw_last_error());
}

void* allocate(int64_t count, size_t size) {
    void* memory = calloc((size_t)count, size);
    if (memory == NULL) fail("calloc", "out of memory");
    return memory;
}

int64_t tensor_number(const Layer* layer, int64_t tensor, int32_t key) {
    int64_t number = 0;
    check(tw_gguf_tensor_get(layer->model, tensor, key, &number));
    return number;
}

void* address_of(const tw_buffer* buffer) {
    int64_t address = 0;
    check(tw_buffer_get(buffer, TW_BUFFER_ADDRESS, &address));
    return (void*)(intptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static size_t bytes_of(const tw_buffer* buffer) {
    int64_t bytes = 0;
    check(tw_buffer_get(buffer, TW_BUFFER_BYTES, &bytes));
    return (size_t)bytes;
}

static int64_t find_matrix(const tw_gguf* model, const char* layer, const char* role) {
    char name[128];
    int64_t tensor = 0;
    snprintf(name, sizeof name, "blk.%s.ffn_%s.weight", layer, role);
    check(tw_gguf_tensor_find(model, name, &tensor));
    return tensor;
}

static int has_shape(const Layer* layer, int64_t tensor, int64_t n, int64_t k) {
    return tensor_number(layer, tensor, TW_GGUF_TENSOR_N) == n && tensor_number(layer, tensor, TW_GGUF_TENSOR_K) == k;
}

Layer find_layer(const tw_gguf* model, const char* number) {
    Layer layer = {.model = model,
                   .gate = find_matrix(model, number, "gate"),
                   .up = find_matrix(model, number, "up"),
                   .down = find_matrix(model, number, "down")};
    layer.width = tensor_number(&layer, layer.gate, TW_GGUF_TENSOR_K);
    layer.hidden = tensor_number(&layer, layer.gate, TW_GGUF_TENSOR_N);
    if (!has_shape(&layer, layer.up, layer.hidden, layer.width) ||
        !has_shape(&layer, layer.down, layer.width, layer.hidden)) {
        fail("not a feed-forward block", "the shapes of gate, up and down do not match");
    }
    return layer;
}

static tw_buffer* buffer_for(const tw_context* context, const tw_plan* plan, int32_t key) {
    int64_t bytes = 0;
    tw_buffer* buffer = NULL;
    check(tw_plan_get(plan, key, &bytes));
    check(tw_buffer_create(context, bytes, &buffer));
    return buffer;
}

static Product plan_product(const tw_context* context, tw_executor* executor, int64_t tokens) {
    Product product = {.executor = executor};
    check(tw_plan_create(executor, tokens, NULL, &product.plan));
    product.workspace = buffer_for(context, product.plan, TW_PLAN_WORKSPACE_BYTES);
    product.result = buffer_for(context, product.plan, TW_PLAN_Y_BYTES);
    return product;
}

Block load_block(const Layer* layer, tw_context* context, int64_t tokens, int rank, int ranks) {
    /* Hidden channels are the depth of the down matrix, which can be cut only between its blocks. */
    int64_t step = 0;
    check(tw_format_get((int32_t)tensor_number(layer, layer->down, TW_GGUF_TENSOR_FORMAT), TW_FORMAT_BLOCK_WEIGHTS,
                        &step));
    const int64_t steps = layer->hidden / step;
    if (ranks > steps) fail("too many ranks", "each needs at least one block of the down matrix's depth");
    const int64_t first = steps * rank / ranks * step;
    const int64_t count = steps * (rank + 1) / ranks * step - first;

    tw_executor *gate = NULL, *up = NULL, *gated = NULL, *down = NULL;
    check(tw_gguf_create_shard(layer->model, layer->gate, 0, context, 0, first, count, 0, layer->width, &gate));
    check(tw_gguf_create_shard(layer->model, layer->up, 0, context, 0, first, count, 0, layer->width, &up));
    check(tw_gguf_create_shard(layer->model, layer->down, 0, context, 0, 0, layer->width, first, count, &down));
    check(tw_executor_gate(gate, up, TW_ACTIVATION_SILU, &gated));
    tw_executor_destroy(gate);
    tw_executor_destroy(up);
    return (Block){first, count, plan_product(context, gated, tokens), plan_product(context, down, tokens)};
}

static void destroy_product(Product* product) {
    tw_buffer_destroy(product->result);
    tw_buffer_destroy(product->workspace);
    tw_plan_destroy(product->plan);
    tw_executor_destroy(product->executor);
}

void destroy_block(Block* block) {
    destroy_product(&block->hidden);
    destroy_product(&block->output);
}

static void run_product(const Product* product, const tw_buffer* x, void* stream) {
    check(tw_execute(product->plan, product->executor, address_of(x), bytes_of(x), address_of(product->result),
                     bytes_of(product->result), address_of(product->workspace), bytes_of(product->workspace), stream));
}

void run_block(const Block* block, const tw_buffer* x, void* stream) {
    run_product(&block->hidden, x, stream);
    run_product(&block->output, block->hidden.result, stream);
}

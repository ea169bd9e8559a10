/* One rank's share of a feed-forward block, Y = (silu(X G') * (X U')) D'. */
#ifndef BLOCK_H
#define BLOCK_H

#include <tilewright/tilewright.h>

/* A layer's three matrices in an open model. */
typedef struct {
    const tw_gguf* model;
    int64_t gate, up, down; /* Their tensors. */
    int64_t width, hidden;
} Layer;

/* A product, with all that it needs to run without allocating. */
typedef struct {
    tw_executor* executor;
    tw_plan* plan;
    tw_buffer* workspace;
    tw_buffer* result;
} Product;

typedef struct {
    int64_t first, count; /* Its range of the hidden channels. */
    Product hidden, output;
} Block;

/* A rank that fails alone would leave the others waiting, so these end them all. */
void fail(const char* what, const char* why);
void check(tw_status status);
void* allocate(int64_t count, size_t size);

int64_t tensor_number(const Layer* layer, int64_t tensor, int32_t key);
void* address_of(const tw_buffer* buffer);

Layer find_layer(const tw_gguf* model, const char* number);
Block load_block(const Layer* layer, tw_context* context, int64_t tokens, int rank, int ranks);
void destroy_block(Block* block);

/* Leaves this rank's part of the sum in block->output.result. A GPU returns once it is queued. */
void run_block(const Block* block, const tw_buffer* x, void* stream);

#endif

/* The example's checks on itself. Every rank calls them, rank 0 prints, and 1 means that all is well. */
#ifndef VERIFY_H
#define VERIFY_H

#include "block.h"
#include "device.h"

/* Whether this rank holds its share of the weights and no more. */
int verify_share(const Layer* layer, const Block* block, int rank, int ranks);

/* Whether y, on every rank, is what the whole layer gives on one device, and what doubles give. */
int verify_result(const Layer* layer, const Device* device, int64_t tokens, const tw_buffer* x, const float* y,
                  int rank);

#endif

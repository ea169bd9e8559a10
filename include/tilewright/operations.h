/**
 * @file
 * What a whole model needs beside a plain product: fused executors, experts, row lookup, shards, and running a plan on
 * the caller's own threads.
 */
#ifndef TILEWRIGHT_OPERATIONS_H
#define TILEWRIGHT_OPERATIONS_H

#include "tilewright/base.h"
#include "tilewright/context.h"
#include "tilewright/executor.h"
#include "tilewright/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The function that tw_executor_gate() applies. */
enum tw_activation {
    TW_ACTIVATION_SILU = 0,     /**< x / (1 + exp(-x)). */
    TW_ACTIVATION_GELU = 1,     /**< x times the normal distribution function of x. */
    TW_ACTIVATION_GELU_TANH = 2 /**< GELU's approximation by tanh, which GPT-2 and Gemma use. */
};

/**
 * Makes an executor whose Y has the columns of `executor` and then those of `next`, as for Q, K and V. X is prepared
 * once for them all. The two come from one context and have the same k and experts, but may differ in format.
 *
 * It shares their weights, and stays usable after they are destroyed. So do those of the next two calls.
 *
 * @retval TW_ERR_UNSUPPORTED  Either is gated, or they have more than four matrices together.
 */
TW_API tw_status tw_executor_join(const tw_executor* executor, const tw_executor* next, tw_executor** out);

/**
 * Makes an executor for activation(X * transpose(G)) times X * transpose(U), element by element, where `executor` holds
 * G and `up` holds U. The two come from one context and have the same shape, but may differ in format.
 *
 * @param activation  A tw_activation.
 * @retval TW_ERR_UNSUPPORTED  Either is joined or gated.
 */
TW_API tw_status tw_executor_gate(const tw_executor* executor, const tw_executor* up, int32_t activation,
                                  tw_executor** out);

/**
 * Makes an executor that adds a bias to each row of Y. Give matrices their biases before you join or gate them.
 *
 * @param bias, bias_count  n host floats, or n for each expert in turn. They are copied.
 * @retval TW_ERR_UNSUPPORTED  The executor is joined or gated, or has a bias already.
 */
TW_API tw_status tw_executor_with_bias(const tw_executor* executor, const float* bias, size_t bias_count,
                                       tw_executor** out);

/**
 * tw_executor_create() for a part of a matrix. No byte outside that part is read or copied.
 *
 * @param n, k, weights, weights_bytes  The whole matrix.
 * @param first_row, rows               The shard's rows, which become its n.
 * @param first_column, columns         Its range of depth, in whole blocks, which becomes its k.
 */
TW_API tw_status tw_executor_create_shard(tw_context* context, int32_t format, int64_t n, int64_t k,
                                          const void* weights, size_t weights_bytes, uint32_t flags, int64_t first_row,
                                          int64_t rows, int64_t first_column, int64_t columns, tw_executor** out);

/**
 * tw_executor_create() for a stack of matrices, one after another, as a GGUF file stores a layer's experts.
 *
 * @param experts  From 1 to 4096.
 * @param n, k     The shape of each.
 */
TW_API tw_status tw_executor_create_experts(tw_context* context, int32_t format, int64_t n, int64_t k,
                                            const void* weights, size_t weights_bytes, uint32_t flags, int64_t experts,
                                            tw_executor** out);

/**
 * tw_matmul() for a stack of experts. Row t * experts_per_token + i of Y is row t of X times the expert that the id at
 * the same index names. Ids may repeat, and -1 gives a row of zeros. Where each choice has a row of X of its own, as in
 * the down projection, make each a token that has one expert.
 *
 * @param ids, ids_count  At least m * experts_per_token.
 * @param y, y_count      At least n floats for each of those.
 * @retval TW_ERR_INVALID_ARGUMENT  An id names no expert.
 */
TW_API tw_status tw_matmul_experts(const tw_executor* executor, int64_t m, int64_t experts_per_token, const float* x,
                                   size_t x_count, const int32_t* ids, size_t ids_count, float* y, size_t y_count);

/**
 * tw_execute() for a stack of experts, with a plan that has TW_PLAN_OPTION_EXPERTS_PER_TOKEN. The ids are laid out as
 * for tw_matmul_experts() and live on the plan's device. A GPU does not wait for them, so there an id that names no
 * expert counts as -1.
 */
TW_API tw_status tw_execute_experts(const tw_plan* plan, const tw_executor* executor, const void* x, size_t x_bytes,
                                    const int32_t* ids, size_t ids_count, void* y, size_t y_bytes, void* workspace,
                                    size_t workspace_bytes, void* stream);

/**
 * Gives one row of weights for each id, with the values of tw_dequantize(), so that a tied embedding table is stored
 * once. -1 gives zeros. The rows of a stack count on from expert to expert. Buffers are the host's, whatever the
 * device.
 *
 * @param y, y_count  At least k floats for each id.
 * @retval TW_ERR_INVALID_ARGUMENT  An id names no row.
 * @retval TW_ERR_UNSUPPORTED       The executor is joined or gated.
 */
TW_API tw_status tw_lookup(const tw_executor* executor, const int32_t* ids, size_t ids_count, float* y, size_t y_count);

/**
 * tw_lookup() on the device's buffers and the caller's stream. It neither allocates nor synchronises, so on a GPU an id
 * that names no row counts as -1.
 *
 * @param y_type    A tw_type.
 * @param y_stride  Elements from one row of Y to the next; 0 means k.
 */
TW_API tw_status tw_execute_lookup(const tw_executor* executor, const int32_t* ids, size_t ids_count, int32_t y_type,
                                   int64_t y_stride, void* y, size_t y_bytes, void* stream);

/**
 * Gives back rows of a CPU executor's matrix as the bytes that it was made from, so that a caller who may need them
 * again can still drop its own copy. The rows of a stack count on from expert to expert.
 *
 * @param blocks, blocks_bytes  Room for tw_format_bytes(format, rows, k), at any alignment.
 * @retval TW_ERR_UNSUPPORTED  The executor is joined or gated, or is on a GPU.
 */
TW_API tw_status tw_executor_read(const tw_executor* executor, int64_t first_row, int64_t rows, void* blocks,
                                  size_t blocks_bytes);

/** How many tasks one of a CPU plan's TW_PLAN_PHASES has. */
TW_API tw_status tw_plan_tasks(const tw_plan* plan, int64_t phase, int64_t* out);

/**
 * Runs a part of a CPU plan on the calling thread alone, for callers that have a thread pool of their own. Run every
 * task of a phase once, in any order and on any threads, and finish them all before the next phase. The result has the
 * bits of tw_execute(). Every call for one product takes the same buffers, and none waits for another.
 *
 * @param ids, ids_count  As for tw_execute_experts(), and checked in phase 0. Empty unless the executor is a stack.
 * @param first_task, tasks  A range below tw_plan_tasks(). Neighbouring tasks read neighbouring weights.
 */
TW_API tw_status tw_execute_tasks(const tw_plan* plan, const tw_executor* executor, const void* x, size_t x_bytes,
                                  const int32_t* ids, size_t ids_count, void* y, size_t y_bytes, void* workspace,
                                  size_t workspace_bytes, int64_t phase, int64_t first_task, int64_t tasks);

#ifdef __cplusplus
}
#endif
#endif

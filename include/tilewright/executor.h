/**
 * @file
 * An executor: one weight matrix on one device, ready to multiply.
 *
 * The product is Y[m,n] = X[m,k] * transpose(W[n,k]). W is n rows of k weights, exactly as a GGUF file stores them.
 */
#ifndef TILEWRIGHT_EXECUTOR_H
#define TILEWRIGHT_EXECUTOR_H

#include "tilewright/base.h"
#include "tilewright/context.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A weight matrix. Immutable, so any number of threads may share it. */
typedef struct tw_executor tw_executor;

/** Flags of tw_executor_create(); combine them with `|`. */
enum tw_executor_flag {
    /** Run on the caller's bytes in place, such as a read-only mapped file. They must outlive the executor. */
    TW_EXECUTOR_BORROW = 1,
    /** Keep activations in f32 instead of rounding them: slower, with a relative error below 1e-5. */
    TW_EXECUTOR_EXACT = 2
};

/** Keys of tw_executor_get(). */
enum tw_executor_key {
    TW_EXECUTOR_FORMAT = 0, /**< That of its first matrix, if it has several. */
    TW_EXECUTOR_N = 1,      /**< The columns of Y. */
    TW_EXECUTOR_K = 2,
    TW_EXECUTOR_FLAGS = 3,
    TW_EXECUTOR_HELD_BYTES = 4, /**< The size of its private copy of the weights; 0 if it borrows them. */
    TW_EXECUTOR_EXPERTS = 5     /**< 0 unless it is a stack of experts. */
};

/**
 * Makes an executor.
 *
 * @param format  The GGUF type id, a tw_format.
 * @param n, k    Rows, and weights in a row. k is a multiple of the format's block.
 * @param weights, weights_bytes  The rows one after another, at any alignment. A GPU takes host or device memory.
 * @param flags   tw_executor_flag values. 0 packs a private copy of about the same size, which is the fastest.
 * @retval TW_ERR_UNSUPPORTED      The device cannot run this format.
 * @retval TW_ERR_QUANT_ALIGNMENT  k is not a whole number of blocks.
 */
TW_API tw_status tw_executor_create(tw_context* context, int32_t format, int64_t n, int64_t k, const void* weights,
                                    size_t weights_bytes, uint32_t flags, tw_executor** out);

/** Releases the executor and its copy of the weights. No call may be using it. */
TW_API void tw_executor_destroy(tw_executor* executor);

/** Reads the number that a tw_executor_key names. */
TW_API tw_status tw_executor_get(const tw_executor* executor, int32_t key, int64_t* out);

/**
 * The simple call: plans, runs and waits, on dense row-major host floats, whatever the device.
 *
 * @param m           Rows of X and Y (tokens); 0 does nothing.
 * @param x, x_count  At least m * k floats.
 * @param y, y_count  At least m * n floats, apart from x. Their old contents are never read.
 */
TW_API tw_status tw_matmul(const tw_executor* executor, int64_t m, const float* x, size_t x_count, float* y,
                           size_t y_count);

#ifdef __cplusplus
}
#endif
#endif

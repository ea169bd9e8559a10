/**
 * @file
 * A plan: the kernel, tiles and schedule of one product. And the full call, which runs one.
 */
#ifndef TILEWRIGHT_PLAN_H
#define TILEWRIGHT_PLAN_H

#include "tilewright/base.h"
#include "tilewright/context.h"
#include "tilewright/executor.h"
#include "tilewright/partitioner.h"
#include "tilewright/tiling.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Immutable, so any number of threads may share it. It runs on every executor that was made in the same way, with the
 * same formats, shapes and TW_EXECUTOR_BORROW flag, on the same kind of context, so a model's layers can share one.
 */
typedef struct tw_plan tw_plan;

/** What a caller asks of a plan. One thread at a time may change them. */
typedef struct tw_plan_options tw_plan_options;

/** Keys of tw_plan_options_set(). */
enum tw_plan_option {
    TW_PLAN_OPTION_X_TYPE = 0,   /**< A tw_type; TW_TYPE_F32 by default. */
    TW_PLAN_OPTION_Y_TYPE = 1,   /**< A tw_type; TW_TYPE_F32 by default. */
    TW_PLAN_OPTION_X_STRIDE = 2, /**< Elements from one row of X to the next; 0, the default, means k. */
    TW_PLAN_OPTION_Y_STRIDE = 3, /**< Elements from one row of Y to the next; 0, the default, means n. */
    TW_PLAN_OPTION_EXACT = 4,    /**< 1 or 0 overrides the executor's TW_EXECUTOR_EXACT. */
    /** 1 gives a row the same bits whatever m and the other rows are. The CPU's own plans always do. */
    TW_PLAN_OPTION_BATCH_INVARIANT = 5,
    TW_PLAN_OPTION_POLICY = 6,            /**< A tw_policy. By default the planner chooses. */
    TW_PLAN_OPTION_REDUCTION = 7,         /**< A tw_reduction; TW_REDUCTION_ORDERED by default. */
    TW_PLAN_OPTION_ADD_TO_Y = 8,          /**< 1 adds the result to what Y holds, as for a residual. */
    TW_PLAN_OPTION_EXPERTS_PER_TOKEN = 9, /**< For a stack of experts: from 1, the default, to 1024. */
    /** The CPU threads to plan for; 0, the default, means the context's. More than those serve tw_execute_tasks(). */
    TW_PLAN_OPTION_THREADS = 10
};

/** Keys of tw_plan_get(). */
enum tw_plan_key {
    TW_PLAN_M = 0,
    TW_PLAN_N = 1,
    TW_PLAN_K = 2,
    TW_PLAN_FORMAT = 3,
    TW_PLAN_X_TYPE = 4,
    TW_PLAN_Y_TYPE = 5,
    TW_PLAN_X_BYTES = 6,         /**< The least that tw_execute() takes for x. */
    TW_PLAN_Y_BYTES = 7,         /**< Likewise for y. */
    TW_PLAN_WORKSPACE_BYTES = 8, /**< Likewise for the workspace. */
    TW_PLAN_UNITS = 9,           /**< The threads or multiprocessors that it keeps busy. */
    TW_PLAN_EXACT = 10,
    TW_PLAN_ORIGIN = 11,                /**< A tw_plan_origin. */
    TW_PLAN_ESTIMATED_NANOSECONDS = 12, /**< Under the planner's cost model: a rough figure. */
    TW_PLAN_MEASURED_NANOSECONDS = 13,  /**< 0 unless it was tuned. */
    TW_PLAN_PHASES = 14                 /**< For tw_execute_tasks(); 0 on a GPU. */
};

/** How a plan came to be. */
enum tw_plan_origin {
    TW_ORIGIN_PLANNED = 0, /**< From the cost model and the caller's options. */
    TW_ORIGIN_TUNED = 1,
    TW_ORIGIN_LOADED = 2
};

/** Keys of tw_plan_text(). */
enum tw_plan_text_key {
    TW_PLAN_KERNEL = 0,      /**< The kernel's name. */
    TW_PLAN_EXPLANATION = 1, /**< Why the planner chose what it chose: a sentence to a line. */
    TW_PLAN_SAVED = 2        /**< The whole plan in a few lines, to print, or to store for tw_plan_load(). */
};

/** Makes options with every default. */
TW_API tw_status tw_plan_options_create(tw_plan_options** out);

/** Releases the options. Plans made with them stay usable. */
TW_API void tw_plan_options_destroy(tw_plan_options* options);

/** Sets the number that a tw_plan_option names. */
TW_API tw_status tw_plan_options_set(tw_plan_options* options, int32_t key, int64_t value);

/** Asks for a kernel by name; "" lets the planner choose. */
TW_API tw_status tw_plan_options_set_kernel(tw_plan_options* options, const char* name);

/** Asks for these tiles, which are copied and validated; NULL lets the planner choose. */
TW_API tw_status tw_plan_options_set_tiling(tw_plan_options* options, const tw_tiling* tiling);

/** Asks for this schedule, which is copied; NULL lets the planner choose. Its tile is the plan's midi tile. */
TW_API tw_status tw_plan_options_set_partitioner(tw_plan_options* options, const tw_partitioner* partitioner);

/**
 * Plans a product of m tokens with an executor's weights.
 *
 * @param options  NULL for the defaults.
 * @retval TW_ERR_QUANT_ALIGNMENT  The given tiles are not a whole number of the format's blocks deep.
 * @retval TW_ERR_UNSUPPORTED      The device cannot run what was asked for; tw_last_error() says why.
 */
TW_API tw_status tw_plan_create(const tw_executor* executor, int64_t m, const tw_plan_options* options, tw_plan** out);

/** Like tw_plan_create(), for an executor that need not exist yet. The arguments are those of tw_executor_create(). */
TW_API tw_status tw_plan_create_for_shape(const tw_context* context, int32_t format, int64_t n, int64_t k,
                                          uint32_t flags, int64_t m, const tw_plan_options* options, tw_plan** out);

/** Like tw_plan_create(), but runs several plans, on buffers of its own, and gives the fastest. */
TW_API tw_status tw_plan_tune(const tw_executor* executor, int64_t m, const tw_plan_options* options, tw_plan** out);

/**
 * Like tw_plan_create(), but follows a TW_PLAN_SAVED text. That is a hint: if it was made for another machine, product
 * or set of options, the product is planned afresh, and TW_PLAN_ORIGIN says so.
 *
 * @retval TW_ERR_BAD_FILE  The text is not a saved plan.
 */
TW_API tw_status tw_plan_load(const tw_executor* executor, int64_t m, const tw_plan_options* options, const char* saved,
                              tw_plan** out);

/** Releases the plan. No call may be using it. */
TW_API void tw_plan_destroy(tw_plan* plan);

/** Reads the number that a tw_plan_key names. */
TW_API tw_status tw_plan_get(const tw_plan* plan, int32_t key, int64_t* out);

/** Reads the text that a tw_plan_text_key names. */
TW_API tw_status tw_plan_text(const tw_plan* plan, int32_t key, const char** out);

/** Gives a copy of the plan's three levels of tiles, which the caller destroys. */
TW_API tw_status tw_plan_tiling(const tw_plan* plan, tw_tiling** out);

/** Gives a copy of the schedule that the plan runs, which the caller destroys. */
TW_API tw_status tw_plan_partitioner(const tw_plan* plan, tw_partitioner** out);

/**
 * The full call: computes Y = X * transpose(W). It neither allocates nor synchronises, so a graph can capture it.
 *
 * Buffers live on the plan's device, stay the caller's, and must not overlap. Threads may share a plan and an executor
 * if each has its own y and workspace. A GPU call returns once queued: keep the buffers until the stream has run it.
 *
 * @param x, x_bytes  Activations, row-major, in the plan's input type and aligned to it.
 * @param y, y_bytes  The result, likewise. Only TW_PLAN_OPTION_ADD_TO_Y reads it, and gaps between rows are left.
 * @param workspace, workspace_bytes  Scratch of TW_PLAN_WORKSPACE_BYTES, at any alignment; need not be zeroed.
 * @param stream      The device's native stream, or NULL for its default. The CPU ignores it.
 * @retval TW_OK                    Finished (CPU) or queued (GPU).
 * @retval TW_ERR_BUFFER_TOO_SMALL  Nothing was written; tw_last_error() names the buffer.
 * @retval TW_ERR_INVALID_ARGUMENT  A null handle, buffers that overlap, or a plan made for other weights.
 * @retval TW_ERR_DEVICE            The launch failed; y is unspecified.
 */
TW_API tw_status tw_execute(const tw_plan* plan, const tw_executor* executor, const void* x, size_t x_bytes, void* y,
                            size_t y_bytes, void* workspace, size_t workspace_bytes, void* stream);

/**
 * Like tw_execute(), and reports the work that the kernel was really given. For the CPU only.
 *
 * @param table, table_count  Filled like that of tw_partitioner_export(), for the plan's partitioner.
 */
TW_API tw_status tw_execute_traced(const tw_plan* plan, const tw_executor* executor, const void* x, size_t x_bytes,
                                   void* y, size_t y_bytes, void* workspace, size_t workspace_bytes, int64_t* table,
                                   size_t table_count);

#ifdef __cplusplus
}
#endif
#endif

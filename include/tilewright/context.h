/**
 * @file
 * A context: one device, and the share of it that the library may use.
 */
#ifndef TILEWRIGHT_CONTEXT_H
#define TILEWRIGHT_CONTEXT_H

#include "tilewright/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A device. Immutable, so any number of threads may share it. */
typedef struct tw_context tw_context;

/** Keys of tw_context_get(). A size that the device does not have is 0. */
enum tw_context_key {
    TW_CONTEXT_UNITS = 0,       /**< Threads on a CPU; multiprocessors on a GPU. */
    TW_CONTEXT_MICRO_BYTES = 1, /**< A core's L1 data cache; a multiprocessor's registers. */
    TW_CONTEXT_MIDI_BYTES = 2,  /**< A core's L2 cache; a multiprocessor's shared memory. */
    TW_CONTEXT_MACRO_BYTES = 3, /**< The last-level cache. */
    TW_CONTEXT_IS_GPU = 4       /**< 1 if tw_execute() takes device pointers, else 0. */
};

/** Keys of tw_context_text(). */
enum tw_context_text_key {
    TW_CONTEXT_DEVICE = 0,   /**< "cpu", "cuda:0", ... */
    TW_CONTEXT_HARDWARE = 1, /**< The maker's name for the processor or card. */
    TW_CONTEXT_ISA = 2       /**< The instructions that its kernels use: "avx2", "sm_90", ... */
};

/** Keys of tw_context_measure(). An operation is a multiplication or an addition. */
enum tw_limit {
    TW_LIMIT_READ = 0,          /**< Bytes a second, in a pure read of far more than the caches hold. */
    TW_LIMIT_MULTIPLY = 1,      /**< Operations a second, with the default kernels' instruction and no loads. */
    TW_LIMIT_EXACT_MULTIPLY = 2 /**< Likewise in f32, which the exact mode uses. */
};

/**
 * Opens a device.
 *
 * @param device   "cpu", "cuda:N" or "hip:N". "cpu:ISA", such as "cpu:avx2", caps the instruction set; so does the
 *                 environment variable TILEWRIGHT_MAX_ISA for a plain "cpu".
 * @param threads  The most CPU threads that a call may use, up to 1024; no call uses more than 256.
 *                 0 follows CPU affinity and the cgroup quota.
 * @retval TW_ERR_DEVICE  The device, its driver or its module is missing; tw_last_error() says which.
 */
TW_API tw_status tw_context_create(const char* device, int32_t threads, tw_context** out);

/** Releases the handle. Executors and plans made from it stay usable. */
TW_API void tw_context_destroy(tw_context* context);

/** Reads the number that a tw_context_key names. */
TW_API tw_status tw_context_get(const tw_context* context, int32_t key, int64_t* out);

/** Reads the text that a tw_context_text_key names. */
TW_API tw_status tw_context_text(const tw_context* context, int32_t key, const char** out);

/** Measures the rate that a tw_limit names, on all of the context's units. Takes up to a second, and 512 MB. */
TW_API tw_status tw_context_measure(const tw_context* context, int32_t limit, double* out);

#ifdef __cplusplus
}
#endif
#endif

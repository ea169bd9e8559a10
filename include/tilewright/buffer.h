/**
 * @file
 * A buffer: memory on a context's device, for callers of tw_execute() who have no GPU runtime of their own.
 */
#ifndef TILEWRIGHT_BUFFER_H
#define TILEWRIGHT_BUFFER_H

#include "tilewright/base.h"
#include "tilewright/context.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Device memory on a GPU, and host memory on the CPU. Threads may use different bytes of one at the same time. */
typedef struct tw_buffer tw_buffer;

/** Keys of tw_buffer_get(). */
enum tw_buffer_key {
    TW_BUFFER_BYTES = 0,
    TW_BUFFER_ADDRESS = 1 /**< Its first byte on the device, as an integer: a multiple of 64, or 0 if it is empty. */
};

/**
 * Makes a buffer of zeros.
 *
 * @retval TW_ERR_OUT_OF_MEMORY  The device has too little.
 */
TW_API tw_status tw_buffer_create(const tw_context* context, int64_t bytes, tw_buffer** out);

/** Releases the memory. No call, and no queued work, may be using it. */
TW_API void tw_buffer_destroy(tw_buffer* buffer);

/** Reads the number that a tw_buffer_key names. */
TW_API tw_status tw_buffer_get(const tw_buffer* buffer, int32_t key, int64_t* out);

/**
 * Copies host bytes into the buffer from `offset` on. It follows the work on the default stream, and waits.
 *
 * @retval TW_ERR_BUFFER_TOO_SMALL  The bytes would pass the buffer's end; nothing was copied.
 */
TW_API tw_status tw_buffer_write(tw_buffer* buffer, int64_t offset, const void* data, size_t data_bytes);

/** The reverse of tw_buffer_write(). After a tw_execute() on the default stream, it gives that call's result. */
TW_API tw_status tw_buffer_read(const tw_buffer* buffer, int64_t offset, void* data, size_t data_bytes);

#ifdef __cplusplus
}
#endif
#endif

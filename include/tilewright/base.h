/**
 * @file
 * Statuses, element types and the version: what every other header builds on.
 *
 * Conventions of the whole API:
 *  - A call that can fail returns a tw_status. On failure it leaves its outputs and handles as they were, and
 *    tw_last_error() names the cause. The library never aborts, prints or lets an exception out.
 *  - Handles are opaque. Each destroy function accepts NULL, and handles may be destroyed in any order.
 *  - Every buffer has its length beside it: `_bytes` counts bytes and `_count` counts elements.
 *  - A returned string is UTF-8, belongs to the library, and lives as long as the handle it came from.
 *  - Enumerations travel as int32_t, and their values never change.
 */
#ifndef TILEWRIGHT_BASE_H
#define TILEWRIGHT_BASE_H

#include <stddef.h>
#include <stdint.h>

#define TW_VERSION_MAJOR 0
#define TW_VERSION_MINOR 1
#define TW_VERSION_PATCH 0

#if defined(__GNUC__)
#define TW_API __attribute__((visibility("default")))
#else
#define TW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** TW_OK or one of the TW_ERR_* values. */
typedef int32_t tw_status;

/** The values of a tw_status. */
enum tw_status_code {
    TW_OK = 0,
    TW_ERR_INVALID_ARGUMENT = 1,   /**< A null pointer, a value out of range, or handles that do not belong together. */
    TW_ERR_BUFFER_TOO_SMALL = 2,   /**< A buffer is shorter than the call needs. */
    TW_ERR_OUT_OF_MEMORY = 3,      /**< Host or device memory ran out. */
    TW_ERR_UNSUPPORTED = 4,        /**< A valid request that this build or this device cannot run. */
    TW_ERR_DEVICE = 5,             /**< The device, its driver or its module is missing, or has failed. */
    TW_ERR_IO = 6,                 /**< A file could not be opened or mapped. */
    TW_ERR_BAD_FILE = 7,           /**< A file or a saved text is malformed or cut short. */
    TW_ERR_NOT_FOUND = 8,          /**< Nothing has the given name. */
    TW_ERR_OVERFLOW = 9,           /**< A size or an offset passes a stated limit or does not fit 64 bits. */
    TW_ERR_TILE_HIERARCHY = 10,    /**< A tile is larger than the tile that holds it. */
    TW_ERR_TILE_DIVISIBILITY = 11, /**< A tile does not divide the tile that holds it. */
    TW_ERR_CACHE_OVERFLOW = 12,    /**< A tile does not fit its cache. */
    TW_ERR_ALIGNMENT = 13,         /**< An address or an alignment is not what the call needs. */
    TW_ERR_QUANT_ALIGNMENT = 14,   /**< A depth is not a whole number of the format's blocks. */
    TW_ERR_INTERNAL = 15           /**< A fault in the library. Please report it. */
};

/** Element types of activations and results. */
enum tw_type {
    TW_TYPE_F32 = 0, /**< IEEE binary32. */
    TW_TYPE_F16 = 1, /**< IEEE binary16. */
    TW_TYPE_BF16 = 2 /**< The upper half of a binary32. */
};

/** This thread's last failure, in words; "" if there was none. Valid until the thread's next failing call. */
TW_API const char* tw_last_error(void);

/** The name of a status, such as "TW_ERR_IO"; never NULL. */
TW_API const char* tw_status_name(tw_status status);

/** The version of the library that is loaded, as "major.minor.patch". */
TW_API const char* tw_version(void);

#ifdef __cplusplus
}
#endif
#endif

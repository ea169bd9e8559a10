/**
 * @file
 * The geometry of one tile of C[m,n] = A[m,k] * B[k,n], and the three levels of storage that tiles are sized for.
 */
#ifndef TILEWRIGHT_GEOMETRY_H
#define TILEWRIGHT_GEOMETRY_H

#include "tilewright/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A tile's sides and the alignment of its buffers. Immutable, so any number of threads may share it. */
typedef struct tw_geometry tw_geometry;

/** The levels of a tile hierarchy, outermost first. */
enum tw_level {
    TW_LEVEL_MACRO = 0, /**< L3 and a socket, or global memory. */
    TW_LEVEL_MIDI = 1,  /**< L2 and a task, or shared memory and a thread block. */
    TW_LEVEL_MICRO = 2  /**< L1 and registers, or a warp. */
};

/** How long prefetched data should stay. The values are those of __builtin_prefetch's locality argument. */
enum tw_locality {
    TW_LOCALITY_NON_TEMPORAL = 0, /**< Used once. */
    TW_LOCALITY_T2 = 1,           /**< Kept in L3. */
    TW_LOCALITY_T1 = 2,           /**< Kept in L2. */
    TW_LOCALITY_T0 = 3            /**< Kept in L1. */
};

/** Keys of tw_level_get(). These are typical figures; tw_context_get() has a real device's sizes. */
enum tw_level_key {
    TW_LEVEL_CACHE_BYTES = 0,
    TW_LEVEL_LATENCY_CYCLES = 1,
    TW_LEVEL_LOCALITY = 2 /**< The tw_locality that brings data into this level. */
};

/** Keys of tw_geometry_get(). Sizes in bytes are for f32; tw_geometry_working_set() takes other formats. */
enum tw_geometry_key {
    TW_GEOMETRY_M = 0,
    TW_GEOMETRY_N = 1,
    TW_GEOMETRY_K = 2,
    TW_GEOMETRY_ALIGNMENT = 3,
    TW_GEOMETRY_ELEMENTS = 4, /**< m * n */
    TW_GEOMETRY_FLOPS = 5,    /**< 2 * m * n * k */
    TW_GEOMETRY_A_BYTES = 6,
    TW_GEOMETRY_B_BYTES = 7,
    TW_GEOMETRY_C_BYTES = 8,
    TW_GEOMETRY_Q4_K_ALIGNED = 9, /**< 1 if k is a multiple of 256, else 0. */
    TW_GEOMETRY_Q4_0_ALIGNED = 10 /**< 1 if k is a multiple of 32, else 0. */
};

/** Units of tw_geometry_prefetch_distance(). */
enum tw_prefetch_unit {
    TW_PREFETCH_TILES = 0,  /**< Whole tiles. Any but the smallest tile outlasts the latency, which gives 1. */
    TW_PREFETCH_K_STEPS = 1 /**< Steps of one along k, which is how a micro-kernel's loop counts. */
};

/** Reads the number that a tw_level_key names. */
TW_API tw_status tw_level_get(int32_t level, int32_t key, int64_t* out);

/**
 * Makes a geometry.
 *
 * @param m, n, k    Rows, columns and depth, each at least 1.
 * @param alignment  In bytes; 0 means 16.
 * @retval TW_ERR_ALIGNMENT  The alignment is not a power of two.
 * @retval TW_ERR_OVERFLOW   4 * m * n * k does not fit 64 bits.
 */
TW_API tw_status tw_geometry_create(int64_t m, int64_t n, int64_t k, int64_t alignment, tw_geometry** out);

/** Makes the geometry 4x4x4, aligned to 16 bytes. */
TW_API tw_status tw_geometry_create_default(tw_geometry** out);

/** Releases the geometry. */
TW_API void tw_geometry_destroy(tw_geometry* geometry);

/** Reads the number that a tw_geometry_key names. */
TW_API tw_status tw_geometry_get(const tw_geometry* geometry, int32_t key, int64_t* out);

/** Flops for each byte of A and B in f32, rounded to a float. */
TW_API tw_status tw_geometry_intensity(const tw_geometry* geometry, double* out);

/** A line for people, such as "TCB(4×8×64, align=16, AI=1.33)". */
TW_API tw_status tw_geometry_text(const tw_geometry* geometry, const char** out);

/**
 * The bytes of A and B in the given formats, and of C in f32.
 *
 * @param a_format, b_format  Each a tw_format, whose blocks run along k.
 * @retval TW_ERR_QUANT_ALIGNMENT  k is not a whole number of a format's blocks.
 */
TW_API tw_status tw_geometry_working_set(const tw_geometry* geometry, int32_t a_format, int32_t b_format, int64_t* out);

/** Gives 1 if A, B and C, all in f32, fit `cache_bytes` together; else 0. */
TW_API tw_status tw_geometry_fits(const tw_geometry* geometry, int64_t cache_bytes, int64_t* out);

/**
 * Checks a buffer's address, or an offset from an aligned one.
 *
 * @retval TW_ERR_ALIGNMENT  It is no multiple of the geometry's alignment; the message gives the alignment it has.
 */
TW_API tw_status tw_geometry_check_address(const tw_geometry* geometry, int64_t address);

/** How far ahead to prefetch from a tw_level, in a tw_prefetch_unit, at 8 multiply-adds a cycle. At least 1. */
TW_API tw_status tw_geometry_prefetch_distance(const tw_geometry* geometry, int32_t level, int32_t unit, int64_t* out);

#ifdef __cplusplus
}
#endif
#endif

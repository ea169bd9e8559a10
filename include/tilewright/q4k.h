/**
 * @file
 * For authors of Q4_K kernels: the sizes of a matrix-vector product, a reference result, and a block's fields.
 */
#ifndef TILEWRIGHT_Q4K_H
#define TILEWRIGHT_Q4K_H

#include "tilewright/base.h"
#include "tilewright/tiling.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The shape of y = W * x, where W is m rows of k Q4_K weights. Immutable, so threads may share it. */
typedef struct tw_q4k_matvec tw_q4k_matvec;

/** Sizes of a Q4_K super-block. */
enum tw_q4k_size {
    TW_Q4K_SUPERBLOCK_WEIGHTS = 256,
    TW_Q4K_SUPERBLOCK_BYTES = 144,
    TW_Q4K_SUB_BLOCKS = 8,
    TW_Q4K_SCALE_BYTES = 12
};

/** Keys of tw_q4k_matvec_get(). */
enum tw_q4k_matvec_key {
    TW_Q4K_MATVEC_M = 0,
    TW_Q4K_MATVEC_K = 1,
    TW_Q4K_MATVEC_SUPERBLOCKS_PER_ROW = 2,
    TW_Q4K_MATVEC_SUPERBLOCKS = 3,
    TW_Q4K_MATVEC_ROW_BYTES = 4,
    TW_Q4K_MATVEC_WEIGHT_BYTES = 5,
    TW_Q4K_MATVEC_INPUT_BYTES = 6,
    TW_Q4K_MATVEC_OUTPUT_BYTES = 7,
    TW_Q4K_MATVEC_FLOPS = 8
};

/**
 * Describes a product with m and k of at least 1.
 *
 * @retval TW_ERR_QUANT_ALIGNMENT  k is not a multiple of 256.
 * @retval TW_ERR_OVERFLOW         A size does not fit 64 bits.
 */
TW_API tw_status tw_q4k_matvec_create(int64_t m, int64_t k, tw_q4k_matvec** out);

/** Releases the description. */
TW_API void tw_q4k_matvec_destroy(tw_q4k_matvec* matvec);

/** Reads the number that a tw_q4k_matvec_key names. */
TW_API tw_status tw_q4k_matvec_get(const tw_q4k_matvec* matvec, int32_t key, int64_t* out);

/** Flops for each byte of W and x, rounded to a float. */
TW_API tw_status tw_q4k_matvec_intensity(const tw_q4k_matvec* matvec, double* out);

/** Where a row of W starts, in bytes. */
TW_API tw_status tw_q4k_matvec_row_offset(const tw_q4k_matvec* matvec, int64_t row, int64_t* out);

/** The rows for one task: as many fours as fit a cache of `l2_bytes` beside x, at least 4, but no more than m. */
TW_API tw_status tw_q4k_matvec_parallel_rows(const tw_q4k_matvec* matvec, int64_t l2_bytes, int64_t* out);

/** The tiling that goes with the product, the preset "cpu_avx2_q4k_matvec". The caller destroys it. */
TW_API tw_status tw_q4k_matvec_tiling(const tw_q4k_matvec* matvec, tw_tiling** out);

/**
 * Computes y in plain f32 on the caller's thread, with the same bits on every machine. For speed, use tw_matmul().
 *
 * Three nested sums each start at zero, with no fused multiply-add: over a run of 64 weights in the order 0, 32, 1,
 * 33, ... 63; over a block's four runs; and over a row's blocks. Rows are independent, so threads may share them out.
 * Each buffer has exactly the size that the shape gives it, and y lies apart from the others.
 */
TW_API tw_status tw_q4k_matvec_reference(const tw_q4k_matvec* matvec, const void* weights, size_t weights_bytes,
                                         const float* x, size_t x_count, float* y, size_t y_count);

/** Unpacks the eight 6-bit scales and minimums from the 12 bytes that start at byte 4 of a Q4_K or Q5_K block. */
TW_API tw_status tw_q4k_unpack_scales(const void* packed, size_t packed_bytes, float* scales, size_t scales_count,
                                      float* minimums, size_t minimums_count);

/** Widens the bits of an IEEE half, from 0 to 65535, exactly. Every NaN becomes one positive quiet NaN. */
TW_API tw_status tw_half_to_float(int32_t bits, double* out);

/** The bits of the IEEE half nearest to a float, ties to even. Magnitudes from 65520 up become infinity. */
TW_API tw_status tw_float_to_half(float value, int32_t* out);

#ifdef __cplusplus
}
#endif
#endif

/**
 * @file
 * Which quantisation scales each thread of a block loads, so that it holds the scale of every output it accumulates.
 *
 * The scales change along one dimension of C, the "outputs": its columns when the weights are B, its rows when they
 * are A. Warp w stands at w mod warps_along, and at each step takes the next run of one instruction's outputs. The
 * block's scales are a table with a row for each group along k and a column for each group of outputs.
 */
#ifndef TILEWRIGHT_SCALE_DISTRIBUTION_H
#define TILEWRIGHT_SCALE_DISTRIBUTION_H

#include "tilewright/base.h"
#include "tilewright/tensor_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** One block's distribution. Immutable, so any number of threads may share it. */
typedef struct tw_scale_distribution tw_scale_distribution;

/** How a group of outputs compares with an instruction's. */
enum tw_scale_regime {
    TW_SCALES_FINE = 0,   /**< Smaller: a warp's lanes hold different scales. */
    TW_SCALES_MEDIUM = 1, /**< A warp, or a few neighbouring ones, share a scale. */
    TW_SCALES_COARSE = 2  /**< All warps share a scale for several steps. */
};

/** Keys of tw_scale_distribution_get(). */
enum tw_scale_distribution_key {
    TW_SCALES_REGIME = 0, /**< A tw_scale_regime. */
    TW_SCALES_THREADS = 1,
    TW_SCALES_LANES = 2,    /**< Threads that run one instruction. */
    TW_SCALES_STEPS = 3,    /**< Instructions that a warp runs along the outputs. */
    TW_SCALES_ELEMENTS = 4, /**< Elements of C in a lane; 1 without a descriptor, where they share a column. */
    TW_SCALES_ROWS = 5,     /**< Of the table of scales. */
    TW_SCALES_COLUMNS = 6,
    TW_SCALES_HELD_COLUMNS = 7, /**< Columns of the table that a thread holds, with all their rows. */
    TW_SCALES_SLOTS = 8,        /**< Scales that a thread holds. */
    TW_SCALES_THREADS_PER_SCALE = 9
};

/**
 * Makes Composable Kernel's distribution of B's scales, in which a lane accumulates column lane mod warp_n.
 *
 * @param warp_size         32 or 64.
 * @param m_warps, n_warps  The block's warps along M and N, each up to 1024.
 * @param block_n, warp_n   Columns of the block's tile, up to 2^20, and of one instruction, up to 1024.
 * @param group_n           Columns that share a scale.
 * @param depth_groups      The block's depth over a scale's depth, up to 1024.
 * @retval TW_ERR_TILE_DIVISIBILITY  The sizes do not nest, so some thread would get a wrong scale.
 */
TW_API tw_status tw_scale_distribution_create(int64_t warp_size, int64_t m_warps, int64_t n_warps, int64_t block_n,
                                              int64_t warp_n, int64_t group_n, int64_t depth_groups,
                                              tw_scale_distribution** out);

/**
 * Makes the distribution that follows from an instruction's map of C. Limits and errors are as above.
 *
 * @param weights  The tw_operand that the scales belong to, A or B.
 * @param warps_across, warps_along  The block's warps across the outputs and along them.
 */
TW_API tw_status tw_scale_distribution_create_for(const tw_tensor_core* core, int32_t weights, int64_t warps_across,
                                                  int64_t warps_along, int64_t block_outputs, int64_t group_outputs,
                                                  int64_t depth_groups, tw_scale_distribution** out);

/** Releases the distribution. */
TW_API void tw_scale_distribution_destroy(tw_scale_distribution* scales);

/** Reads the number that a tw_scale_distribution_key names. */
TW_API tw_status tw_scale_distribution_get(const tw_scale_distribution* scales, int32_t key, int64_t* out);

/** The row of the table that every thread loads into a slot. */
TW_API tw_status tw_scale_distribution_row(const tw_scale_distribution* scales, int64_t slot, int64_t* out);

/** The column of the table that a thread loads into a slot. */
TW_API tw_status tw_scale_distribution_column(const tw_scale_distribution* scales, int64_t thread, int64_t slot,
                                              int64_t* out);

/** The slot that every thread multiplies an element of C by, at a step and a group along k. */
TW_API tw_status tw_scale_distribution_slot(const tw_scale_distribution* scales, int64_t step, int64_t element,
                                            int64_t depth_group, int64_t* out);

/** The output, within the block, that an element of a thread's C accumulates at a step. */
TW_API tw_status tw_scale_distribution_output(const tw_scale_distribution* scales, int64_t thread, int64_t step,
                                              int64_t element, int64_t* out);

#ifdef __cplusplus
}
#endif
#endif

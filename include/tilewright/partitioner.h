/**
 * @file
 * A partitioner: which worker computes which k-steps of which output tile. It is the schedule that executors run, and
 * it can drive a kernel of your own. docs/stream-k.md explains the policies and the cost model.
 *
 * The m-by-n output is cut into tiles. An iteration is one k-step of one tile, and iterations are numbered tile after
 * tile. A worker (a GPU block or a CPU thread) has one run of iterations, and a segment is the part of that run within
 * one tile. Stream-K workers share the first tiles evenly; every other tile has a data-parallel worker to itself.
 */
#ifndef TILEWRIGHT_PARTITIONER_H
#define TILEWRIGHT_PARTITIONER_H

#include "tilewright/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A schedule. Immutable, so any number of threads may share it. Its size does not depend on the problem's. */
typedef struct tw_partitioner tw_partitioner;

/** Choices for tw_partitioner_create(). One thread at a time may change them. */
typedef struct tw_partitioner_options tw_partitioner_options;

/** How tiles are given to workers. */
enum tw_policy {
    TW_POLICY_BALANCED = 0,      /**< Stream-K where the cost model says that it pays. No padding and no reducers. */
    TW_POLICY_CK = 1,            /**< The plans of Composable Kernel's StreamKTilePartitioner. */
    TW_POLICY_DATA_PARALLEL = 2, /**< One worker for each tile. */
    TW_POLICY_SPLIT_K = 3        /**< The same number of workers for each tile. */
};

/** How the segments of a split tile are combined. */
enum tw_reduction {
    TW_REDUCTION_ORDERED = 0, /**< Each writes a slot of the workspace; slots are summed in k order. Repeatable. */
    TW_REDUCTION_ATOMIC = 1   /**< Each adds atomically into a zeroed output. No workspace. */
};

/** What a block of the grid does. Only TW_POLICY_CK has padding and reducers. */
enum tw_role {
    TW_ROLE_STREAM_K = 0,
    TW_ROLE_PADDING = 1, /**< Nothing. */
    TW_ROLE_DATA_PARALLEL = 2,
    TW_ROLE_REDUCER = 3 /**< Sums the slots of tile (block - TW_PARTITIONER_WORKERS). */
};

/** Keys of tw_partitioner_options_set(). */
enum tw_partitioner_option {
    TW_PARTITIONER_OPTION_POLICY = 0,    /**< A tw_policy; TW_POLICY_BALANCED by default. */
    TW_PARTITIONER_OPTION_REDUCTION = 1, /**< A tw_reduction; TW_REDUCTION_ORDERED by default. */
    TW_PARTITIONER_OPTION_OCCUPANCY = 2, /**< Workers resident on each unit; 1 by default. */
    TW_PARTITIONER_OPTION_SWIZZLE = 3,   /**< Tile rows in a band, which is filled column by column; 8 by default. */
    /** Forces the number of stream-K workers of the balanced or ck policy. 0 gives data-parallel; -1, the default,
        lets the policy choose. */
    TW_PARTITIONER_OPTION_STREAM_K_WORKERS = 4,
    /** Workers for each tile under split-k, capped at its k-steps. -1, the default, fills the units, with 2 or more. */
    TW_PARTITIONER_OPTION_SPLITS = 5
};

/** Keys of tw_partitioner_options_set_weight(): the cost model's weights, in k-steps, up to 1e9. */
enum tw_cost_weight {
    TW_COST_SEGMENT_START = 0, /**< Starting any segment; 1 by default. */
    TW_COST_PARTIAL_WRITE = 1, /**< Writing a partial tile; 2 by default. */
    TW_COST_PARTIAL_READ = 2,  /**< Reading and adding one; 1 by default. */
    TW_COST_LONE_STEP = 3      /**< A k-step of a worker alone on its unit, from 1 to the occupancy; 1.5 by default. */
};

/** Keys of tw_partitioner_get(). */
enum tw_partitioner_key {
    TW_PARTITIONER_M = 0,
    TW_PARTITIONER_N = 1,
    TW_PARTITIONER_K = 2,
    TW_PARTITIONER_TILE_M = 3,
    TW_PARTITIONER_TILE_N = 4,
    TW_PARTITIONER_TILE_K = 5,
    TW_PARTITIONER_UNITS = 6,
    TW_PARTITIONER_OCCUPANCY = 7,
    TW_PARTITIONER_POLICY = 8,
    TW_PARTITIONER_REDUCTION = 9,
    TW_PARTITIONER_SWIZZLE = 10,
    TW_PARTITIONER_TILE_ROWS = 11,
    TW_PARTITIONER_TILE_COLUMNS = 12,
    TW_PARTITIONER_TILES = 13,
    TW_PARTITIONER_STEPS_PER_TILE = 14,
    TW_PARTITIONER_ITERATIONS = 15,
    TW_PARTITIONER_GRID = 16,         /**< Blocks to launch: the workers and then the reducers. */
    TW_PARTITIONER_WORKERS = 17,      /**< The grid without its reducers. */
    TW_PARTITIONER_BUSY_WORKERS = 18, /**< Workers that have segments. */
    TW_PARTITIONER_FIRST_DATA_PARALLEL_WORKER = 19,
    TW_PARTITIONER_STREAM_K_WORKERS = 20,
    TW_PARTITIONER_STREAM_K_TILES = 21,
    TW_PARTITIONER_STREAM_K_ITERATIONS = 22,
    TW_PARTITIONER_GROUPS = 23,        /**< Equal groups of stream-K tiles and workers, which no worker crosses. */
    TW_PARTITIONER_BIG_WORKERS = 24,   /**< Stream-K workers with an extra iteration; they come first in each group. */
    TW_PARTITIONER_BIG_STEPS = 25,     /**< One more than a little worker's iterations; 0 without stream-K workers. */
    TW_PARTITIONER_BIG_PERIOD = 26,    /**< Tiles until a big worker ends on a tile's border; 0 without slots. */
    TW_PARTITIONER_LITTLE_PERIOD = 27, /**< The same for little workers. */
    TW_PARTITIONER_SEGMENTS = 28,      /**< Rows of tw_partitioner_export(). */
    TW_PARTITIONER_SLOTS = 29          /**< Partial buffers, each the size of a tile. */
};

/** Keys of tw_partitioner_worker_get(). */
enum tw_worker_key {
    TW_WORKER_ROLE = 0,            /**< A tw_role. */
    TW_WORKER_FIRST_ITERATION = 1, /**< 0 for padding and reducers. */
    TW_WORKER_END_ITERATION = 2,   /**< One past its last; 0 for padding and reducers. */
    TW_WORKER_SEGMENTS = 3,        /**< Rows of tw_partitioner_export_worker(). */
    TW_WORKER_FIRST_ROW = 4,       /**< Where those rows begin in tw_partitioner_export(). */
    TW_WORKER_FIRST_SLOT = 5       /**< The slots of all workers before it. */
};

/** Keys of tw_partitioner_tile_get(). */
enum tw_output_tile_key {
    TW_OUTPUT_TILE_ROW = 0,
    TW_OUTPUT_TILE_COLUMN = 1,
    TW_OUTPUT_TILE_FIRST_WORKER = 2,
    TW_OUTPUT_TILE_SEGMENTS = 3,   /**< One for each worker from the first on: the count that its counter reaches. */
    TW_OUTPUT_TILE_FIRST_SLOT = 4, /**< The slots of all tiles before it. */
    TW_OUTPUT_TILE_SLOTS = 5       /**< Slots to sum, from the first on; 0 if its workers write the output. */
};

/** Keys of tw_partitioner_iteration_get(). */
enum tw_iteration_key {
    TW_ITERATION_TILE = 0,
    TW_ITERATION_STEP = 1, /**< Its k-step within that tile. */
    TW_ITERATION_WORKER = 2,
    TW_ITERATION_STEPS_LEFT = 3 /**< Iterations from it to the end of its segment, itself included. */
};

/** Keys of tw_partitioner_workspace(), in bytes. All are 0 if there are no slots. */
enum tw_workspace_key {
    TW_WORKSPACE_BYTES = 0,
    TW_WORKSPACE_SLOT_BYTES = 1,      /**< Slot s starts at s times this. */
    TW_WORKSPACE_COUNTERS_OFFSET = 2, /**< The size of the slots, rounded up to 128. */
    TW_WORKSPACE_COUNTERS_BYTES = 3   /**< An int32_t arrival counter for each stream-K tile. */
};

/** Keys of tw_partitioner_estimate(): the cost model's verdict. */
enum tw_estimate_key {
    TW_ESTIMATE_TIME = 0,              /**< In k-steps, the fix-up included. */
    TW_ESTIMATE_WAVES = 1,             /**< That time, in whole tiles. */
    TW_ESTIMATE_EFFICIENCY = 2,        /**< The share of all units' time that goes on k-steps; 0 for an empty grid. */
    TW_ESTIMATE_DATA_PARALLEL_TIME = 3 /**< The time of the same problem with one worker for each tile. */
};

/** The columns of an exported table, which has a row for each segment. */
enum tw_segment_column {
    TW_SEGMENT_WORKER = 0,
    TW_SEGMENT_TILE_ROW = 1,
    TW_SEGMENT_TILE_COLUMN = 2,
    TW_SEGMENT_FIRST_STEP = 3, /**< It starts at a depth of this times the tile's k. Clip its end to k. */
    TW_SEGMENT_STEPS = 4,
    TW_SEGMENT_SLOT = 5, /**< The partial buffer to write, or -1 to store the tile or add to it atomically. */
    TW_SEGMENT_COLUMNS = 6
};

/** Keys of tw_fast_division(). */
enum tw_fast_division_key {
    TW_FAST_DIVISION_MULTIPLIER = 0,
    TW_FAST_DIVISION_SHIFT = 1,
    TW_FAST_DIVISION_QUOTIENT = 2, /**< (the high 32 bits of dividend * multiplier, plus dividend) >> shift */
    TW_FAST_DIVISION_REMAINDER = 3
};

/** Makes options with every default. */
TW_API tw_status tw_partitioner_options_create(tw_partitioner_options** out);

/** Releases the options. Partitioners made with them stay usable. */
TW_API void tw_partitioner_options_destroy(tw_partitioner_options* options);

/** Sets the number that a tw_partitioner_option names. */
TW_API tw_status tw_partitioner_options_set(tw_partitioner_options* options, int32_t key, int64_t value);

/** Sets the weight that a tw_cost_weight names. */
TW_API tw_status tw_partitioner_options_set_weight(tw_partitioner_options* options, int32_t key, double value);

/**
 * Makes a schedule.
 *
 * @param m, n, k                 The output is m by n, and each element sums k products. m = 0 gives an empty grid.
 * @param tile_m, tile_n, tile_k  One worker's output tile, and the depth of a k-step. They need not divide m, n and k.
 * @param units                   Multiprocessors, compute units or threads.
 * @param options                 NULL for the defaults.
 * @retval TW_ERR_OVERFLOW  There are 2^31 or more iterations, blocks or resident workers.
 */
TW_API tw_status tw_partitioner_create(int64_t m, int64_t n, int64_t k, int64_t tile_m, int64_t tile_n, int64_t tile_k,
                                       int32_t units, const tw_partitioner_options* options, tw_partitioner** out);

/** Releases the partitioner. Plans made from it stay usable. */
TW_API void tw_partitioner_destroy(tw_partitioner* partitioner);

/** Reads the number that a tw_partitioner_key names. */
TW_API tw_status tw_partitioner_get(const tw_partitioner* partitioner, int32_t key, int64_t* out);

/** Reads the number that a tw_worker_key names, for any block of the grid. */
TW_API tw_status tw_partitioner_worker_get(const tw_partitioner* partitioner, int64_t worker, int32_t key,
                                           int64_t* out);

/** Reads the number that a tw_output_tile_key names. */
TW_API tw_status tw_partitioner_tile_get(const tw_partitioner* partitioner, int64_t tile, int32_t key, int64_t* out);

/** Reads the number that a tw_iteration_key names. */
TW_API tw_status tw_partitioner_iteration_get(const tw_partitioner* partitioner, int64_t iteration, int32_t key,
                                              int64_t* out);

/** Gives the number of the tile in a tile row and a tile column. */
TW_API tw_status tw_partitioner_tile_at(const tw_partitioner* partitioner, int64_t tile_row, int64_t tile_column,
                                        int64_t* out);

/** Counts the tiles that `workers` workers of `steps` iterations each would touch, starting on a tile's border. */
TW_API tw_status tw_partitioner_tiles_covered(const tw_partitioner* partitioner, int64_t workers, int64_t steps,
                                              int64_t* out);

/** Counts the borders between `tiles` tiles that would fall inside a worker, if each had `steps` iterations. */
TW_API tw_status tw_partitioner_borders_crossed(const tw_partitioner* partitioner, int64_t tiles, int64_t steps,
                                                int64_t* out);

/**
 * Reads the size that a tw_workspace_key names.
 *
 * @param element_bytes  The size of one accumulator: 4 for f32.
 * @retval TW_ERR_OVERFLOW  The workspace does not fit 64 bits.
 */
TW_API tw_status tw_partitioner_workspace(const tw_partitioner* partitioner, int64_t element_bytes, int32_t key,
                                          int64_t* out);

/** Reads the figure that a tw_estimate_key names. */
TW_API tw_status tw_partitioner_estimate(const tw_partitioner* partitioner, int32_t key, double* out);

/**
 * Writes every segment as a row of tw_segment_column values, in order of worker and then of iteration.
 *
 * @param table, table_count  At least TW_PARTITIONER_SEGMENTS * TW_SEGMENT_COLUMNS integers.
 */
TW_API tw_status tw_partitioner_export(const tw_partitioner* partitioner, int64_t* table, size_t table_count);

/** Writes one worker's rows: TW_WORKER_SEGMENTS of them. */
TW_API tw_status tw_partitioner_export_worker(const tw_partitioner* partitioner, int64_t worker, int64_t* table,
                                              size_t table_count);

/**
 * Reads the number that a tw_fast_division_key names: how schedules divide without a divide instruction.
 *
 * @param dividend, divisor  Both below 2^31, and the divisor at least 1. Multiplier and shift ignore the dividend.
 */
TW_API tw_status tw_fast_division(int64_t dividend, int64_t divisor, int32_t key, int64_t* out);

#ifdef __cplusplus
}
#endif
#endif

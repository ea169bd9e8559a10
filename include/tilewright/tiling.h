/**
 * @file
 * A tiling: three nested tiles of C[m,n] = A[m,k] * B[k,n], and the index of every tile that it cuts a problem into.
 */
#ifndef TILEWRIGHT_TILING_H
#define TILEWRIGHT_TILING_H

#include "tilewright/base.h"
#include "tilewright/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A name, a geometry for each tw_level, and the weights' place and format. Immutable, so threads may share it. */
typedef struct tw_tiling tw_tiling;

/** A tiling laid over one problem. Immutable, so threads may share it. */
typedef struct tw_tile_index tw_tile_index;

/** What a tiling was sized for. It is only a label: the executor decides where a plan runs. */
enum tw_tiling_backend {
    TW_BACKEND_CPU_AVX2 = 0,
    TW_BACKEND_CPU_AVX512 = 1,
    TW_BACKEND_CPU_NEON = 2,
    TW_BACKEND_GPU = 3,
    TW_BACKEND_SCALAR = 4
};

/** Which side of a tiling counts rows of the weights. */
enum tw_orientation {
    TW_WEIGHTS_ALONG_N = 0, /**< The weights are B, as in Y = X * transpose(W): m counts tokens. */
    TW_WEIGHTS_ALONG_M = 1  /**< The weights are A, as in y = W * x. A plan swaps m and n. */
};

/** Keys of tw_tiling_get(). */
enum tw_tiling_key {
    TW_TILING_BACKEND = 0,        /**< A tw_tiling_backend. */
    TW_TILING_ORIENTATION = 1,    /**< A tw_orientation. */
    TW_TILING_FORMAT = 2,         /**< The tw_format of the weights. */
    TW_TILING_MIDI_PER_MACRO = 3, /**< Whole midi tiles in a macro tile. */
    TW_TILING_MICRO_PER_MIDI = 4, /**< Whole micro tiles in a midi tile. */
    TW_TILING_MACRO_BYTES = 5,    /**< A, B and C of a macro tile, with the weights in their format. */
    TW_TILING_MIDI_BYTES = 6,     /**< Likewise of a midi tile. */
    TW_TILING_MICRO_BYTES = 7     /**< Likewise of a micro tile. */
};

/** Keys of tw_tile_index_get(). Counts include the clipped tiles on the edges. */
enum tw_tile_index_key {
    TW_TILE_INDEX_MACRO_TILES = 0, /**< In the problem. */
    TW_TILE_INDEX_MIDI_TILES = 1,  /**< In a macro tile. */
    TW_TILE_INDEX_MICRO_TILES = 2, /**< In a midi tile. */
    TW_TILE_INDEX_TILE_ROWS = 3,   /**< Rows of macro tiles. */
    TW_TILE_INDEX_TILE_COLUMNS = 4,
    TW_TILE_INDEX_K_BLOCKS = 5 /**< Macro tiles along k. */
};

/** Keys for a rectangle of C, measured in elements from the corner of whatever holds it. */
enum tw_region_key {
    TW_REGION_ROW = 0,
    TW_REGION_COLUMN = 1,
    TW_REGION_ROWS = 2, /**< After clipping. */
    TW_REGION_COLUMNS = 3,
    TW_REGION_IS_CLIPPED = 4 /**< 1 if an edge cuts it short, else 0. */
};

/** How many presets there are. */
TW_API int32_t tw_tiling_preset_count(void);

/** The name of the preset at an index, such as "cpu_avx2_matmul". It lives as long as the library. */
TW_API tw_status tw_tiling_preset_name(int32_t index, const char** out);

/**
 * Makes the tiling that a preset describes.
 *
 * @retval TW_ERR_NOT_FOUND  No preset has the name; the message lists those that exist.
 */
TW_API tw_status tw_tiling_create_preset(const char* preset, tw_tiling** out);

/**
 * Makes a tiling from copies of three geometries. They need not nest: tw_tiling_validate() checks that.
 *
 * @param name         Any text, copied.
 * @param backend      A tw_tiling_backend.
 * @param orientation  A tw_orientation.
 * @param format       The tw_format of the weights. The other input and the output count as f32.
 */
TW_API tw_status tw_tiling_create(const char* name, int32_t backend, int32_t orientation, int32_t format,
                                  const tw_geometry* macro, const tw_geometry* midi, const tw_geometry* micro,
                                  tw_tiling** out);

/** Releases the tiling. */
TW_API void tw_tiling_destroy(tw_tiling* tiling);

/** Reads the number that a tw_tiling_key names. */
TW_API tw_status tw_tiling_get(const tw_tiling* tiling, int32_t key, int64_t* out);

/** The tiling's name, such as "MatMul_AVX2". */
TW_API tw_status tw_tiling_name(const tw_tiling* tiling, const char** out);

/** A copy of the geometry at a tw_level, which the caller destroys. */
TW_API tw_status tw_tiling_geometry(const tw_tiling* tiling, int32_t level, tw_geometry** out);

/**
 * Checks that the tiles nest, and reports the first fault in this order.
 *
 * @retval TW_ERR_TILE_HIERARCHY     A tile is larger than the one that holds it.
 * @retval TW_ERR_TILE_DIVISIBILITY  A tile does not divide the one that holds it, in m, else n, else k.
 * @retval TW_ERR_QUANT_ALIGNMENT    A tile's depth is not a whole number of the weights' blocks.
 */
TW_API tw_status tw_tiling_validate(const tw_tiling* tiling);

/**
 * Checks that A, B and C of the tile at a tw_level fit a cache, with the weights in their format.
 *
 * @param cache_bytes  0 means the level's typical size.
 * @retval TW_ERR_CACHE_OVERFLOW  They do not; the message gives the bytes needed and available.
 */
TW_API tw_status tw_tiling_check_cache(const tw_tiling* tiling, int32_t level, int64_t cache_bytes);

/**
 * Lays a tiling over a problem whose A, B and C are row-major. Tiles are numbered row by row at every level, and
 * offsets count elements. Every query refuses a tile number past the end.
 *
 * @param m, n, k  Each at least 0, in the tiling's own orientation.
 * @retval TW_ERR_OVERFLOW  A matrix has more elements than fit 64 bits.
 */
TW_API tw_status tw_tile_index_create(const tw_tiling* tiling, int64_t m, int64_t n, int64_t k, tw_tile_index** out);

/** Releases the index. */
TW_API void tw_tile_index_destroy(tw_tile_index* index);

/** Reads the number that a tw_tile_index_key names. */
TW_API tw_status tw_tile_index_get(const tw_tile_index* index, int32_t key, int64_t* out);

/** Reads a tw_region_key of a macro tile in the problem, a midi tile in a macro tile, or a micro tile in a midi tile.
 */
TW_API tw_status tw_tile_index_region(const tw_tile_index* index, int32_t level, int64_t tile, int32_t key,
                                      int64_t* out);

/** Where a macro tile starts in C, whose rows are `stride` >= n elements apart. */
TW_API tw_status tw_tile_index_c_offset(const tw_tile_index* index, int64_t tile, int64_t stride, int64_t* out);

/** Where a row of macro tiles starts in A, at a block of k. */
TW_API tw_status tw_tile_index_a_offset(const tw_tile_index* index, int64_t tile_row, int64_t k_block, int64_t* out);

/** Where a column of macro tiles starts in B, at a block of k. */
TW_API tw_status tw_tile_index_b_offset(const tw_tile_index* index, int64_t k_block, int64_t tile_column, int64_t* out);

#ifdef __cplusplus
}
#endif
#endif

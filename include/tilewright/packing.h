/**
 * @file
 * Layouts of a tile in memory: packed panels for a CPU's micro-kernel, and swizzles for a GPU's shared memory.
 */
#ifndef TILEWRIGHT_PACKING_H
#define TILEWRIGHT_PACKING_H

#include "tilewright/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A matrix's shape and packed layout. Immutable, so any number of threads may share it. */
typedef struct tw_packing tw_packing;

/** Orders of a matrix's elements. In a panel, the values of one step along k lie together. */
enum tw_packing_layout {
    TW_LAYOUT_ROW_MAJOR = 0,
    TW_LAYOUT_COLUMN_MAJOR = 1,
    TW_LAYOUT_PANEL_A = 2, /**< Panels of `panel` rows; a column is a step along k. */
    TW_LAYOUT_PANEL_B = 3  /**< Panels of `panel` columns; a row is a step along k. */
};

/** Keys of tw_packing_get(). Sizes include the padding that fills the last panel. */
enum tw_packing_key {
    TW_PACKING_ELEMENTS = 0,
    TW_PACKING_BYTES = 1,
    TW_PACKING_PANELS = 2 /**< For the two plain layouts, the rows or the columns. */
};

/** Permutations of the 4-byte words of a row-major tile in shared memory, which has 32 banks. */
enum tw_swizzle {
    TW_SWIZZLE_NONE = 0,
    /** i XOR (i / 32). It suits rows of 32 words only, and permutes each range from 0 to a power of two. */
    TW_SWIZZLE_XOR = 1,
    /** Free of conflicts for any row width. It is its own inverse, and permutes each aligned run of 32 words. */
    TW_SWIZZLE_BY_ROW = 2
};

/**
 * Describes a packed matrix.
 *
 * @param layout         A tw_packing_layout.
 * @param rows, columns  Each at least 0: mc and kc for A, or kc and nc for B.
 * @param panel          mr for A or nr for B, at least 1. The two plain layouts ignore it.
 * @param element_bytes  At least 1. An element may be a whole quantised block.
 * @retval TW_ERR_OVERFLOW  The packed size does not fit 64 bits.
 */
TW_API tw_status tw_packing_create(int32_t layout, int64_t rows, int64_t columns, int64_t panel, int64_t element_bytes,
                                   tw_packing** out);

/** Releases the packing. */
TW_API void tw_packing_destroy(tw_packing* packing);

/** Reads the number that a tw_packing_key names. */
TW_API tw_status tw_packing_get(const tw_packing* packing, int32_t key, int64_t* out);

/** Where an element lands, counted in elements. */
TW_API tw_status tw_packing_index(const tw_packing* packing, int64_t row, int64_t column, int64_t* out);

/**
 * Copies a row-major matrix into the packed layout, and fills the padding with zeros.
 *
 * @param stride                Elements from one row of `matrix` to the next, at least its columns.
 * @param matrix, matrix_bytes  At any alignment. Its last row need not be padded to the stride.
 * @param packed, packed_bytes  At least TW_PACKING_BYTES, apart from `matrix`.
 */
TW_API tw_status tw_pack(const tw_packing* packing, int64_t stride, const void* matrix, size_t matrix_bytes,
                         void* packed, size_t packed_bytes);

/** The inverse of tw_pack(). It leaves the gaps between the rows of `matrix` as they were. */
TW_API tw_status tw_unpack(const tw_packing* packing, int64_t stride, const void* packed, size_t packed_bytes,
                           void* matrix, size_t matrix_bytes);

/** Where a tw_swizzle puts word `index` of a tile whose rows have `row_words` >= 1 words. */
TW_API tw_status tw_swizzle_index(int32_t swizzle, int64_t row_words, int64_t index, int64_t* out);

/** The inverse of tw_swizzle_index(). */
TW_API tw_status tw_unswizzle_index(int32_t swizzle, int64_t row_words, int64_t index, int64_t* out);

/** The most lanes that meet in one bank when a warp reads rows 0 to 31 of a column. 1 means no conflict. */
TW_API tw_status tw_swizzle_bank_conflicts(int32_t swizzle, int64_t row_words, int64_t column, int64_t* out);

#ifdef __cplusplus
}
#endif
#endif

/**
 * @file
 * How a workgroup's tile is shared among its subgroups: a thread block's among its warps.
 *
 * x runs along N (columns) and y along M (rows), and x is given first.
 */
#ifndef TILEWRIGHT_WORKGROUP_H
#define TILEWRIGHT_WORKGROUP_H

#include "tilewright/base.h"
#include "tilewright/tiling.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A workgroup's tile and its subgroups' tile. Immutable, so any number of threads may share it. */
typedef struct tw_workgroup tw_workgroup;

/** Keys of tw_workgroup_get(). */
enum tw_workgroup_key {
    TW_WORKGROUP_TILE_X = 0,
    TW_WORKGROUP_TILE_Y = 1,
    TW_WORKGROUP_SUBGROUP_TILE_X = 2,
    TW_WORKGROUP_SUBGROUP_TILE_Y = 3,
    TW_WORKGROUP_SUBGROUPS_X = 4, /**< Subgroups side by side, a clipped one included. */
    TW_WORKGROUP_SUBGROUPS_Y = 5,
    TW_WORKGROUP_SUBGROUPS = 6
};

/** Makes a shape. Each size is in elements, from 1 to 2^31 - 1, and so is the number of subgroups. */
TW_API tw_status tw_workgroup_create(int64_t tile_x, int64_t tile_y, int64_t subgroup_tile_x, int64_t subgroup_tile_y,
                                     tw_workgroup** out);

/** Releases the shape. */
TW_API void tw_workgroup_destroy(tw_workgroup* workgroup);

/** Reads the number that a tw_workgroup_key names. */
TW_API tw_status tw_workgroup_get(const tw_workgroup* workgroup, int32_t key, int64_t* out);

/** Reads a tw_region_key of a subgroup's tile, clipped to the workgroup's. Subgroups are numbered row by row. */
TW_API tw_status tw_workgroup_region(const tw_workgroup* workgroup, int64_t subgroup, int32_t key, int64_t* out);

/**
 * Checks that a kernel without edge handling can launch this shape.
 *
 * @param max_subgroups  The device's limit; 0 means 32.
 * @retval TW_ERR_TILE_HIERARCHY     A subgroup's tile is larger than the workgroup's.
 * @retval TW_ERR_TILE_DIVISIBILITY  It does not divide the workgroup's.
 * @retval TW_ERR_OVERFLOW           There are more subgroups than the limit.
 */
TW_API tw_status tw_workgroup_validate(const tw_workgroup* workgroup, int64_t max_subgroups);

#ifdef __cplusplus
}
#endif
#endif

// What the planner knows of a GPU.
#pragma once

#include <cstdint>

namespace tw::gpu {

struct Card {
    int32_t units = 1;  ///< Multiprocessors.
    int32_t lanes = 32;
    int32_t unit_shared_bytes = 0;
    int32_t block_shared_bytes = 0;  ///< The most that one block may ask for.
    double clock_hertz = 1;
    double memory_bytes_per_second = 1;
    double multiply_adds_per_cycle = 1;  ///< Of one multiprocessor's tensor cores, from 16 bits into f32.
    bool has_bfloat = false;
    bool has_warpgroups = false;
    bool overlaps_launches = false;   ///< Programmatic dependent launch.
    bool flushes_subnormals = false;  ///< In its tensor cores, which leaves f16 too little range.
};

}  // namespace tw::gpu

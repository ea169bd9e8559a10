// Instantiates the kernels that are the same for every format.
#include "gpu/entries.hpp"
#include "gpu/kernels/entry.cuh"
#include "gpu/kernels/finish.cuh"
#include "gpu/kernels/fix_up.cuh"
#include "gpu/kernels/limits.cuh"
#include "gpu/kernels/route.cuh"
#include "gpu/kernels/stage.cuh"

namespace tw::gpu {

const void* staging_entry(StagingKind kind) {
    if (kind == StagingKind::kScaled) return entry(stage_x_scaled);
    return entry(kind == StagingKind::kAlignedFloats ? stage_x<true> : stage_x<false>);
}

const void* limit_entry(tw_limit limit) {
    if (limit == TW_LIMIT_READ) return entry(read_bytes);
    return entry(limit == TW_LIMIT_MULTIPLY ? repeat_atoms : repeat_floats);
}

const void* fix_up_entry() {
    return entry(fix_up);
}

const void* route_entry() {
    return entry(route_choices);
}

const void* finish_entry() {
    return entry(finish_rows);
}

}  // namespace tw::gpu

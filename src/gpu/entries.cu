// Instantiates the portable kernels.
#include "gpu/entries.hpp"
#include "gpu/kernels/codecs.cuh"
#include "gpu/kernels/exact.cuh"
#include "gpu/kernels/fix_up.cuh"
#include "gpu/kernels/limits.cuh"
#include "gpu/kernels/pack.cuh"
#include "gpu/kernels/small.cuh"
#include "gpu/kernels/stage.cuh"
#include "gpu/kernels/tiled.cuh"

namespace tw::gpu {

const void* portable_entry(int32_t format, int variant, tw_type x_type) {
    return with_codec(format, [&]<class Codec>(Codec) {
        const Family family = kKernels[variant].family;
        if (family == Family::kExact) return entry(multiply_exact<Codec>);
        if (family == Family::kSmall) {
            return with_shape<Family::kSmall>(variant, [&]<KernelShape Shape>() {
                if (x_type == TW_TYPE_F32) return entry(multiply_small<Codec, TW_TYPE_F32, Shape.tokens, Shape.warps>);
                return entry(x_type == TW_TYPE_F16 ? multiply_small<Codec, TW_TYPE_F16, Shape.tokens, Shape.warps>
                                                   : multiply_small<Codec, TW_TYPE_BF16, Shape.tokens, Shape.warps>);
            });
        }
        return with_shape<Family::kTiled>(variant, [&]<KernelShape Shape>() {
            return entry(x_type == TW_TYPE_F16
                             ? multiply_tiled<Codec, TW_TYPE_F16, Shape.tokens, Shape.warps, Shape.strips>
                             : multiply_tiled<Codec, TW_TYPE_BF16, Shape.tokens, Shape.warps, Shape.strips>);
        });
    });
}

const void* pack_entry(int32_t format) {
    return with_codec(format, []<class Codec>(Codec) { return entry(pack_units<Codec>); });
}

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

}  // namespace tw::gpu

// The portable kernels of a group of formats. Each group instantiates them in a file of its own, to build in parallel.
#pragma once

#include "gpu/entries.hpp"
#include "gpu/kernels/entry.cuh"
#include "gpu/kernels/exact.cuh"
#include "gpu/kernels/look_up.cuh"
#include "gpu/kernels/pack.cuh"
#include "gpu/kernels/small.cuh"
#include "gpu/kernels/tiled.cuh"

namespace tw::gpu {

template <Group Formats>
const void* GroupEntries<Formats>::product(int variant, tw_type x_type) {
    const Family family = kKernels[variant].family;
    if (family == Family::kExact) return entry(multiply_exact<Formats>);
    if (family == Family::kSmall) {
        return with_shape<Formats, Family::kSmall>(variant, [&]<KernelShape Shape>() {
            if (x_type == TW_TYPE_F32) return entry(multiply_small<Formats, TW_TYPE_F32, Shape.tokens, Shape.warps>);
            return entry(x_type == TW_TYPE_F16 ? multiply_small<Formats, TW_TYPE_F16, Shape.tokens, Shape.warps>
                                               : multiply_small<Formats, TW_TYPE_BF16, Shape.tokens, Shape.warps>);
        });
    }
    return with_shape<Formats, Family::kTiled>(variant, [&]<KernelShape Shape>() {
        return entry(x_type == TW_TYPE_F16
                         ? multiply_tiled<Formats, TW_TYPE_F16, Shape.tokens, Shape.warps, Shape.strips>
                         : multiply_tiled<Formats, TW_TYPE_BF16, Shape.tokens, Shape.warps, Shape.strips>);
    });
}

template <Group Formats>
const void* GroupEntries<Formats>::pack() {
    return entry(pack_strips<Formats>);
}

template <Group Formats>
const void* GroupEntries<Formats>::measure() {
    return entry(measure_strips<Formats>);
}

template <Group Formats>
const void* GroupEntries<Formats>::look_up() {
    return entry(look_up_rows<Formats>);
}

}  // namespace tw::gpu

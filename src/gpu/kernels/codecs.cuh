// The formats that a GPU runs. A new one adds a codec with the members of Q4KCodec, and a line here.
#pragma once

#include "gpu/kernels/q4_k_codec.cuh"
#include "tilewright/format.h"

namespace tw::gpu {

/// visit(codec), or null if the format has no codec.
template <class Visit>
const void* with_codec(int32_t format, const Visit& visit) {
    if (format == TW_FORMAT_Q4_K) return visit(Q4KCodec{});
    return nullptr;
}

/// visit.operator()<shape>() for entry `variant` of kKernels, or null if that is not of the family.
template <Family Wanted, size_t Index = 0, class Visit>
const void* with_shape(int variant, const Visit& visit) {
    if constexpr (Index == kKernels.size()) {
        return nullptr;
    } else {
        if constexpr (kKernels[Index].family == Wanted) {
            if (variant == Index) return visit.template operator()<kKernels[Index]>();
        }
        return with_shape<Wanted, Index + 1>(variant, visit);
    }
}

template <class... Arguments>
const void* entry(void (*kernel)(Arguments...)) {
    return reinterpret_cast<const void*>(kernel);
}

}  // namespace tw::gpu

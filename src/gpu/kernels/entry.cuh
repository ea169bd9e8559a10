// For the files that instantiate kernels and give out their addresses.
#pragma once

#include "gpu/catalogue.hpp"

namespace tw::gpu {

/// visit.operator()<shape>() for entry `variant` of kKernels, or null if that is not of the family or the group.
template <Group Formats, Family Wanted, size_t Index = 0, class Visit>
const void* with_shape(int variant, const Visit& visit) {
    if constexpr (Index == kKernels.size()) {
        return nullptr;
    } else {
        if constexpr (kKernels[Index].family == Wanted && kKernels[Index].serves(Formats)) {
            if (variant == Index) return visit.template operator()<kKernels[Index]>();
        }
        return with_shape<Formats, Wanted, Index + 1>(variant, visit);
    }
}

template <class... Arguments>
const void* entry(void (*kernel)(Arguments...)) {
    return reinterpret_cast<const void*>(kernel);
}

}  // namespace tw::gpu

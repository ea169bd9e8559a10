// Descriptors for tests.
#pragma once

#include <vector>

#include "support/check.hpp"
#include "support/handle.hpp"
#include "support/query.hpp"
#include "tilewright/tensor_core.h"

namespace tw::test {

using Core = Handle<tw_tensor_core, tw_tensor_core_destroy>;

inline Core core_at(const char* architecture, int64_t index, uint32_t flags = TW_TENSOR_CORE_ALLOW_TF32) {
    Core core;
    assert_ok(tw_tensor_core_at(architecture, flags, index, core.out()));
    return core;
}

inline Core wgmma_core(int64_t n, int32_t input = TW_ELEMENT_F16, int32_t output = TW_ELEMENT_F32) {
    Core core;
    assert_ok(tw_tensor_core_create_wgmma(n, input, output, core.out()));
    return core;
}

/// Every entry of every list.
inline std::vector<Core> listed_cores() {
    std::vector<Core> cores;
    for (int32_t i = 0; i < tw_architecture_count(); ++i) {
        const char* architecture = query<const char*>(tw_architecture_name, i);
        const int64_t count = query(tw_tensor_core_count, architecture, TW_TENSOR_CORE_ALLOW_TF32);
        for (int64_t index = 0; index < count; ++index) cores.push_back(core_at(architecture, index));
    }
    assert_false(cores.empty());
    return cores;
}

}  // namespace tw::test

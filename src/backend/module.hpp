// What a GPU module exports. It speaks C++ with the library, so the two must be of the same version.
#pragma once

#include <cstdint>
#include <memory>

#include "backend/backend.hpp"
#include "tilewright/base.h"

namespace tw {

struct Module {
    /// First, and of a fixed form, so that any version of the library can read it.
    int32_t major = TW_VERSION_MAJOR;
    int32_t minor = TW_VERSION_MINOR;
    int32_t patch = TW_VERSION_PATCH;

    /// Throws TW_ERR_DEVICE, saying whether the driver or the device is missing.
    std::shared_ptr<const Device> (*open_device)(int index) = nullptr;
};

/// The name of the module's one exported symbol, a `const Module`.
inline constexpr const char* kModuleSymbol = "tw_module";

}  // namespace tw

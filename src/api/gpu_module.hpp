// Loads a GPU's back end on demand, so that one install serves machines with and without such a card.
#pragma once

#include <memory>
#include <string_view>

#include "backend/backend.hpp"

namespace tw::api {

/// Opens card `index` of `vendor` ("cuda" or "hip") through libtilewright-VENDOR.so, which is looked for beside this
/// library and then by the loader's own search. Throws TW_ERR_DEVICE, saying whether the module, the driver or the
/// device is missing.
std::shared_ptr<const Device> open_gpu(std::string_view vendor, int index);

}  // namespace tw::api

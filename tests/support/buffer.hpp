// A tw_buffer, and the checks that buffers must pass on every device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/check.hpp"
#include "support/handle.hpp"
#include "tilewright/buffer.h"

namespace tw::test {

class Buffer : public Handle<tw_buffer, tw_buffer_destroy> {
public:
    Buffer(const tw_context* context, std::span<const uint8_t> contents);

    [[nodiscard]] uint8_t* address() const;
    [[nodiscard]] size_t size() const;
    [[nodiscard]] std::vector<uint8_t> read() const;
};

void check_buffers(const tw_context* context);

}  // namespace tw::test

// Memory on a context's device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "cli/support/api.hpp"

namespace tw::cli {

class Buffer {
public:
    Buffer(const tw_context* context, int64_t bytes)
        : handle_(call(tw_buffer_create, context, bytes)),
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          data_(reinterpret_cast<void*>(call(tw_buffer_get, handle_, TW_BUFFER_ADDRESS))),
          size_(static_cast<size_t>(bytes)) {}

    /// A copy of host bytes.
    Buffer(const tw_context* context, std::span<const std::byte> bytes) : Buffer(context, std::ssize(bytes)) {
        check(tw_buffer_write(handle_, 0, bytes.data(), bytes.size()));
    }

    /// Copies out its first bytes, once the work on the default stream is done.
    void read(std::span<std::byte> bytes) const { check(tw_buffer_read(handle_, 0, bytes.data(), bytes.size())); }

    [[nodiscard]] void* data() const { return data_; }
    [[nodiscard]] size_t size() const { return size_; }

private:
    Handle<tw_buffer, tw_buffer_destroy> handle_;
    void* data_;
    size_t size_;
};

}  // namespace tw::cli

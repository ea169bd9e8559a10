// Memory on a device, which is what stands behind a tw_buffer.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/error.hpp"

namespace tw {

/// It starts as zeros, and its Device outlives it.
class Memory {
public:
    static constexpr size_t kAlignment = 64;

    virtual ~Memory() = default;

    /// Null if it is empty.
    [[nodiscard]] virtual std::byte* address() const = 0;

    /// Between a part of this memory and the host's, either way. It follows the default stream's work, and waits.
    virtual void copy(void* to, const void* from, size_t bytes) const = 0;
};

class HostMemory final : public Memory {
public:
    /// calloc leaves a large buffer's pages untouched until they are used.
    explicit HostMemory(size_t bytes) : block_(bytes == 0 ? nullptr : std::calloc(bytes + kAlignment, 1), std::free) {
        if (bytes > 0 && !block_) fail(TW_ERR_OUT_OF_MEMORY, "there is no host memory for ", bytes, " bytes");
    }

    [[nodiscard]] std::byte* address() const override {
        return static_cast<std::byte*>(block_.get()) + -reinterpret_cast<uintptr_t>(block_.get()) % kAlignment;
    }

    void copy(void* to, const void* from, size_t bytes) const override { std::memmove(to, from, bytes); }

private:
    std::unique_ptr<void, void (*)(void*)> block_;
};

}  // namespace tw

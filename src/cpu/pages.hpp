// Memory for packed weights, straight from the operating system.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/error.hpp"

namespace tw::cpu {

/// Nothing is touched here, so each page lands near the thread that first writes it. Huge pages add a tenth to the
/// speed of a streaming read; only those that the buffer fills are asked for, so it takes no more than its size.
class Pages {
public:
    Pages() = default;

    explicit Pages(size_t bytes) : size_(bytes) {
        size_t mapped = bytes >= kHugePage ? bytes + kHugePage : bytes;
        void* start = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED) fail(TW_ERR_OUT_OF_MEMORY, "out of host memory for ", bytes, " bytes of weights");
        mapping_ = {start, Unmap{mapped}};
        if (bytes >= kHugePage) {
            std::align(kHugePage, bytes, start, mapped);
            madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
        }
        data_ = static_cast<std::byte*>(start);
    }

    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] size_t size() const { return size_; }

private:
    static constexpr size_t kHugePage = size_t{2} << 20;

    struct Unmap {
        size_t bytes;
        void operator()(void* start) const { munmap(start, bytes); }
    };

    std::unique_ptr<void, Unmap> mapping_{nullptr, Unmap{0}};
    std::byte* data_ = nullptr;
    size_t size_ = 0;
};

}  // namespace tw::cpu

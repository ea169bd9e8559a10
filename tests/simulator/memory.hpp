// The simulated card's memory: heap blocks of exactly the size asked for, so that AddressSanitizer guards both ends.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace tw::simulator {

using Memory = std::unique_ptr<std::byte, void (*)(void*)>;

/// Full of NaNs, in every type. Null if there is not so much.
inline Memory poisoned_memory(size_t bytes) {
    constexpr size_t kAlignment = 256;
    constexpr int kNanByte = 0xFF;
    void* address = nullptr;
    if (posix_memalign(&address, kAlignment, bytes) == 0) std::memset(address, kNanByte, bytes);
    return {static_cast<std::byte*>(address), std::free};
}

}  // namespace tw::simulator

// Stands between a test program and the system, and refuses requests for memory, mappings and threads.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tw::test {

/// Anything larger is always refused, so that a huge argument that is also a valid one costs nothing.
inline constexpr size_t kLargestRequest = size_t{16} << 20;

/// While it lives, the calling thread's requests are counted from 0.
class Scarcity {
public:
    /// Refuses the request numbered `first`, and if the shortage `lasts`, all that follow.
    Scarcity(int64_t first, bool lasts);
    Scarcity(const Scarcity&) = delete;
    Scarcity& operator=(const Scarcity&) = delete;
    ~Scarcity();

    [[nodiscard]] bool has_refused() const { return requests_ > first_; }

    /// Counts a request.
    static bool refuses();

private:
    int64_t first_;
    bool lasts_;
    int64_t requests_ = 0;
};

/// Bytes that the program has mapped and not unmapped.
int64_t held_mapping_bytes();

}  // namespace tw::test

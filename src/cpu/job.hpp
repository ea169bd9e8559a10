// A loop whose items any number of threads may help with, arriving at any time.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "cpu/float_mode.hpp"

namespace tw::cpu {

/// Each thread starts on a contiguous share of its own, so that it streams through memory and meets the pages that it
/// packed. Then it takes what is left of the others' shares, so that a slow, late or absent thread delays nobody.
class Job {
public:
    /// `body(item)` must not throw, and must outlive the job.
    template <class Body>
    Job(int32_t threads, int32_t items, const Body& body)
        : threads_(threads),
          share_count_(lesser(threads, kMostShares)),
          items_(items),
          body_(&body),
          call_([](const void* erased, int32_t item) { (*static_cast<const Body*>(erased))(item); }) {
        for (int32_t i = 0; i < share_count_; ++i) shares_[i].next = start_of(i);
    }

    [[nodiscard]] int32_t threads() const { return threads_; }

    /// Returns when no item is left to start. Others may still be finishing theirs.
    void work(int32_t thread) {
        const DefaultFloatMode mode;
        for (int32_t turn = 0; turn < share_count_; ++turn) {
            const int32_t share = (thread + turn) % share_count_;
            const int64_t end = start_of(share + 1);
            const std::atomic_ref next(shares_[share].next);
            while (next.load(std::memory_order_relaxed) < end) {
                const int64_t item = next.fetch_add(1, std::memory_order_relaxed);
                if (item < end) call_(body_, static_cast<int32_t>(item));
            }
        }
    }

private:
    static constexpr int32_t kMostShares = 256;

    /// A cache line each, and uninitialised until used, because a job lives on its caller's stack.
    struct alignas(64) Share {
        int64_t next;
    };

    [[nodiscard]] int64_t start_of(int32_t share) const { return int64_t{items_} * share / share_count_; }

    int32_t threads_;
    int32_t share_count_;
    int32_t items_;
    const void* body_;
    void (*call_)(const void*, int32_t);
    Share shares_[kMostShares];
};

}  // namespace tw::cpu

// A loop whose items any number of threads may help with, arriving at any time.
#pragma once

#include <atomic>
#include <cstdint>

#include "cpu/float_mode.hpp"
#include "schedule/range.hpp"

namespace tw::cpu {

inline constexpr int32_t kMostThreads = 256;

/// Each thread starts on a contiguous share of its own, so that it streams through memory and meets the pages that it
/// packed. Then it takes the far half of what another has left, so that a slow, late or absent thread delays nobody.
class Job {
public:
    /// `body(item)` must not throw, and must outlive the job.
    template <class Body>
    Job(int32_t threads, int32_t items, const Body& body)
        : threads_(threads),
          body_(&body),
          call_([](const void* erased, int32_t item) { (*static_cast<const Body*>(erased))(item); }) {
        const auto start = [&](int64_t thread) { return static_cast<int32_t>(items * thread / threads); };
        for (int32_t thread = 0; thread < threads; ++thread)
            shares_[thread].bits = pack({start(thread), start(thread + 1)});
    }

    [[nodiscard]] int32_t threads() const { return threads_; }

    /// Returns when no item is left to start. Others may still be finishing theirs.
    void work(int32_t thread) {
        const DefaultFloatMode mode;
        const auto first_item = [](IndexRange left) { return left.first + 1; };
        do {
            for (IndexRange own; !(own = cut(thread, first_item, true)).empty();) call_(body_, own.first);
        } while (steal(thread));
    }

private:
    /// An IndexRange on a cache line of its own. Uninitialised until used, because a job lives on its caller's stack.
    struct alignas(64) Share {
        uint64_t bits;
    };

    static uint64_t pack(IndexRange range) { return __builtin_bit_cast(uint64_t, range); }

    /// Splits a share at `point(share)`, keeps the far or the near part in it, and returns the other.
    template <class Point>
    IndexRange cut(int32_t owner, const Point& point, bool keep_far) {
        const std::atomic_ref bits(shares_[owner].bits);
        for (uint64_t seen = bits.load(std::memory_order_relaxed);;) {
            const auto left = __builtin_bit_cast(IndexRange, seen);
            if (left.empty()) return {};
            const IndexRange near{left.first, point(left)};
            const IndexRange far{near.end, left.end};
            if (bits.compare_exchange_weak(seen, pack(keep_far ? far : near), std::memory_order_relaxed)) {
                return keep_far ? near : far;
            }
        }
    }

    bool steal(int32_t thread) {
        const auto middle = [](IndexRange left) { return left.first + left.size() / 2; };
        for (int32_t turn = 1; turn < threads_; ++turn) {
            const IndexRange taken = cut((thread + turn) % threads_, middle, false);
            if (taken.empty()) continue;
            std::atomic_ref(shares_[thread].bits).store(pack(taken), std::memory_order_relaxed);
            return true;
        }
        return false;
    }

    int32_t threads_;
    const void* body_;
    void (*call_)(const void*, int32_t);
    Share shares_[kMostThreads];
};

}  // namespace tw::cpu

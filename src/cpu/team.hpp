// The OpenMP threads of one context.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "base/arithmetic.hpp"
#include "cpu/job.hpp"

namespace tw::cpu {

class Relay;

/// While one thread makes all the calls, it opens the parallel regions itself, and so shares its OpenMP team with any
/// other OpenMP code that it runs. But libgomp keeps a team for every thread that ever opened a region, that team hangs
/// in a forked child, and a region waits for threads that have lost their cores. So after a second caller or a fork,
/// and for a while after such a stall, a thread of the context's own opens the regions instead.
class Team {
public:
    Team() = default;
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    /// Calls body(0) ... body(items - 1) on up to `threads` threads, the caller's among them, and waits.
    template <class Body>
    void for_each(int32_t threads, int32_t items, const Body& body) {
        if (threads > 1 && items > 1) {
            Job job(lesser(threads, items), items, body);
            return run(job);
        }
        const DefaultFloatMode mode;
        for (int32_t item = 0; item < items; ++item) body(item);
    }

private:
    void run(Job& job);
    void run_in_own_region(Job& job);
    bool has_one_caller();
    Relay* relay() noexcept;

    std::atomic<std::thread::id> first_caller_{};
    std::atomic<bool> has_many_callers_{false};
    int32_t jobs_to_relay_ = 0;  ///< Only the first caller touches it.
    std::atomic<Relay*> relay_{nullptr};
};

}  // namespace tw::cpu

// The threads of one context.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "base/arithmetic.hpp"
#include "cpu/job.hpp"

namespace tw::cpu {

class Helpers;

/// While one thread makes all the calls, it opens parallel regions, and so shares its OpenMP team with any other OpenMP
/// code that it runs. But libgomp keeps a team for every thread that ever opened a region, that team hangs in a forked
/// child, a region waits for threads that have lost their cores, and one that cannot start them ends the process. So
/// after a second caller or a fork, and for a while after a stall or a shortage, the context's Helpers work instead.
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
        for (int32_t item = 0; item < items; ++item) body(item);
    }

private:
    struct Crew;

    void run(Job& job);
    bool has_one_caller();
    Helpers* helpers() noexcept;

    std::atomic<std::thread::id> first_caller_{};
    std::atomic<bool> has_many_callers_{false};
    int32_t jobs_for_helpers_ = 0;  ///< Only the first caller touches it.
    std::atomic<Crew*> crew_{nullptr};
};

}  // namespace tw::cpu

// Threads of a context's own, for the jobs that OpenMP cannot be trusted with.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <thread>

#include "cpu/job.hpp"

namespace tw::cpu {

/// How long a stall, or a thread that the system refused, is held against trying the same again.
inline constexpr int32_t kJobsAfterASetback = 1024;

/// Helps with the jobs of any number of callers. A caller works on its own job meanwhile, and then waits only for the
/// helpers that really took part. So a helper that is late, or that the system refused to start, delays nobody.
class Helpers {
public:
    Helpers() = default;
    Helpers(const Helpers&) = delete;
    Helpers& operator=(const Helpers&) = delete;
    ~Helpers();

    void run(Job& job) noexcept;

private:
    /// Where a caller offers its job.
    struct alignas(64) Desk {
        std::atomic<Job*> job{nullptr};
        std::atomic<int32_t> threads{0};  ///< The job's, which may be read even after the job has gone.
        std::atomic<int32_t> visitors{0};
    };

    /// One for each bit of `taken_desks_`. Callers beyond that many fill the cores by themselves.
    static constexpr int kDesks = 64;

    void hire(int32_t wanted) noexcept;
    int take_desk();
    void serve(int32_t thread);
    void wait_for_news(int32_t seen) const;
    void announce();

    std::array<Desk, kDesks> desks_;
    alignas(64) std::atomic<uint64_t> taken_desks_{0};
    std::atomic<int32_t> news_{0};  ///< Changes with each job, and on stopping.
    std::atomic<bool> stopping_{false};

    alignas(64) std::atomic<int32_t> hired_{0};
    std::mutex hiring_;
    int32_t jobs_before_retry_ = 0;
    std::array<std::thread, kMostThreads - 1> threads_;
};

}  // namespace tw::cpu

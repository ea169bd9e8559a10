#include "cpu/team.hpp"

#include <omp.h>
#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace tw::cpu {
namespace {

/// How many forks lie between the process that loaded the library and this one.
std::atomic<int> fork_depth{0};
[[maybe_unused]] const int fork_hook = pthread_atfork(nullptr, nullptr, [] { ++fork_depth; });

/// libgomp ends the threads that a smaller region does not need, and starts them again for the next larger one. So a
/// thread's team only shrinks after a long run of small jobs.
int32_t steady_team_size(int32_t wanted) {
    constexpr int32_t kPatience = 64;
    thread_local int32_t size = 0;
    thread_local int32_t smaller_jobs = 0;
    if (wanted >= size || ++smaller_jobs == kPatience) {
        size = wanted;
        smaller_jobs = 0;
    }
    return size;
}

using Clock = std::chrono::steady_clock;

/// Calls work(0) ... work(threads - 1) in parallel. OpenMP may grant fewer, which only leaves the others more to do.
template <class Work>
void in_region(int32_t threads, const Work& work) {
#pragma omp parallel num_threads(steady_team_size(threads))
    if (const int32_t thread = omp_get_thread_num(); thread < threads) work(thread);
}

}  // namespace

/// A thread that lends one OpenMP team to the jobs of many callers, oldest first. A caller works on its own job
/// meanwhile, and then waits only for the threads that really took part, never for one that has yet to arrive.
class Relay {
public:
    Relay() : thread_([this] { serve(); }) {}
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;

    ~Relay() {
        {
            const std::lock_guard lock(mutex_);
            stopping_ = true;
        }
        arrived_.notify_one();
        thread_.join();
    }

    /// In a forked child the thread is gone and the mutex may be held for ever, so the relay can only be abandoned.
    [[nodiscard]] bool is_alive() const { return born_at_ == fork_depth.load(); }

    void run(Job& job) {
        Request request{&job};
        {
            const std::lock_guard lock(mutex_);
            *link_to(nullptr) = &request;
            ++waiting_;
        }
        arrived_.notify_one();
        job.work(0);

        std::unique_lock lock(mutex_);
        if (request.region == 0) return unlink(request);
        Job* own = &job;
        open_job_.compare_exchange_strong(own, nullptr);
        lock.unlock();
        while (helpers_ != 0 && finished_region_ < request.region) std::this_thread::yield();
    }

private:
    /// Longer than the gaps between an engine's products, and short enough not to be noticed when it goes idle.
    static constexpr std::chrono::microseconds kSpin{200};

    struct Request {
        Job* job;
        Request* next = nullptr;
        uint64_t region = 0;  ///< Its number, once the relay has taken the job.
    };

    Request** link_to(const Request* request) {
        Request** link = &queue_;
        while (*link != request) link = &(*link)->next;
        return link;
    }

    void unlink(const Request& request) {
        *link_to(&request) = request.next;
        --waiting_;
    }

    /// Opens the oldest job, and returns how many helpers it wants: 0 once the relay is stopping.
    int32_t open_next(uint64_t region) {
        // Waking a sleeper costs more than a small product. Yielding gives way to any thread that has work.
        for (const auto end = Clock::now() + kSpin; waiting_ == 0 && Clock::now() < end;) std::this_thread::yield();
        std::unique_lock lock(mutex_);
        arrived_.wait(lock, [&] { return stopping_ || queue_ != nullptr; });
        if (queue_ == nullptr) return 0;
        Request& request = *queue_;
        unlink(request);
        request.region = region;
        open_job_ = request.job;
        return request.job->threads() - 1;
    }

    void serve() {
        for (uint64_t region = 1;; ++region) {
            const int32_t wanted = open_next(region);
            if (wanted == 0) return;
            in_region(wanted, [&](int32_t helper) {
                // Counted before it looks, so that a caller who has closed its job and sees no helper may leave.
                ++helpers_;
                if (Job* job = open_job_) job->work(1 + helper);
                --helpers_;
            });
            finished_region_ = region;
        }
    }

    const int born_at_ = fork_depth.load();
    std::mutex mutex_;
    std::condition_variable arrived_;
    Request* queue_ = nullptr;
    std::atomic<int32_t> waiting_{0};
    std::atomic<Job*> open_job_{nullptr};
    std::atomic<int32_t> helpers_{0};
    std::atomic<uint64_t> finished_region_{0};
    bool stopping_ = false;
    std::thread thread_;
};

Team::~Team() {
    Relay* relay = relay_.load();
    if (relay != nullptr && relay->is_alive()) delete relay;
}

bool Team::has_one_caller() {
    std::thread::id first;
    if (!first_caller_.compare_exchange_strong(first, std::this_thread::get_id()) &&
        first != std::this_thread::get_id()) {
        has_many_callers_ = true;
    }
    return !has_many_callers_;
}

/// Null if no thread can be started.
Relay* Team::relay() noexcept {
    Relay* current = relay_.load();
    if (current != nullptr && current->is_alive()) return current;
    try {
        auto fresh = std::make_unique<Relay>();
        return relay_.compare_exchange_strong(current, fresh.get()) ? fresh.release() : current;
    } catch (const std::exception&) {
        return nullptr;
    }
}

void Team::run_in_own_region(Job& job) {
    // A region waits for each of its threads to get a core, twice. On a busy machine that takes whole time slices.
    constexpr std::chrono::milliseconds kStall{2};
    constexpr int32_t kJobsAfterAStall = 1024;
    const Clock::time_point start = Clock::now();
    Clock::duration worked{};
    in_region(job.threads(), [&](int32_t thread) {
        if (thread != 0) return job.work(thread);
        const Clock::time_point arrived = Clock::now();
        job.work(0);
        worked = Clock::now() - arrived;
    });
    if (Clock::now() - start > 2 * worked + kStall) jobs_to_relay_ = kJobsAfterAStall;
}

void Team::run(Job& job) {
    // Inside the caller's own parallel region the other cores are taken.
    if (omp_in_parallel() != 0) return job.work(0);
    if (fork_depth.load() == 0 && has_one_caller()) {
        if (jobs_to_relay_ == 0) return run_in_own_region(job);
        --jobs_to_relay_;
    }
    if (Relay* helpers = relay()) return helpers->run(job);
    job.work(0);
}

}  // namespace tw::cpu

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

/// Supplies the job's threads from `first` on. OpenMP may grant fewer, which only leaves the others more to do.
void work_in_region(Job& job, int32_t first) {
#pragma omp parallel num_threads(steady_team_size(job.threads() - first))
    {
        const int32_t thread = first + omp_get_thread_num();
        if (thread < job.threads()) job.work(thread);
    }
}

/// Waits without sleeping, since a wake-up costs more than a small product. Gives way to any thread that has work.
template <class Condition>
bool spin_until(const Condition& condition, std::chrono::microseconds limit) {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::yield();
    }
    return true;
}

}  // namespace

/// A thread that lends one OpenMP team to the jobs of many callers, oldest first. A caller works on its own job
/// meanwhile, so it never waits for the team to arrive.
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
        if (!request.is_taken) return unlink(request);
        lock.unlock();
        const auto is_done = [&] { return request.is_done.load(std::memory_order_acquire); };
        if (spin_until(is_done, kSpin)) return;
        lock.lock();
        finished_.wait(lock, is_done);
    }

private:
    /// Longer than the gaps between an engine's products, and short enough not to be noticed when it goes idle.
    static constexpr std::chrono::microseconds kSpin{200};

    struct Request {
        Job* job;
        Request* next = nullptr;
        bool is_taken = false;
        std::atomic<bool> is_done{false};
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

    /// Null once the relay is stopping.
    Request* take() {
        spin_until([&] { return waiting_.load(std::memory_order_relaxed) > 0; }, kSpin);
        std::unique_lock lock(mutex_);
        arrived_.wait(lock, [&] { return stopping_ || queue_ != nullptr; });
        Request* request = queue_;
        if (request != nullptr) {
            request->is_taken = true;
            unlink(*request);
        }
        return request;
    }

    void serve() {
        while (Request* request = take()) {
            work_in_region(*request->job, 1);
            {
                const std::lock_guard lock(mutex_);
                request->is_done.store(true, std::memory_order_release);
            }
            finished_.notify_all();
        }
    }

    const int born_at_ = fork_depth.load();
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::condition_variable finished_;
    Request* queue_ = nullptr;
    std::atomic<int32_t> waiting_{0};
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

void Team::run(Job& job) {
    // Inside the caller's own parallel region the other cores are taken.
    if (omp_in_parallel() != 0) return job.work(0);
    if (fork_depth.load() == 0 && has_one_caller()) return work_in_region(job, 0);
    if (Relay* helpers = relay()) return helpers->run(job);
    job.work(0);
}

}  // namespace tw::cpu

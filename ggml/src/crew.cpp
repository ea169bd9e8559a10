#include "crew.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "work.hpp"

namespace tw::ggml {
namespace {

constexpr size_t kCacheLine = 64;

/// How many tasks have been taken from one thread's share. Phases use the two counts in turn, so that one can be
/// cleared while the other is in use.
struct alignas(kCacheLine) Share {
    std::array<std::atomic<int64_t>, 2> taken{};
};

/// It lives in ggml's work buffer, with a Share for each thread after it. Thread 0 makes it, and the last to finish
/// destroys it. ggml's own barrier after each operation keeps the next one from reusing the place too soon.
class alignas(kCacheLine) Crew {
public:
    /// The first phases of a single token are too short to share, and run here without a barrier.
    Crew(const ggml_tensor& op, int threads) : op_(op), threads_(threads), working_(threads) {
        attempt([&] {
            work_ = make_work(op, threads);
            for (phases_ = work_->phases(); first_phase_ < phases_; ++first_phase_) {
                const int64_t tasks = work_->tasks(first_phase_);
                if (tasks > 1) break;
                if (tasks == 1) work_->run(first_phase_, 0, 1);
            }
        });
    }

    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;

    ~Crew() {
        if (has_failed_) std::fill_n(static_cast<float*>(op_.data), ggml_nelements(&op_), NAN);
    }

    /// A failure skips the tasks but no barrier, or the other threads would wait for ever.
    void work(const ggml_compute_params& thread, Share* shares) {
        for (int64_t phase = first_phase_; phase < phases_; ++phase) {
            if (phase > first_phase_) host().barrier(thread.threadpool);
            shares[thread.ith].taken[(phase + 1) % 2].store(0, std::memory_order_relaxed);
            attempt([&] { run_phase(phase, thread.ith, shares); });
        }
    }

    [[nodiscard]] bool is_last_to_leave() { return --working_ == 0; }

private:
    template <class Body>
    void attempt(const Body& body) {
        if (has_failed_) return;
        try {
            body();
        } catch (const std::exception& error) {
            if (has_failed_.exchange(true)) return;
            GGML_LOG_ERROR("tilewright: %s of %s failed, and gives NaN: %s\n", ggml_op_name(op_.op), op_.src[0]->name,
                           error.what());
        }
    }

    /// A thread streams through a contiguous share of its own, and then helps with the others'. Each bite is a part of
    /// what is left, so there are few of them and yet the threads end together.
    void run_phase(int64_t phase, int thread, Share* shares) const {
        constexpr int64_t kBitesOfTheRest = 4;
        const int64_t tasks = work_->tasks(phase);
        for (int turn = 0; turn < threads_; ++turn) {
            const int owner = (thread + turn) % threads_;
            const int64_t first = tasks * owner / threads_;
            const int64_t size = tasks * (owner + 1) / threads_ - first;
            std::atomic<int64_t>& taken = shares[owner].taken[phase % 2];
            for (int64_t seen = 0; (seen = taken.load(std::memory_order_relaxed)) < size;) {
                const int64_t bite = std::max<int64_t>(1, (size - seen) / kBitesOfTheRest);
                if (taken.compare_exchange_weak(seen, seen + bite, std::memory_order_relaxed)) {
                    work_->run(phase, first + seen, bite);
                }
            }
        }
    }

    const ggml_tensor& op_;
    const int threads_;
    std::unique_ptr<Work> work_;
    int64_t first_phase_ = 0;
    int64_t phases_ = 0;
    std::atomic<bool> has_failed_ = false;
    std::atomic<int> working_;
};

}  // namespace

size_t crew_bytes(int threads) {
    return kCacheLine + sizeof(Crew) + threads * sizeof(Share);
}

void run_together(const ggml_compute_params& thread, const ggml_tensor& op) noexcept {
    void* place = thread.wdata;
    size_t room = thread.wsize;
    auto* crew = static_cast<Crew*>(std::align(kCacheLine, sizeof(Crew), place, room));
    auto* shares = reinterpret_cast<Share*>(crew + 1);
    std::construct_at(shares + thread.ith);
    if (thread.ith == 0) std::construct_at(crew, op, thread.nth);
    host().barrier(thread.threadpool);
    crew->work(thread, shares);
    if (crew->is_last_to_leave()) std::destroy_at(crew);
}

}  // namespace tw::ggml

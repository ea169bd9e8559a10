#include "cpu/helpers.hpp"

#include <bit>
#include <chrono>

#include "cpu/openmp.hpp"

namespace tw::cpu {

Helpers::~Helpers() {
    stopping_ = true;
    announce();
    for (int32_t helper = 0; helper < hired_; ++helper) threads_[helper].join();
}

void Helpers::run(Job& job) noexcept {
    if (hired_ < job.threads() - 1) hire(job.threads() - 1);
    const int index = take_desk();
    if (index == kDesks) return job.work(0);

    Desk& desk = desks_[index];
    desk.threads = job.threads();
    desk.job = &job;
    announce();
    job.work(0);
    desk.job = nullptr;
    while (desk.visitors != 0) std::this_thread::yield();
    taken_desks_ &= ~(uint64_t{1} << index);
}

void Helpers::hire(int32_t wanted) noexcept {
    const std::unique_lock lock(hiring_, std::try_to_lock);
    if (!lock) return;
    if (jobs_before_retry_ > 0) --jobs_before_retry_;
    if (jobs_before_retry_ > 0) return;
    try {
        for (; hired_ < wanted; ++hired_) threads_[hired_] = std::thread(&Helpers::serve, this, 1 + hired_);
    } catch (const std::exception&) {
        jobs_before_retry_ = kJobsAfterASetback;
    }
}

/// kDesks if none is free.
int Helpers::take_desk() {
    for (uint64_t taken = taken_desks_;;) {
        const int index = std::countr_one(taken);
        if (index == kDesks || taken_desks_.compare_exchange_weak(taken, taken | uint64_t{1} << index)) return index;
    }
}

void Helpers::serve(int32_t thread) {
    leave_openmp_place();
    for (int32_t seen = news_; !stopping_; seen = news_) {
        for (uint64_t taken = taken_desks_; taken != 0; taken &= taken - 1) {
            Desk& desk = desks_[std::countr_zero(taken)];
            if (desk.job == nullptr || thread >= desk.threads) continue;
            // Counted before it looks, so that a caller who has withdrawn its job and sees no visitor may leave.
            ++desk.visitors;
            if (Job* job = desk.job; job != nullptr && thread < job->threads()) job->work(thread);
            --desk.visitors;
        }
        wait_for_news(seen);
    }
}

/// Waking a sleeper costs more than a small product. Yielding gives way to any thread that has work.
void Helpers::wait_for_news(int32_t seen) const {
    // Longer than the gaps between an engine's products, and short enough not to be noticed when it goes idle.
    constexpr std::chrono::microseconds kSpin{200};
    using Clock = std::chrono::steady_clock;
    for (const auto end = Clock::now() + kSpin; news_ == seen && Clock::now() < end;) std::this_thread::yield();
    news_.wait(seen);
}

void Helpers::announce() {
    ++news_;
    news_.notify_all();
}

}  // namespace tw::cpu

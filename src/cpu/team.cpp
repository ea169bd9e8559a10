#include "cpu/team.hpp"

#include <pthread.h>

#include <cstdio>
#include <new>

#include "cpu/helpers.hpp"
#include "cpu/openmp.hpp"

namespace tw::cpu {
namespace {

/// Whether this process is a fork that ran no new program, and so may have its parent's memory of an OpenMP team.
bool is_a_fork() noexcept {
    constexpr unsigned kForkedWithoutExec = 0x40;
    unsigned flags = 0;
    std::FILE* status = std::fopen("/proc/self/stat", "re");
    if (status == nullptr) return false;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote it as that type.
    const bool is_read = std::fscanf(status, "%*d (%*[^)]) %*c %*d %*d %*d %*d %*d %u", &flags) == 1;
    std::fclose(status);
    return is_read && (flags & kForkedWithoutExec) != 0;
}

/// 0 in the process that started the program, and higher in a child than in its parent.
std::atomic<int> fork_depth{is_a_fork() ? 1 : 0};
[[maybe_unused]] const int fork_hook = pthread_atfork(nullptr, nullptr, [] { ++fork_depth; });

}  // namespace

/// In a forked child the threads are gone and their mutex may be held for ever, so a crew can only be abandoned.
struct Team::Crew {
    [[nodiscard]] bool is_alive() const { return born_at == fork_depth.load(); }

    const int born_at = fork_depth.load();
    Helpers helpers;
};

Team::~Team() {
    Crew* crew = crew_.load();
    if (crew != nullptr && crew->is_alive()) delete crew;
}

bool Team::has_one_caller() {
    std::thread::id first;
    if (!first_caller_.compare_exchange_strong(first, std::this_thread::get_id()) &&
        first != std::this_thread::get_id()) {
        has_many_callers_ = true;
    }
    return !has_many_callers_;
}

/// Null if there is no memory for them.
Helpers* Team::helpers() noexcept {
    Crew* current = crew_.load();
    if (current != nullptr && current->is_alive()) return &current->helpers;
    Crew* fresh = new (std::nothrow) Crew;
    if (fresh == nullptr) return nullptr;
    if (crew_.compare_exchange_strong(current, fresh)) return &fresh->helpers;
    delete fresh;
    return &current->helpers;
}

void Team::run(Job& job) {
    if (is_in_region()) return job.work(0);
    if (fork_depth.load() == 0 && has_one_caller()) {
        if (jobs_for_helpers_ > 0) {
            --jobs_for_helpers_;
        } else {
            const Region region = run_in_region(job);
            if (region != Region::kSmooth) jobs_for_helpers_ = kJobsAfterASetback;
            if (region != Region::kRefused) return;
        }
    }
    if (Helpers* own = helpers()) return own->run(job);
    job.work(0);
}

}  // namespace tw::cpu

#include "cpu/openmp.hpp"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <span>
#include <string_view>
#include <thread>

namespace tw::cpu {
namespace {

/// The stack that OpenMP's threads are given, or 0 for the system's default. It is in KiB unless a unit follows.
size_t stack_bytes() {
    for (const char* name : {"OMP_STACKSIZE", "GOMP_STACKSIZE"}) {
        size_t count = 0;
        char unit = 'k';
        const char* text = std::getenv(name);
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): an absurd size only fails the trial.
        if (text == nullptr || std::sscanf(text, "%zu %c", &count, &unit) < 1) continue;
        const size_t power = std::string_view("bkmg").find(static_cast<char>(std::tolower(unit)));
        if (power != std::string_view::npos) return count << (10 * power);
    }
    return 0;
}

/// A thread that does nothing but exist until its gate opens.
struct StandIn {
    pthread_t handle;
    pid_t id;
    std::mutex* gate;

    static void* wait(void* erased) {
        StandIn& self = *static_cast<StandIn*>(erased);
        self.id = gettid();
        const std::lock_guard lock(*self.gate);
        return nullptr;
    }

    /// The kernel counts a thread against its limits for a moment longer than pthread_join() waits.
    void join() const {
        pthread_join(handle, nullptr);
        while (tgkill(getpid(), id, 0) == 0) std::this_thread::yield();
    }
};

/// Whether the system would let OpenMP start `threads` more, with room left for what the host starts meanwhile.
bool has_room_for(int32_t threads) {
    constexpr int32_t kSpareThreads = 8;
    constexpr size_t kSpareBytes = size_t{8} << 20;
    void* spare = mmap(nullptr, kSpareBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (spare == MAP_FAILED) return false;

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (const size_t bytes = stack_bytes(); bytes > 0) pthread_attr_setstacksize(&attributes, bytes);
    std::array<StandIn, kMostThreads + kSpareThreads> stand_ins;
    const int32_t wanted = threads > 0 ? threads + kSpareThreads : 0;
    int32_t started = 0;
    std::mutex gate;
    for (const std::lock_guard closed(gate); started < wanted; ++started) {
        StandIn& next = stand_ins[started];
        next.gate = &gate;
        if (pthread_create(&next.handle, &attributes, StandIn::wait, &next) != 0) break;
    }
    for (const StandIn& stand_in : std::span(stand_ins).first(started)) stand_in.join();
    pthread_attr_destroy(&attributes);
    munmap(spare, kSpareBytes);
    return started == wanted;
}

/// The size of this thread's next region, or 0 if there is no room for it. libgomp ends the threads that a smaller
/// region does not need, and starts them again for the next larger one. So a team only shrinks after many small jobs.
int32_t steady_team_size(int32_t wanted) {
    constexpr int32_t kPatience = 512;
    thread_local int32_t size = 1;
    thread_local int32_t smaller_jobs = 0;
    if (wanted < size && ++smaller_jobs < kPatience) return size;
    smaller_jobs = 0;
    if (wanted != size && !has_room_for(wanted - size)) return 0;
    return size = wanted;
}

}  // namespace

Region run_in_region(Job& job) noexcept {
    using Clock = std::chrono::steady_clock;
    const int32_t size = steady_team_size(job.threads());
    if (size == 0) return Region::kRefused;
    const Clock::time_point start = Clock::now();
    Clock::duration worked{};
    // OpenMP may grant fewer, which only leaves the others more to do.
#pragma omp parallel num_threads(size)
    if (const int32_t thread = omp_get_thread_num(); thread == 0) {
        const Clock::time_point arrived = Clock::now();
        job.work(0);
        worked = Clock::now() - arrived;
    } else if (thread < job.threads()) {
        job.work(thread);
    }
    // A region waits for each of its threads to get a core, twice. On a busy machine that takes whole time slices.
    constexpr std::chrono::milliseconds kStall{2};
    return Clock::now() - start > 2 * worked + kStall ? Region::kStalled : Region::kSmooth;
}

bool is_in_region() {
    return omp_in_parallel() != 0;
}

void leave_openmp_place() {
    if (omp_get_proc_bind() == omp_proc_bind_false) return;
    cpu_set_t everywhere;
    CPU_ZERO(&everywhere);
    std::array<int, CPU_SETSIZE> cpus;
    for (int place = 0; place < omp_get_num_places(); ++place) {
        const int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE) continue;
        omp_get_place_proc_ids(place, cpus.data());
        for (const int cpu : std::span(cpus).first(count)) CPU_SET(cpu, &everywhere);
    }
    sched_setaffinity(0, sizeof everywhere, &everywhere);
}

}  // namespace tw::cpu

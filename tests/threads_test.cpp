// The CPU back end inside hosts that have threads, forks, OpenMP and quotas of their own.
#include <omp.h>
#include <unistd.h>

#include <atomic>
#include <barrier>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <thread>

#include "cpu/cpu_quota.hpp"
#include "support/check.hpp"
#include "support/process.hpp"
#include "support/query.hpp"
#include "support/shared_product.hpp"

namespace {

using namespace tw::test;
namespace fs = std::filesystem;

constexpr int32_t kThreads = SharedProduct::kThreads;
constexpr int kCallers = 32;

void many_callers_share_an_executor_a_plan_and_a_team(void**) {
    const SharedProduct product;
    const int64_t before = live_threads();
    std::atomic<int> wrong = 0;
    int64_t during = 0;
    {
        // Counted while every caller is still alive, since a thread's own team would end with it.
        std::barrier finished(kCallers, [&]() noexcept { during = live_threads(); });
        std::vector<std::jthread> callers(kCallers);
        for (std::jthread& caller : callers) {
            caller = std::jthread([&] {
                for (int i = 0; i < 5; ++i) wrong += product.repeats() && product.repeats_its_plan() ? 0 : 1;
                finished.arrive_and_wait();
            });
        }
    }
    assert_int_equal(wrong, 0);
    // The first caller's OpenMP team, and the context's helpers. An earlier test's threads may be ending meanwhile.
    assert_true(during - before - kCallers <= 2 * kThreads);
}

/// More callers than the helpers have desks for, each with an error of its own to keep.
void each_thread_has_its_own_last_error(void**) {
    constexpr int kCrowd = 80;
    const SharedProduct product;
    std::atomic<int> right = 0;
    {
        std::barrier all_failed(kCrowd);
        std::vector<std::jthread> callers(kCrowd);
        for (int i = 0; i < kCrowd; ++i) {
            callers[i] = std::jthread([&, i] {
                const std::string name = "device " + std::to_string(i) + ".";
                tw_context_create(name.c_str(), 0, Context().out());
                all_failed.arrive_and_wait();
                right += product.repeats() && std::strstr(tw_last_error(), name.c_str()) != nullptr ? 1 : 0;
            });
        }
    }
    assert_int_equal(right, kCrowd);
}

void calls_from_inside_a_parallel_region(void**) {
    const SharedProduct product;
    int right = 0;
#pragma omp parallel for num_threads(3) reduction(+ : right)
    for (int i = 0; i < 9; ++i) right += product.repeats() ? 1 : 0;
    assert_int_equal(right, 9);
}

void fewer_threads_granted_than_asked(void**) {
    const SharedProduct product;
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    const bool repeats = product.repeats();
    omp_set_max_active_levels(levels);
    assert_true(repeats);
}

bool works_in_a_child(const SharedProduct& product, int generations) {
    return holds_in_a_child(
        [&] { return product.repeats() && (generations == 1 || works_in_a_child(product, generations - 1)); });
}

void a_forked_child_keeps_working(void**) {
    const SharedProduct product;
    assert_true(product.repeats());
    assert_true(works_in_a_child(product, 2));
    std::thread([&] { assert_true(product.repeats()); }).join();
    assert_true(works_in_a_child(product, 2));
    assert_true(product.repeats());
}

void a_child_forked_during_calls_keeps_working(void**) {
    if (kHasSanitizer) skip();  // Their own locks may be held across the fork.
    const SharedProduct product;
    const auto keep_calling = [&](const std::stop_token& stop) {
        while (!stop.stop_requested() && product.repeats()) continue;
    };
    int right = 0;
    {
        const std::jthread callers[] = {std::jthread(keep_calling), std::jthread(keep_calling)};
        for (int i = 0; i < 20; ++i) right += works_in_a_child(product, 1) ? 1 : 0;
    }
    assert_int_equal(right, 20);
}

int64_t quota_of(std::initializer_list<std::pair<const char*, const char*>> files) {
    const fs::path root = fs::temp_directory_path() / ("tilewright-quota-" + std::to_string(getpid()));
    for (const auto& [name, text] : files) {
        fs::create_directories((root / name).parent_path());
        std::ofstream(root / name) << text << '\n';
    }
    const int64_t quota = tw::cpu::cpu_quota(root);
    fs::remove_all(root);
    return quota;
}

void threads_follow_the_cgroup_quota(void**) {
    constexpr const char* kSelf = "proc/self/cgroup";
    assert_int_equal(quota_of({{kSelf, "0::/"}, {"sys/fs/cgroup/cpu.max", "400000 100000"}}), 4);
    assert_int_equal(quota_of({{kSelf, "0::/"}, {"sys/fs/cgroup/cpu.max", "765000 100000"}}), 7);
    assert_int_equal(quota_of({{kSelf, "0::/"}, {"sys/fs/cgroup/cpu.max", "20000 100000"}}), 1);
    assert_int_equal(quota_of({{kSelf, "0::/"}, {"sys/fs/cgroup/cpu.max", "max 100000"}}), tw::cpu::kNoQuota);
    assert_int_equal(quota_of({{kSelf, "0::/pod/app"},
                               {"sys/fs/cgroup/pod/cpu.max", "300000 100000"},
                               {"sys/fs/cgroup/pod/app/cpu.max", "max 100000"}}),
                     3);
    assert_int_equal(quota_of({{kSelf, "5:cpuset:/\n4:cpu,cpuacct:/docker/1f"},
                               {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "250000"},
                               {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"}}),
                     2);
    assert_int_equal(quota_of({}), tw::cpu::kNoQuota);
}

void threads_follow_affinity(void**) {
    cpu_set_t all;
    cpu_set_t one;
    sched_getaffinity(0, sizeof all, &all);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    const Context pinned = open_context("cpu", 0);
    sched_setaffinity(0, sizeof all, &all);
    assert_int_equal(query(tw_context_get, pinned, TW_CONTEXT_UNITS), 1);
    assert_int_equal(query(tw_context_get, open_context("cpu", 0), TW_CONTEXT_UNITS),
                     std::min<int64_t>(CPU_COUNT(&all), tw::cpu::cpu_quota()));
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(many_callers_share_an_executor_a_plan_and_a_team),
        cmocka_unit_test(each_thread_has_its_own_last_error),
        cmocka_unit_test(calls_from_inside_a_parallel_region),
        cmocka_unit_test(fewer_threads_granted_than_asked),
        cmocka_unit_test(a_forked_child_keeps_working),
        cmocka_unit_test(a_child_forked_during_calls_keeps_working),
        cmocka_unit_test(threads_follow_the_cgroup_quota),
        cmocka_unit_test(threads_follow_affinity),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

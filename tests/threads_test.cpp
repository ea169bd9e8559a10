// The CPU back end inside hosts that have threads, forks, OpenMP and quotas of their own.
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <barrier>
#include <filesystem>
#include <fstream>
#include <thread>

#include "cpu/cpu_quota.hpp"
#include "support/check.hpp"
#include "support/product.hpp"
#include "support/query.hpp"
#include "support/reference.hpp"

namespace {

using namespace tw::test;
namespace fs = std::filesystem;

constexpr int32_t kThreads = 4;

/// Large enough for the planner to use every thread. Asserts nothing once made, so any thread may use it.
class Product {
public:
    Product() : executor_(make_q4k_executor(open_context("cpu", kThreads), random_q4k(kN, kK, 1), kK)) {
        Plan plan;
        assert_ok(tw_plan_create(executor_, kM, nullptr, plan.out()));
        assert_int_equal(plan_number(plan, TW_PLAN_UNITS), kThreads);
        expected_ = multiply(executor_, x_);
    }

    [[nodiscard]] bool repeats() const {
        std::vector<float> y(expected_.size(), -1);
        return tw_matmul(executor_, kM, x_.data(), x_.size(), y.data(), y.size()) == TW_OK && same_bits(y, expected_);
    }

private:
    static constexpr int64_t kM = 33;
    static constexpr int64_t kN = 300;
    static constexpr int64_t kK = 1024;

    Executor executor_;
    std::vector<float> x_ = gaussian(kM * kK, 2);
    std::vector<float> expected_;
};

int64_t live_threads() {
    return std::distance(fs::directory_iterator("/proc/self/task"), fs::directory_iterator());
}

void many_callers_share_one_executor_and_one_team(void**) {
    constexpr int kCallers = 32;
    const Product product;
    const int64_t before = live_threads();
    std::atomic<int> wrong = 0;
    int64_t during = 0;
    {
        // Counted while every caller is still alive, since a thread's own team would end with it.
        std::barrier finished(kCallers, [&]() noexcept { during = live_threads(); });
        std::vector<std::jthread> callers(kCallers);
        for (std::jthread& caller : callers) {
            caller = std::jthread([&] {
                for (int i = 0; i < 30; ++i) wrong += product.repeats() ? 0 : 1;
                finished.arrive_and_wait();
            });
        }
    }
    assert_int_equal(wrong, 0);
    assert_in_range(during - before - kCallers + kThreads, 0, 2 * kThreads);
}

void calls_from_inside_a_parallel_region(void**) {
    const Product product;
    int right = 0;
#pragma omp parallel for num_threads(3) reduction(+ : right)
    for (int i = 0; i < 9; ++i) right += product.repeats() ? 1 : 0;
    assert_int_equal(right, 9);
}

void fewer_threads_granted_than_asked(void**) {
    const Product product;
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    const bool repeats = product.repeats();
    omp_set_max_active_levels(levels);
    assert_true(repeats);
}

bool works_in_a_child(const Product& product, int generations) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(30);
        _exit(product.repeats() && (generations == 1 || works_in_a_child(product, generations - 1)) ? 0 : 1);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

void a_forked_child_keeps_working(void**) {
    const Product product;
    assert_true(works_in_a_child(product, 2));
    std::thread([&] { assert_true(product.repeats()); }).join();
    assert_true(works_in_a_child(product, 2));
    assert_true(product.repeats());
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
        cmocka_unit_test(many_callers_share_one_executor_and_one_team),
        cmocka_unit_test(calls_from_inside_a_parallel_region),
        cmocka_unit_test(fewer_threads_granted_than_asked),
        cmocka_unit_test(a_forked_child_keeps_working),
        cmocka_unit_test(threads_follow_the_cgroup_quota),
        cmocka_unit_test(threads_follow_affinity),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

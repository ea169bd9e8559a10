// The CPU back end in a process that may start few threads or none, where OpenMP by itself would end the process.
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <thread>

#include "support/check.hpp"
#include "support/process.hpp"
#include "support/shared_product.hpp"

namespace {

using namespace tw::test;

constexpr int64_t kNoLimit = INT64_MAX;

std::atomic<int64_t> thread_limit = kNoLimit;
std::atomic<int64_t> grants = 0;
std::atomic<int64_t> refusals = 0;

/// A new thread has no OpenMP team yet. `limit` is called on it, just before its first product.
bool works_on_a_new_thread(const std::function<void()>& limit) {
    const SharedProduct product;
    bool works = false;
    std::thread([&] {
        limit();
        works = product.repeats() && product.repeats();
    }).join();
    return works;
}

/// From none, past those that the product wants, to enough for the margin that OpenMP is given too.
void any_limit_on_threads_leaves_products_right(void**) {
    constexpr int64_t kPlenty = 16;
    for (int64_t more = 0; more <= kPlenty; ++more) {
        refusals = 0;
        const bool works = works_on_a_new_thread([&] { thread_limit = live_threads() + more; });
        thread_limit = kNoLimit;
        assert_true(works);
        if (more < SharedProduct::kThreads - 1) assert_true(refusals > 0);
    }
    assert_int_equal(refusals, 0);
}

void helpers_are_hired_once_the_shortage_ends(void**) {
    const SharedProduct product;
    bool is_helped = false;
    std::thread([&] {
        thread_limit = 0;
        const bool works = product.repeats();
        thread_limit = kNoLimit;
        grants = 0;
        for (int i = 0; works && !is_helped && i < 2000 && product.repeats(); ++i) is_helped = grants > 0;
    }).join();
    assert_true(is_helped);
}

void a_full_address_space_leaves_products_right(void**) {
    if (kHasSanitizer) skip();  // They reserve terabytes.
    rlimit usual{};
    getrlimit(RLIMIT_AS, &usual);
    for (rlim_t megabytes = 1; megabytes <= 256; megabytes *= 2) {
        const bool works = works_on_a_new_thread([&] {
            const rlimit tight{mapped_bytes() + (megabytes << 20), usual.rlim_max};
            setrlimit(RLIMIT_AS, &tight);
        });
        setrlimit(RLIMIT_AS, &usual);
        assert_true(works);
    }
}

/// OpenMP reads its settings as a program starts, so each is tried in a new one.
void openmp_settings_leave_products_right(void**) {
    for (const char* setting : {"OMP_STACKSIZE=1000000G", "OMP_STACKSIZE=512", "OMP_THREAD_LIMIT=2", "OMP_DYNAMIC=true",
                                "OMP_PROC_BIND=true"}) {
        const bool works = holds_in_a_child(
            [&] { return execlp("env", "env", setting, own_path().c_str(), "multiply", nullptr) == 0; });
        if (!works) fail_with("the product fails with %s", setting);
    }
}

}  // namespace

/// A limit like a container's. It stands in front of the C library, for OpenMP as much as for tilewright.
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                              void* argument) noexcept {
    static const auto next = underlying<decltype(pthread_create)>("pthread_create");
    const bool is_granted = thread_limit == kNoLimit || live_threads() < thread_limit;
    ++(is_granted ? grants : refusals);
    return is_granted ? next(thread, attributes, start, argument) : EAGAIN;
}

int main(int argc, char** /*argv*/) {
    if (argc > 1) {
        const SharedProduct product;
        bool works = product.repeats();
        std::thread([&] { works = works && product.repeats(); }).join();
        return works ? 0 : 1;
    }
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_full_address_space_leaves_products_right),
        cmocka_unit_test(any_limit_on_threads_leaves_products_right),
        cmocka_unit_test(helpers_are_hired_once_the_shortage_ends),
        cmocka_unit_test(openmp_settings_leave_products_right),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Every call of the C API, from hosts that have many threads or a floating-point mode of their own.
#include <atomic>
#include <barrier>
#include <cfenv>
#include <cstring>
#include <thread>

#include "faults/table.hpp"
#include "support/check.hpp"

namespace {

using namespace tw::test;

std::vector<Outcome> usual_outcomes() {
    std::vector<Outcome> outcomes;
    for (const Call& call : every_call()) outcomes.push_back(call.is_timed ? Outcome{} : run_well(call));
    return outcomes;
}

void thirty_two_threads_share_every_handle(void**) {
    constexpr int kCallers = 32;
    constexpr int kTimingCallers = 2;
    const std::vector<Outcome> usual = usual_outcomes();
    // Unused so far, so that the threads race for whatever a handle does on first use.
    const std::vector<Call> calls = every_call();
    std::vector<std::atomic<int>> wrong(calls.size());
    {
        std::barrier together(kCallers);
        std::vector<std::jthread> callers(kCallers);
        for (int caller = 0; caller < kCallers; ++caller) {
            callers[caller] = std::jthread([&, caller] {
                for (size_t i = 0; i < calls.size(); ++i) {
                    together.arrive_and_wait();
                    if (calls[i].is_timed && caller >= kTimingCallers) continue;
                    const Outcome outcome = calls[i].run();
                    wrong[i] += (calls[i].is_timed ? outcome.status == TW_OK : outcome.repeats(usual[i])) ? 0 : 1;
                }
            });
        }
    }
    for (size_t i = 0; i < calls.size(); ++i) {
        if (wrong[i] > 0) fail_with("%s is wrong on %d threads", calls[i].text().c_str(), wrong[i].load());
    }
}

/// Rounds upwards, traps on every exception where the CPU can, and flushes subnormals.
void set_hostile_mode() {
    std::fesetround(FE_UPWARD);
    feenableexcept(FE_ALL_EXCEPT);
    femode_t mode;
    fegetmode(&mode);
#if defined(__x86_64__)
    mode.__mxcsr |= 0x8040;
#elif defined(__aarch64__)
    mode |= 1U << 24;
#endif
    fesetmode(&mode);
}

void the_callers_floating_point_mode_is_ignored_and_kept(void**) {
    const std::vector<Outcome> usual = usual_outcomes();
    const std::vector<Call> calls = every_call();
    for (size_t i = 0; i < calls.size(); ++i) {
        femode_t before{};
        femode_t after{};
        const Outcome outcome = calls[i].run([&](const auto& library) {
            std::feclearexcept(FE_ALL_EXCEPT);
            set_hostile_mode();
            fegetmode(&before);
            library();
            fegetmode(&after);
            fesetmode(FE_DFL_MODE);
        });
        const char* name = calls[i].name.c_str();
        if (std::memcmp(&before, &after, sizeof before) != 0) fail_with("%s changes the mode", name);
        if (calls[i].is_timed ? outcome.status != TW_OK : !outcome.repeats(usual[i]))
            fail_with("%s obeys the mode", name);
    }
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(thirty_two_threads_share_every_handle),
        cmocka_unit_test(the_callers_floating_point_mode_is_ignored_and_kept),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Every call of the C API, with each of its requests refused in turn: for memory, a mapping, a thread, or on a
// simulated card for anything at all. LeakSanitizer looks for lost heap blocks as the program ends.
#include <sys/wait.h>
#include <unistd.h>

#include "faults/scarcity.hpp"
#include "faults/table.hpp"
#include "simulator/refusals.hpp"
#include "support/check.hpp"
#include "support/process.hpp"

namespace {

using namespace tw::test;

/// All that can be counted of what the process holds.
std::array<int64_t, 3> holdings() {
    return {held_mapping_bytes(), open_files(), is_on_a_gpu() ? tw::simulator::held_allocations() : 0};
}

/// Gives false once the call makes too few requests for that one to be refused.
bool survives_refusal(const Call& call, const Outcome& usual, int64_t request, bool lasts) {
    bool has_refused = false;
    const Outcome outcome = call.run([&](const auto& library) {
        const Scarcity scarcity(request, lasts);
        library();
        has_refused = scarcity.has_refused();
    });
    const auto is_usual = [&](const Outcome& got) { return call.is_timed ? got.status == TW_OK : got.repeats(usual); };
    const bool is_reported =
        outcome.status == TW_ERR_OUT_OF_MEMORY || (is_on_a_gpu() && outcome.status == TW_ERR_DEVICE);
    // A card may fail after it has written results, when there is no memory left to say that it was the card.
    const bool may_spoil = lasts && is_on_a_gpu() && outcome.status == TW_ERR_OUT_OF_MEMORY;
    if ((!outcome.broken_promise.empty() && !may_spoil) || !(is_usual(outcome) || (has_refused && is_reported))) {
        fail_with("%s, refused request %ld, gives %s: %s %s", call.text().c_str(), request,
                  tw_status_name(outcome.status), outcome.message.c_str(), outcome.broken_promise.c_str());
    }
    // Once is enough for a call that takes long.
    if ((!call.is_timed || request == 0) && !is_usual(call.run())) {
        fail_with("%s no longer works after request %ld was refused", call.text().c_str(), request);
    }
    return has_refused;
}

void refuse_in_turn(bool lasts) {
    const std::vector<Call> calls = every_call();
    int64_t refusals = 0;
    for (size_t index = 0; index < calls.size(); ++index) {
        const Outcome usual = run_well(calls[index]);
        const auto before = holdings();
        // New handles each time, since some fill in a text or start a thread on first use. All the others, parents
        // and all, are destroyed before the call is made.
        const auto fresh = [&] { return every_call()[index]; };
        // Tuning on a card repeats the same few requests thousands of times, so its later ones are sampled.
        constexpr int64_t kRequestsTriedSingly = 64;
        for (int64_t request = 0; survives_refusal(fresh(), usual, request, lasts); ++refusals) {
            request += calls[index].is_timed && request > kRequestsTriedSingly ? request / 8 : 1;
        }
        if (holdings() != before) fail_with("%s leaks", calls[index].text().c_str());
    }
    print_message("%zu calls survived %ld refusals\n", calls.size(), refusals);
}

void each_request_is_refused_alone(void**) {
    refuse_in_turn(false);
}

void each_request_is_refused_with_all_that_follow(void**) {
    refuse_in_turn(true);
}

}  // namespace

int main() {
    // A forked child never asks OpenMP for threads, whose own requests cannot be refused one by one. What guards those
    // is the subject of thread_shortage_test.cpp.
    if (const pid_t child = fork(); child != 0) {
        int status = -1;
        return waitpid(child, &status, 0) == child && status == 0 ? 0 : 1;
    }
    if (is_on_a_gpu()) tw::simulator::refuse_calls_when(Scarcity::refuses);
    const CMUnitTest tests[] = {
        cmocka_unit_test(each_request_is_refused_alone),
        cmocka_unit_test(each_request_is_refused_with_all_that_follow),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

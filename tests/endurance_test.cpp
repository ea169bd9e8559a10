// A server's life: a million calls must leave the process as large as they found it.
#include "cli/support/random_blocks.hpp"
#include "support/process.hpp"
#include "support/shared_product.hpp"

namespace {

using namespace tw::test;

/// A thousand products, with a plan, an executor, a context, a refusal and a job for every thread among them.
class Round {
public:
    static constexpr int kProducts = 1000;

    void run(int number) {
        for (int i = 0; i < kProducts; ++i) {
            float y = 0;
            assert_ok(tw_matmul(tiny_, 1, x_.data(), x_.size(), &y, 1));
            assert_true(y == expected_);
        }
        Plan plan;
        assert_ok(tw_plan_create(make(), 1 + number, nullptr, plan.out()));
        assert_fails(tw_matmul(tiny_, 2, x_.data(), x_.size(), nullptr, 0), TW_ERR_BUFFER_TOO_SMALL, "x holds");
        if (number % 10 != 0) return;
        assert_true(shared_.repeats());
        assert_true(SharedProduct().repeats_its_plan());
    }

private:
    static constexpr int64_t kK = 32;

    [[nodiscard]] Executor make() const { return make_executor(context_, TW_FORMAT_Q8_0, weights_, kK, 0); }

    Context context_ = open_context("cpu", SharedProduct::kThreads);
    std::vector<uint8_t> weights_ = tw::cli::random_blocks(TW_FORMAT_Q8_0, 1, kK);
    std::vector<float> x_ = gaussian(kK, 1);
    Executor tiny_ = make();
    float expected_ = multiply(tiny_, x_)[0];
    SharedProduct shared_;
};

void a_million_calls_keep_memory_threads_and_files_flat(void**) {
    // A busy machine may hand the jobs to the helpers at any time, and they take some memory once.
    constexpr uint64_t kHeapSlack = 32 << 10;
    Round round;
    round.run(0);
    const uint64_t heap = heap_bytes();
    const int64_t threads = live_threads();
    const int64_t files = open_files();
    const int calls = is_brief() ? 50'000 : 1'000'000;
    for (int number = 1; number <= calls / Round::kProducts; ++number) round.run(number);
    print_message("the heap went from %lu to %lu bytes, and the threads from %ld to %ld\n", heap, heap_bytes(), threads,
                  live_threads());
    assert_true(heap_bytes() <= heap + kHeapSlack);
    assert_true(live_threads() <= threads + SharedProduct::kThreads);
    assert_int_equal(open_files(), files);
}

void packed_weights_go_back_to_the_system(void**) {
    const std::vector<uint8_t> weights = random_q4k(4000, 1024, 1);
    const Context context = open_context("cpu", 1);
    make_q4k_executor(context, weights, 1024);
    const uint64_t mapped = mapped_bytes();
    for (int i = 0; i < 10; ++i) make_q4k_executor(context, weights, 1024);
    assert_true(mapped_bytes() < mapped + weights.size());
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(packed_weights_go_back_to_the_system),
        cmocka_unit_test(a_million_calls_keep_memory_threads_and_files_flat),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

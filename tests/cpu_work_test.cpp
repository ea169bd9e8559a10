// How the CPU shares out a product: no output is lost, done twice or dependent on who came first.
#include <sys/mman.h>

#include <cmath>
#include <numeric>
#include <thread>

#include "cli/support/random_blocks.hpp"
#include "support/decoder.hpp"
#include "support/process.hpp"
#include "support/product.hpp"
#include "support/query.hpp"

namespace {

using namespace tw::test;
using Partitioner = Handle<tw_partitioner, tw_partitioner_destroy>;
using Settings = std::initializer_list<std::pair<int32_t, int64_t>>;

struct Product {
    Product(const std::string& device, int32_t format, int64_t rows, int64_t columns, int64_t depth)
        : m(rows),
          n(columns),
          k(depth),
          weights(tw::cli::random_blocks(format, n, k)),
          executor(make_executor(open_context(device, 2), format, weights, k, TW_EXECUTOR_EXACT)) {}

    /// With tiles of `tile_n` columns, and exactly that many workers for their steps.
    [[nodiscard]] Plan stream_k(int64_t tile_n, int32_t workers, Settings settings = {}) const {
        Handle<tw_partitioner_options, tw_partitioner_options_destroy> choices;
        assert_ok(tw_partitioner_options_create(choices.out()));
        assert_ok(tw_partitioner_options_set(choices, TW_PARTITIONER_OPTION_STREAM_K_WORKERS, workers));
        Partitioner schedule;
        assert_ok(tw_partitioner_create(m, n, k, m, tile_n, 256, workers, choices, schedule.out()));
        const PlanOptions options = plan_options(settings);
        assert_ok(tw_plan_options_set_partitioner(options, schedule));
        Plan plan;
        assert_ok(tw_plan_create(executor, m, options, plan.out()));
        return plan;
    }

    /// Y starts as zeros. Calls order(tasks) to rearrange each phase's.
    template <class Order>
    std::vector<float> run_in_order(const tw_plan* plan, const Order& order) const {
        std::vector<float> y(m * n);
        std::vector<uint8_t> workspace(plan_number(plan, TW_PLAN_WORKSPACE_BYTES), 0xFF);
        for (int64_t phase = 0; phase < plan_number(plan, TW_PLAN_PHASES); ++phase) {
            std::vector<int64_t> tasks(query(tw_plan_tasks, plan, phase));
            std::iota(tasks.begin(), tasks.end(), 0);
            order(tasks);
            for (const int64_t task : tasks) {
                assert_ok(tw_execute_tasks(plan, executor, x.data(), x.size() * sizeof(float), nullptr, 0, y.data(),
                                           y.size() * sizeof(float), workspace.data(), workspace.size(), phase, task,
                                           1));
            }
        }
        return y;
    }

    int64_t m;
    int64_t n;
    int64_t k;
    std::vector<uint8_t> weights;
    std::vector<float> x = gaussian(m * k, 1);
    Executor executor;
};

/// Results are added to Y, so an output with two owners would be doubled.
void each_output_has_one_owner(void**) {
    for (int64_t n = 8; n <= 512; n += is_brief() ? 168 : 21) {
        const Product product(cpu_devices().front(), TW_FORMAT_F16, 1, n, 1024);
        const std::vector<double> reference = reference_of(TW_FORMAT_F16, product.weights, product.x, product.k);
        for (int32_t workers = 1; workers <= 128; workers += is_brief() ? 1 + workers : 1) {
            Plan plans[] = {product.stream_k(64, workers, {{TW_PLAN_OPTION_ADD_TO_Y, 1}}), {}};
            assert_ok(tw_plan_create(product.executor, 1,
                                     plan_options({{TW_PLAN_OPTION_ADD_TO_Y, 1}, {TW_PLAN_OPTION_THREADS, workers}}),
                                     plans[1].out()));
            for (const Plan& plan : plans) {
                const double error = relative_error(product.run_in_order(plan, std::ranges::reverse), reference);
                if (error > kExactBound) fail_with("the error is %g at n = %ld on %d workers", error, n, workers);
            }
        }
    }
}

void one_tile_over_four_workers_gives_the_same_bits_in_every_order(void**) {
    constexpr int32_t kWorkers = 4;
    for (const std::string& device : cpu_devices()) {
        const Product product(device, TW_FORMAT_Q4_K, 2, 40, 5 * 256);
        const Plan plan = product.stream_k(64, kWorkers);
        const std::vector<float> usual = execute(plan, product.executor, product.x);
        assert_true(relative_error(usual, reference_q4k(product.weights, product.x, product.k)) <= kExactBound);
        std::vector<int64_t> order{0, 1, 2, 3};
        int reordered = 0;
        do {
            const auto rearrange = [&](std::vector<int64_t>& tasks) {
                if (tasks.size() != order.size()) return;
                tasks = order;
                ++reordered;
            };
            assert_true(same_bits(product.run_in_order(plan, rearrange), usual));
        } while (std::ranges::next_permutation(order).found);
        assert_int_equal(reordered, 24);
    }
}

void more_workers_than_iterations_cover_a_skinny_product(void**) {
    const Product product(cpu_devices().front(), TW_FORMAT_Q4_K, 16, is_brief() ? 64 : 2560, 8192);
    const std::vector<float> y = execute(product.stream_k(64, 2000), product.executor, product.x);
    const std::vector<float> whole = multiply(product.executor, product.x);
    assert_true(relative_error(y, std::vector<double>(whole.begin(), whole.end())) <= kExactBound);
}

void one_plan_runs_ten_thousand_times_on_two_workspaces(void**) {
    const Product product(cpu_devices().front(), TW_FORMAT_F32, 1, 4, 3 * 256);
    const Plan plan = product.stream_k(64, 3);
    const std::vector<float> usual = execute(plan, product.executor, product.x);
    const int64_t workspace_bytes = plan_number(plan, TW_PLAN_WORKSPACE_BYTES);
    const int calls = is_brief() ? 500 : 5000;
    const auto count_right = [&](int& right) {
        std::vector<uint8_t> workspace(workspace_bytes, 0xFF);
        for (int i = 0; i < calls; ++i) {
            std::vector<float> y(usual.size(), NAN);
            tw_execute(plan, product.executor, product.x.data(), product.x.size() * sizeof(float), y.data(),
                       y.size() * sizeof(float), workspace.data(), workspace.size(), nullptr);
            right += same_bits(y, usual) ? 1 : 0;
        }
    };
    int right[2] = {};
    std::thread other(count_right, std::ref(right[0]));
    count_right(right[1]);
    other.join();
    assert_int_equal(right[0] + right[1], 2 * calls);
}

/// Only the last row is ever written, so the others are all the system's one page of zeros.
void the_last_row_of_two_gigabytes_is_right(void**) {
    if (is_brief()) skip();
    constexpr int64_t kN = 262144;
    constexpr int64_t kK = 10752;
    const int64_t bytes = query(tw_format_bytes, TW_FORMAT_Q6_K, kN, kK);
    assert_int_equal(bytes, 2'312'110'080);
    void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(mapping, MAP_FAILED);
    madvise(mapping, bytes, MADV_HUGEPAGE);
    const std::span weights(static_cast<uint8_t*>(mapping), bytes);
    const std::vector<uint8_t> last = tw::cli::random_blocks(TW_FORMAT_Q6_K, 1, kK);
    std::ranges::copy(last, weights.last(last.size()).begin());
    const std::vector<double> row = known_format(TW_FORMAT_Q6_K).decode(last);
    const std::vector<float> x(row.begin(), row.end());
    std::vector<double> reference(kN);
    reference.back() = reference_of(TW_FORMAT_Q6_K, last, x, kK)[0];
    const std::vector<float> y =
        multiply(make_executor(open_context("cpu", 0), TW_FORMAT_Q6_K, weights, kK, TW_EXECUTOR_BORROW), x);
    munmap(mapping, bytes);
    assert_true(relative_error(y, reference) <= kGaussianBound);
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(each_output_has_one_owner),
        cmocka_unit_test(one_tile_over_four_workers_gives_the_same_bits_in_every_order),
        cmocka_unit_test(more_workers_than_iterations_cover_a_skinny_product),
        cmocka_unit_test(one_plan_runs_ten_thousand_times_on_two_workspaces),
        cmocka_unit_test(the_last_row_of_two_gigabytes_is_right),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

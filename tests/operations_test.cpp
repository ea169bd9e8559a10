// Fused executors, experts, lookup, shards and the caller's own threads, on the CPU.
#include "support/operations.hpp"

#include <cmath>
#include <cstring>
#include <filesystem>
#include <thread>

#include "support/gguf_builder.hpp"
#include "support/guarded.hpp"
#include "support/layer.hpp"
#include "support/query.hpp"

namespace {

using namespace tw::test;

constexpr std::array<int64_t, 4> kTokens{1, 2, 9, 210};

template <auto Check>
void on_every_cpu(void**) {
    for (const std::string& device : cpu_devices()) {
        const Context context = open_context(device, 3);
        if constexpr (requires { Check(context); }) {
            Check(context);
        } else {
            Check(context, kTokens);
        }
    }
}

ptrdiff_t process_threads() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

/// A pool of three threads that take the tasks backwards, or that leave out the first `skipped` phases.
std::vector<float> run_as_tasks(const Layer& layer, const tw_plan* plan, std::span<const float> x,
                                std::span<const int32_t> ids, int64_t skipped = 0) {
    constexpr int kThreads = 3;
    std::vector<float> result(plan_number(plan, TW_PLAN_Y_BYTES) / sizeof(float), NAN);
    const Guarded<float> y(result);
    const Guarded<uint8_t> workspace(plan_number(plan, TW_PLAN_WORKSPACE_BYTES));
    for (size_t i = 0; i < workspace.size(); ++i) workspace[i] = i % 4 == 0 ? i / 4 % 5 : i % 64 / 63 * 0x7F;
    for (int64_t phase = skipped; phase < plan_number(plan, TW_PLAN_PHASES); ++phase) {
        std::atomic<int64_t> left = query(tw_plan_tasks, plan, phase);
        std::atomic<int> failures = 0;
        const auto work = [&] {
            for (int64_t task = 0; (task = --left) >= 0;) {
                failures +=
                    tw_execute_tasks(plan, layer.executor, x.data(), x.size_bytes(), ids.data(), ids.size(), y.data(),
                                     y.size_bytes(), workspace.data(), workspace.size(), phase, task, 1) != TW_OK
                        ? 1
                        : 0;
            }
        };
        std::vector<std::jthread> pool(kThreads);
        for (std::jthread& thread : pool) thread = std::jthread(work);
        pool.clear();
        assert_int_equal(failures, 0);
    }
    return {y.begin(), y.end()};
}

/// It comes first, while the process has no thread of OpenMP's.
void the_callers_own_threads_give_the_same_bits(void**) {
    std::jthread([] {}).join();  // A sanitizer or an emulator may start a thread of its own with the first.
    const ptrdiff_t before = process_threads();
    const Context context = open_context("cpu", 1);
    const auto matrix = [&](int32_t format, int64_t experts) {
        return make_layer(context, {format, 300, 512, experts}, 0);
    };
    const Layer dense = gated(matrix(TW_FORMAT_Q4_K, 0), matrix(TW_FORMAT_Q6_K, 0), TW_ACTIVATION_SILU);
    const Layer stack = matrix(TW_FORMAT_Q4_K, 3);
    for (const int64_t m : {1, 7, 400}) {
        const std::vector<float> x = gaussian(m * 512, m);
        Plan plan;
        assert_ok(tw_plan_create(dense.executor, m, plan_options({{TW_PLAN_OPTION_THREADS, 8}}), plan.out()));
        if (m > 1) assert_true(plan_number(plan, TW_PLAN_UNITS) > 1);
        assert_true(same_bits(run_as_tasks(dense, plan, x, {}), multiply(dense.executor, x)));

        const std::vector<int32_t> ids = random_ids(2 * m, 3);
        std::vector<float> y(2 * m * 300);
        assert_ok(
            tw_matmul_experts(stack.executor, m, 2, x.data(), x.size(), ids.data(), ids.size(), y.data(), y.size()));
        assert_ok(tw_plan_create(stack.executor, m,
                                 plan_options({{TW_PLAN_OPTION_THREADS, 8}, {TW_PLAN_OPTION_EXPERTS_PER_TOKEN, 2}}),
                                 plan.out()));
        assert_true(same_bits(run_as_tasks(stack, plan, x, ids), y));
        // Without the sort the result is wrong, but every access stays within the guarded buffers.
        assert_false(same_bits(run_as_tasks(stack, plan, x, ids, 1), y));
    }
    // A joined thread may take a moment to leave the list.
    for (int turn = 0; turn < 1000 && process_threads() > before; ++turn)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    assert_true(process_threads() <= before);
}

void an_expert_gives_the_bits_of_its_own_matrix(void**) {
    constexpr int64_t kExperts = 4;
    constexpr int64_t kN = 41;
    constexpr int64_t kK = 256;
    constexpr int64_t kM = 700;  // More than one band.
    const Context context = open_context("cpu", 2);
    const std::vector<uint8_t> blocks = random_q4k(kExperts * kN, kK, 1);
    Executor stack;
    assert_ok(tw_executor_create_experts(context, TW_FORMAT_Q4_K, kN, kK, blocks.data(), blocks.size(), 0, kExperts,
                                         stack.out()));
    const std::vector<float> x = gaussian(kM * kK, 2);
    const std::vector<int32_t> ids = random_ids(kM * 2, kExperts);
    std::vector<float> y(ids.size() * kN, NAN);
    assert_ok(tw_matmul_experts(stack, kM, 2, x.data(), x.size(), ids.data(), ids.size(), y.data(), y.size()));
    const std::vector<float> all = multiply(make_q4k_executor(context, blocks, kK), x);
    for (int64_t row = 0; row < std::ssize(ids); ++row) {
        assert_true(same_bits(std::span(y).subspan(row * kN, kN),
                              std::span(all).subspan((row / 2 * kExperts + ids[row]) * kN, kN)));
    }
}

void thousands_of_tokens_take_eight_experts_each(void**) {
    const Context context = open_context("cpu", 2);
    expect_right(make_layer(context, {TW_FORMAT_Q8_0, 8, 32, 64}, 0), {8192, random_ids(int64_t{8192} * 8, 64)},
                 kGaussianBound);
}

void gates_are_right_far_from_zero(void**) {
    const Context context = open_context("cpu", 1);
    const std::array<float, 2> pick_first{1, 0};
    const std::array<float, 2> pick_second{0, 1};
    const auto executor = [&](std::span<const float> row) {
        return make_executor(context, TW_FORMAT_F32, {reinterpret_cast<const uint8_t*>(row.data()), row.size_bytes()},
                             2, 0);
    };
    for (const int32_t activation : {TW_ACTIVATION_SILU, TW_ACTIVATION_GELU, TW_ACTIVATION_GELU_TANH}) {
        Executor gate;
        assert_ok(tw_executor_gate(executor(pick_first), executor(pick_second), activation, gate.out()));
        const std::vector<float> y = multiply(
            gate, std::vector<float>{3e38F, 1, -3e38F, 1, 100, 2, -200, 2, 0x1p-100F, 1, 0, 1, NAN, 1, -INFINITY, 1});
        assert_true(y[0] == 3e38F && y[1] == 0 && y[2] == 200 && y[3] == 0 && y[5] == 0);
        assert_true(std::abs(y[4] / 0x1p-101F - 1) < 1e-6F);
        assert_false(std::isfinite(y[6]) || std::isfinite(y[7]));
    }
}

void a_model_gives_stacks_and_shards_that_outlive_it(void**) {
    const std::vector<uint8_t> blocks = random_q4k(30, 512, 1);
    TemporaryFolder folder;
    const std::string path = folder.write(
        "m.gguf", GgufBuilder{}.tensor("w", {512, 10, 3}, TW_FORMAT_Q4_K, {blocks.begin(), blocks.end()}).bytes());
    const Context context = open_context("cpu", 1);
    Executor stack;
    Executor shard;
    {
        Handle<tw_gguf, tw_gguf_destroy> model;
        assert_ok(tw_gguf_open(path.c_str(), model.out()));
        assert_ok(tw_gguf_create_experts(model, 0, context, TW_EXECUTOR_BORROW, stack.out()));
        assert_ok(tw_gguf_create_shard(model, 0, 2, context, TW_EXECUTOR_BORROW, 4, 6, 256, 256, shard.out()));
        Executor none;
        assert_fails(tw_gguf_create_shard(model, 0, 0, context, 0, 0, 1, 32, 256, none.out()), TW_ERR_QUANT_ALIGNMENT,
                     "tensor \"w\"");
    }
    assert_int_equal(query(tw_executor_get, stack, TW_EXECUTOR_EXPERTS), 3);
    std::vector<float> whole(512);
    std::vector<float> half(256);
    assert_ok(tw_lookup(stack, std::array{29}.data(), 1, whole.data(), whole.size()));
    assert_ok(tw_lookup(shard, std::array{5}.data(), 1, half.data(), half.size()));
    assert_true(std::ranges::equal(whole, std::span<const double>(decode_q4k(blocks)).last(512), {}, {},
                                   [](double w) { return static_cast<float>(w); }));
    assert_true(same_bits(half, std::span(whole).last(256)));
}

void expert_plans_are_tuned_saved_and_loaded(void**) {
    const Context context = open_context("cpu", 2);
    const Layer stack = make_layer(context, {TW_FORMAT_Q4_K, 64, 256, 8}, 0);
    const PlanOptions options = plan_options({{TW_PLAN_OPTION_EXPERTS_PER_TOKEN, 2}});
    Plan tuned;
    Plan loaded;
    assert_ok(tw_plan_tune(stack.executor, 20, options, tuned.out()));
    assert_ok(tw_plan_load(stack.executor, 20, options, plan_text(tuned, TW_PLAN_SAVED).c_str(), loaded.out()));
    assert_int_equal(plan_number(loaded, TW_PLAN_ORIGIN), TW_ORIGIN_LOADED);
    assert_non_null(std::strstr(plan_text(loaded, TW_PLAN_EXPLANATION).c_str(), "sorted by expert"));
}

void what_does_not_fit_is_refused(void**) {
    const Context context = open_context("cpu", 1);
    const auto matrix = [&](int64_t n, int64_t k, int64_t experts = 0) {
        return make_layer(context, {TW_FORMAT_Q8_0, n, k, experts}, 0);
    };
    const Layer plain = matrix(4, 32);
    const Layer stack = matrix(4, 32, 2);
    const Layer pair = joined(matrix(2, 32), matrix(2, 32));
    const Layer gate = gated(matrix(4, 32), matrix(4, 32), TW_ACTIVATION_SILU);
    const std::vector<float> x(32);
    std::vector<float> y(64, 7);
    Executor out;
    assert_fails(tw_executor_join(plain.executor, matrix(4, 64).executor, out.out()), TW_ERR_INVALID_ARGUMENT,
                 "k is 32");
    assert_fails(tw_executor_join(plain.executor, stack.executor, out.out()), TW_ERR_INVALID_ARGUMENT, "experts");
    assert_fails(tw_executor_join(plain.executor, gate.executor, out.out()), TW_ERR_UNSUPPORTED, "gated");
    assert_fails(tw_executor_join(pair.executor, joined(matrix(1, 32), joined(matrix(1, 32), matrix(1, 32))).executor,
                                  out.out()),
                 TW_ERR_UNSUPPORTED, "at most 4");
    assert_fails(tw_executor_gate(plain.executor, matrix(5, 32).executor, 0, out.out()), TW_ERR_INVALID_ARGUMENT,
                 "n is 4");
    assert_fails(tw_executor_gate(plain.executor, pair.executor, 0, out.out()), TW_ERR_UNSUPPORTED, "joined");
    assert_fails(tw_executor_with_bias(stack.executor, x.data(), 7, out.out()), TW_ERR_BUFFER_TOO_SMALL, "needs 8");
    assert_fails(tw_executor_with_bias(gate.executor, x.data(), 4, out.out()), TW_ERR_UNSUPPORTED, "before");
    assert_fails(tw_matmul(stack.executor, 1, x.data(), 32, y.data(), 64), TW_ERR_INVALID_ARGUMENT, "needs ids");
    for (const int32_t id : {2, -2, INT32_MAX}) {
        const std::array ids{0, id};
        assert_fails(tw_matmul_experts(stack.executor, 1, 2, x.data(), 32, ids.data(), 2, y.data(), 64),
                     TW_ERR_INVALID_ARGUMENT, "ids[1]");
    }
    assert_fails(tw_lookup(plain.executor, std::array{0, 4}.data(), 2, y.data(), 64), TW_ERR_INVALID_ARGUMENT,
                 "4 rows");
    assert_fails(tw_lookup(pair.executor, std::array{0}.data(), 1, y.data(), 64), TW_ERR_UNSUPPORTED, "joined");
    assert_fails(tw_executor_create_shard(context, TW_FORMAT_F32, 4, 8, x.data(), 128, 0, 2, 3, 0, 8, out.out()),
                 TW_ERR_INVALID_ARGUMENT, "3 rows from 2");
    Plan plan;
    assert_ok(tw_plan_create(pair.executor, 1, nullptr, plan.out()));
    assert_fails(tw_execute(plan, plain.executor, x.data(), 128, y.data(), 16, &y[4], 0, nullptr),
                 TW_ERR_INVALID_ARGUMENT, "of 2 by 32 and");
    assert_fails(
        tw_plan_create(stack.executor, 1, plan_options({{TW_PLAN_OPTION_POLICY, TW_POLICY_SPLIT_K}}), plan.out()),
        TW_ERR_UNSUPPORTED, "ids decide");
    assert_null(static_cast<tw_executor*>(out));
    assert_true(y == std::vector<float>(64, 7));
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_callers_own_threads_give_the_same_bits),
        cmocka_unit_test(on_every_cpu<check_epilogues>),
        cmocka_unit_test(on_every_cpu<check_joined_executors>),
        cmocka_unit_test(on_every_cpu<check_gated_executors>),
        cmocka_unit_test(on_every_cpu<check_experts>),
        cmocka_unit_test(on_every_cpu<check_lookup>),
        cmocka_unit_test(on_every_cpu<check_shards>),
        cmocka_unit_test(on_every_cpu<check_reading_back>),
        cmocka_unit_test(an_expert_gives_the_bits_of_its_own_matrix),
        cmocka_unit_test(thousands_of_tokens_take_eight_experts_each),
        cmocka_unit_test(gates_are_right_far_from_zero),
        cmocka_unit_test(a_model_gives_stacks_and_shards_that_outlive_it),
        cmocka_unit_test(expert_plans_are_tuned_saved_and_loaded),
        cmocka_unit_test(what_does_not_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

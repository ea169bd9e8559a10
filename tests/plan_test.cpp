// Plans from presets, a caller's tiles and a caller's schedule; what they really run; tuning, saving and loading.
#include <cmath>
#include <random>

#include "support/check.hpp"
#include "support/partitioner.hpp"
#include "support/product.hpp"
#include "support/reference.hpp"

namespace {

using namespace tw::test;
using tw::Tile;
using Tiling = Handle<tw_tiling, tw_tiling_destroy>;
using Geometry = Handle<tw_geometry, tw_geometry_destroy>;

constexpr Tile kProblem{45, 150, 2304};

struct Fixture {
    std::vector<uint8_t> weights = random_q4k(kProblem.n, kProblem.k, 1);
    std::vector<float> x = gaussian(kProblem.m * kProblem.k, 2);
    Executor executor = make_q4k_executor(open_context("cpu", 3), weights, kProblem.k);
    std::vector<float> expected = multiply(executor, x);
    Plan plan;

    tw_status make(const tw_plan_options* options) { return tw_plan_create(executor, kProblem.m, options, plan.out()); }

    tw_status load(const std::string& text, const tw_plan_options* options = nullptr) {
        return tw_plan_load(executor, kProblem.m, options, text.c_str(), plan.out());
    }

    /// Runs the plan, and checks that the kernel was given exactly the segments that the API reports.
    std::vector<float> run_traced() const {
        Partitioner schedule;
        assert_ok(tw_plan_partitioner(plan, schedule.out()));
        std::vector<int64_t> done(schedule.table().size(), -7);
        std::vector<uint8_t> workspace(plan_number(plan, TW_PLAN_WORKSPACE_BYTES), 0xFF);
        std::vector<float> y(expected.size(), NAN);
        assert_ok(tw_execute_traced(plan, executor, x.data(), 4 * x.size(), y.data(), 4 * y.size(), workspace.data(),
                                    workspace.size(), done.data(), done.size()));
        assert_true(done == schedule.table());
        return y;
    }

    /// Splitting k only reorders f32 additions.
    void check_close(std::span<const float> y) const {
        assert_true(relative_error(y, std::vector<double>(expected.begin(), expected.end())) < 1e-6);
    }
};

Tiling tiling_of(Tile macro, Tile midi, Tile micro) {
    const auto geometry = [](Tile tile) {
        Geometry made;
        assert_ok(tw_geometry_create(tile.m, tile.n, tile.k, 16, made.out()));
        return made;
    };
    Tiling tiling;
    assert_ok(tw_tiling_create("mine", TW_BACKEND_SCALAR, TW_WEIGHTS_ALONG_N, TW_FORMAT_Q4_K, geometry(macro),
                               geometry(midi), geometry(micro), tiling.out()));
    return tiling;
}

PlanOptions with_schedule(const tw_partitioner* partitioner) {
    PlanOptions options = plan_options();
    assert_ok(tw_plan_options_set_partitioner(options, partitioner));
    return options;
}

void the_default_plan_runs_its_own_schedule(void**) {
    Fixture f;
    assert_true(relative_error(f.expected, reference_q4k(f.weights, f.x, kProblem.k)) < kGaussianBound);
    assert_ok(f.make(nullptr));
    assert_true(same_bits(f.run_traced(), f.expected));
    Tiling tiling;
    assert_ok(tw_plan_tiling(f.plan, tiling.out()));
    assert_ok(tw_tiling_validate(tiling));
    assert_true(plan_text(f.plan, TW_PLAN_EXPLANATION).find("3 of 3 threads") != std::string::npos);
}

void each_preset_runs_or_says_why_not(void**) {
    Fixture f;
    int ran = 0;
    for (int32_t index = 0; index < tw_tiling_preset_count(); ++index) {
        const std::string name = query<const char*>(tw_tiling_preset_name, index);
        Tiling tiling;
        assert_ok(tw_tiling_create_preset(name.c_str(), tiling.out()));
        const PlanOptions options = plan_options();
        if (name == "gpu_softmax") {
            assert_fails(tw_plan_options_set_tiling(options, tiling), TW_ERR_TILE_DIVISIBILITY, "32000");
            continue;
        }
        assert_ok(tw_plan_options_set_tiling(options, tiling));
        if (name.find("q4k") == std::string::npos) {
            assert_fails(f.make(options), TW_ERR_QUANT_ALIGNMENT, "blocks of 256");
            continue;
        }
        assert_ok(f.make(options));
        assert_true(same_bits(f.run_traced(), f.expected));
        ++ran;
    }
    assert_int_equal(ran, 5);
}

void a_callers_tiles_give_the_same_bits(void**) {
    Fixture f;
    std::mt19937_64 random(3);
    const auto up_to = [&](int64_t most) { return 1 + static_cast<int64_t>(random() % most); };
    const auto multiple_of = [&](Tile tile) { return Tile{tile.m * up_to(4), tile.n * up_to(4), tile.k * up_to(3)}; };
    for (int i = 0; i < 100; ++i) {
        const Tile micro{up_to(9), up_to(40), 256 * up_to(2)};
        const Tile midi = multiple_of(micro);
        const PlanOptions options = plan_options();
        assert_ok(tw_plan_options_set_tiling(options, tiling_of(multiple_of(midi), midi, micro)));
        assert_ok(f.make(options));
        assert_true(same_bits(execute(f.plan, f.executor, f.x), f.expected));
        assert_true(same_bits(f.run_traced(), f.expected));
    }
}

void a_callers_stream_k_schedule_is_the_work_done(void**) {
    Fixture f;
    std::mt19937_64 random(4);
    const auto up_to = [&](int64_t most) { return 1 + static_cast<int64_t>(random() % most); };
    int with_shared_tiles = 0;
    for (int i = 0; i < 200; ++i) {
        const int64_t policy = i % 4;
        const PartitionerOptions choices(
            {{TW_PARTITIONER_OPTION_POLICY, policy}, {TW_PARTITIONER_OPTION_SWIZZLE, up_to(3)}});
        if (policy <= TW_POLICY_CK && i % 3 != 0) {
            assert_ok(tw_partitioner_options_set(choices, TW_PARTITIONER_OPTION_STREAM_K_WORKERS, up_to(30)));
        }
        const Partitioner schedule(kProblem, {up_to(50), up_to(100), 256 * up_to(2)}, static_cast<int32_t>(up_to(20)),
                                   choices);
        with_shared_tiles += schedule.get(TW_PARTITIONER_SLOTS) > 0 ? 1 : 0;
        assert_ok(f.make(with_schedule(schedule)));
        Partitioner reported;
        assert_ok(tw_plan_partitioner(f.plan, reported.out()));
        assert_true(reported.table() == schedule.table());
        const std::vector<float> y = f.run_traced();
        f.check_close(y);
        assert_true(same_bits(execute(f.plan, f.executor, f.x), y));

        const std::string saved = plan_text(f.plan, TW_PLAN_SAVED);
        assert_ok(f.load(saved));
        assert_int_equal(plan_number(f.plan, TW_PLAN_ORIGIN), TW_ORIGIN_LOADED);
        assert_true(same_bits(execute(f.plan, f.executor, f.x), y));
    }
    assert_true(with_shared_tiles > 80);
}

void what_cannot_run_is_explained(void**) {
    Fixture f;
    const Tile tile{16, 32, 256};
    assert_fails(f.make(with_schedule(Partitioner({44, 150, 2304}, tile, 4))), TW_ERR_INVALID_ARGUMENT, "44x150x2304");
    assert_fails(f.make(with_schedule(Partitioner(kProblem, {16, 32, 32}, 4))), TW_ERR_QUANT_ALIGNMENT, "32 deep");
    const PlanOptions both = with_schedule(Partitioner(kProblem, tile, 4));
    assert_ok(tw_plan_options_set_tiling(both, tiling_of({8, 32, 256}, {8, 32, 256}, {8, 32, 256})));
    assert_fails(f.make(both), TW_ERR_INVALID_ARGUMENT, "midi tile is 8x32x256");
    assert_fails(tw_plan_options_set_tiling(both, tiling_of(tile, {32, 32, 256}, tile)), TW_ERR_TILE_HIERARCHY,
                 "exceeds");
    assert_fails(f.make(plan_options(
                     {{TW_PLAN_OPTION_POLICY, TW_POLICY_SPLIT_K}, {TW_PLAN_OPTION_REDUCTION, TW_REDUCTION_ATOMIC}})),
                 TW_ERR_UNSUPPORTED, "ordered");
    assert_fails(
        f.make(plan_options({{TW_PLAN_OPTION_POLICY, TW_POLICY_SPLIT_K}, {TW_PLAN_OPTION_BATCH_INVARIANT, 1}})),
        TW_ERR_UNSUPPORTED, "batch invariant");
    assert_fails(f.make(plan_options({{TW_PLAN_OPTION_X_STRIDE, 2303}})), TW_ERR_INVALID_ARGUMENT, "stride of x");
    assert_fails(f.make(plan_options({{TW_PLAN_OPTION_Y_STRIDE, INT64_MAX}})), TW_ERR_OVERFLOW, "overflows");
    assert_fails(tw_plan_options_set(both, TW_PLAN_OPTION_X_TYPE, 3), TW_ERR_INVALID_ARGUMENT, "tw_type");
    assert_fails(tw_plan_options_set(both, 99, 0), TW_ERR_INVALID_ARGUMENT, "tw_plan_option");
    const PlanOptions named = plan_options();
    assert_ok(tw_plan_options_set_kernel(named, "fastest"));
    assert_fails(f.make(named), TW_ERR_NOT_FOUND, "fastest");
}

void the_full_call_checks_its_buffers_and_its_executor(void**) {
    Fixture f;
    assert_ok(f.make(nullptr));
    std::vector<float> y(f.expected.size() + 1, 7);
    std::vector<uint8_t> workspace(plan_number(f.plan, TW_PLAN_WORKSPACE_BYTES));
    const auto run = [&](const tw_executor* executor, void* out, size_t workspace_bytes) {
        return tw_execute(f.plan, executor, f.x.data(), 4 * f.x.size(), out, 4 * f.expected.size(), workspace.data(),
                          workspace_bytes, nullptr);
    };
    assert_fails(run(f.executor, y.data(), workspace.size() - 1), TW_ERR_BUFFER_TOO_SMALL, "workspace");
    assert_fails(run(f.executor, reinterpret_cast<char*>(y.data()) + 1, workspace.size()), TW_ERR_ALIGNMENT, "y is");
    assert_fails(run(f.executor, workspace.data(), workspace.size()), TW_ERR_INVALID_ARGUMENT,
                 "y and workspace overlap");
    assert_fails(run(make_q4k_executor(open_context("cpu", 3), f.weights, 256), y.data(), workspace.size()),
                 TW_ERR_INVALID_ARGUMENT, "150 by 2304");
    assert_fails(run(make_q4k_executor(open_context("cpu", 2), f.weights, kProblem.k), y.data(), workspace.size()),
                 TW_ERR_INVALID_ARGUMENT, "2 units");
    assert_true(y == std::vector<float>(y.size(), 7));

    // A plan serves any like executor, and outlives the one that it was made from.
    f.executor = make_q4k_executor(open_context("cpu", 3), f.weights, kProblem.k);
    assert_true(same_bits(execute(f.plan, f.executor, f.x), f.expected));
    assert_ok(tw_plan_create(f.executor, 0, nullptr, f.plan.out()));
    assert_ok(tw_execute(f.plan, f.executor, nullptr, 0, nullptr, 0, nullptr, 0, nullptr));
}

void a_tuned_plan_is_saved_and_loaded(void**) {
    Fixture f;
    assert_ok(tw_plan_tune(f.executor, kProblem.m, nullptr, f.plan.out()));
    assert_int_equal(plan_number(f.plan, TW_PLAN_ORIGIN), TW_ORIGIN_TUNED);
    assert_true(plan_number(f.plan, TW_PLAN_MEASURED_NANOSECONDS) > 0);
    assert_true(same_bits(f.run_traced(), f.expected));
    const std::string saved = plan_text(f.plan, TW_PLAN_SAVED);

    std::string from_notepad = "\xEF\xBB\xBF";
    for (const char letter : saved) from_notepad += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
    for (const std::string& text : {saved, from_notepad}) {
        assert_ok(f.load(text));
        assert_int_equal(plan_number(f.plan, TW_PLAN_ORIGIN), TW_ORIGIN_LOADED);
        assert_true(plan_text(f.plan, TW_PLAN_SAVED) == saved);
    }
}

void a_saved_plan_that_does_not_fit_is_planned_afresh(void**) {
    Fixture f;
    assert_ok(f.make(nullptr));
    const std::string saved = plan_text(f.plan, TW_PLAN_SAVED);
    const std::pair<std::string, std::string> edits[] = {{"machine ", "machine other-"}, {"kernel ", "kernel sve-"},
                                                         {"product 45", "product 46"},   {"plan 1", "plan 2"},
                                                         {"midi ", "midi 9999999999"},   {"micro ", "micro -"},
                                                         {"units ", "units -"},          {"policy ", "policy 7"}};
    for (const auto& [old_words, new_words] : edits) {
        std::string text = saved;
        assert_ok(f.load(text.replace(text.find(old_words), old_words.size(), new_words)));
        assert_int_equal(plan_number(f.plan, TW_PLAN_ORIGIN), TW_ORIGIN_PLANNED);
        assert_true(same_bits(execute(f.plan, f.executor, f.x), f.expected));
    }
    assert_ok(f.load(saved, plan_options({{TW_PLAN_OPTION_POLICY, TW_POLICY_SPLIT_K}})));
    assert_int_equal(plan_number(f.plan, TW_PLAN_ORIGIN), TW_ORIGIN_PLANNED);
    assert_fails(f.load("{}"), TW_ERR_BAD_FILE, "not a saved plan");
    assert_fails(f.load(saved.substr(0, saved.find("midi") + 6)), TW_ERR_BAD_FILE, "cut short at \"midi\"");
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_default_plan_runs_its_own_schedule),
        cmocka_unit_test(each_preset_runs_or_says_why_not),
        cmocka_unit_test(a_callers_tiles_give_the_same_bits),
        cmocka_unit_test(a_callers_stream_k_schedule_is_the_work_done),
        cmocka_unit_test(what_cannot_run_is_explained),
        cmocka_unit_test(the_full_call_checks_its_buffers_and_its_executor),
        cmocka_unit_test(a_tuned_plan_is_saved_and_loaded),
        cmocka_unit_test(a_saved_plan_that_does_not_fit_is_planned_afresh),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

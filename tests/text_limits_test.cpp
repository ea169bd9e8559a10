// Strings and saved plans that go into the API, and the messages that quote them.
#include <filesystem>
#include <functional>

#include "support/gguf_builder.hpp"
#include "support/guarded.hpp"
#include "support/partitioner.hpp"
#include "support/product.hpp"
#include "support/reference.hpp"

namespace {

using namespace tw::test;
using Gguf = Handle<tw_gguf, tw_gguf_destroy>;
using Tiling = Handle<tw_tiling, tw_tiling_destroy>;
using TensorCore = Handle<tw_tensor_core, tw_tensor_core_destroy>;

constexpr size_t kMostBytes = 4096;

tw_status create_core(const char* name, const char* opts, const char* a, const char* b) {
    return tw_tensor_core_create(name, 1, 1, 1, 1, 1, 1, 1, 0, 0, opts, a, b, 0, 1, 1, TensorCore().out());
}

void a_long_string_is_refused_unread(void**) {
    Gguf gguf;
    assert_ok(tw_gguf_open(TW_TEST_DATA "/sample.gguf", gguf.out()));
    Handle<tw_geometry, tw_geometry_destroy> tile;
    assert_ok(tw_geometry_create_default(tile.out()));
    int32_t id = 0;
    int64_t number = 0;
    using Text = const char*;
    const std::function<tw_status(Text)> calls[] = {
        [&](Text text) { return tw_context_create(text, 1, Context().out()); },
        [&](Text text) { return tw_format_find(text, &id); },
        [&](Text text) { return tw_element_find(text, &id); },
        [&](Text text) { return tw_gguf_open(text, Gguf().out()); },
        [&](Text text) { return tw_gguf_tensor_find(gguf, text, &number); },
        [&](Text text) { return tw_gguf_entry_find(gguf, text, &number); },
        [&](Text text) { return tw_plan_options_set_kernel(plan_options(), text); },
        [&](Text text) { return tw_tiling_create_preset(text, Tiling().out()); },
        [&](Text text) { return tw_tiling_create(text, 0, 0, 0, tile, tile, tile, Tiling().out()); },
        [&](Text text) { return tw_tensor_core_count(text, 0, &number); },
        [&](Text text) { return tw_tensor_core_at(text, 0, 0, TensorCore().out()); },
        [&](Text text) { return tw_tensor_core_select(text, 0, 0, 0, TensorCore().out()); },
        [&](Text text) { return create_core(text, "", "", ""); },
        [&](Text text) { return create_core("", text, "", ""); },
        [&](Text text) { return create_core("", "", text, ""); },
        [&](Text text) { return create_core("", "", "", text); },
    };
    // It has no end before the guard page.
    const Guarded<char> endless(kMostBytes + 1);
    std::ranges::fill(endless, 'a');
    for (const auto& call : calls) {
        assert_fails(call(endless.data()), TW_ERR_OVERFLOW, "the limit of 4096 bytes");
        assert_int_not_equal(call(std::string(kMostBytes, 'a').c_str()), TW_ERR_OVERFLOW);
    }
}

void a_message_keeps_its_cause_after_a_long_path(void**) {
    TemporaryFolder folder;
    std::string nested;
    while (nested.size() < 3000) nested += "dossiér-éééééééé/";
    std::filesystem::create_directories(folder.path(nested));
    for (std::string name = "m.gguf"; name.size() < 12; name += 'x') {
        const std::string path = folder.write(nested + name, "");
        assert_fails(tw_gguf_open(path.c_str(), Gguf().out()), TW_ERR_BAD_FILE, (name + ": the file is empty").c_str());
        const std::string message = tw_last_error();
        assert_true(message.starts_with(folder.path("dossiér")) && message.find("...") != message.npos);
        // No é was cut in two.
        assert_int_equal(std::ranges::count(message, '\xC3'), std::ranges::count(message, '\xA9'));
    }
}

void a_message_is_printable_whatever_a_file_holds(void**) {
    const std::string name = "é😀\x1b[2J\n\xC2\x9B\xFF\xC0\xAF\xED\xA0\x80\xF4\x90\x80\x80\xE2\x82";
    TemporaryFolder folder;
    const std::string path = folder.write("m.gguf", GgufBuilder().entry(name, 13, "").bytes());
    assert_fails(tw_gguf_open(path.c_str(), Gguf().out()), TW_ERR_BAD_FILE,
                 R"("é😀\x1b[2J\n\xc2\x9b\xff\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80\xe2\x82": unknown value type)");
}

void a_saved_plan_cannot_ask_for_millions_of_idle_workers(void**) {
    constexpr tw::Tile kProblem{1, 64, 1024};
    const std::vector<uint8_t> weights = random_q4k(kProblem.n, kProblem.k, 1);
    const Executor executor = make_q4k_executor(open_context("cpu", 2), weights, kProblem.k);
    const auto origin_after_saving = [&](int32_t units, int64_t workers) {
        const PartitionerOptions settings{{TW_PARTITIONER_OPTION_POLICY, TW_POLICY_CK},
                                          {TW_PARTITIONER_OPTION_STREAM_K_WORKERS, workers}};
        const PlanOptions options = plan_options();
        assert_ok(tw_plan_options_set_partitioner(options, Partitioner(kProblem, {1, 64, 256}, units, settings)));
        Plan plan;
        assert_ok(tw_plan_create(executor, kProblem.m, options, plan.out()));
        const std::string saved = plan_text(plan, TW_PLAN_SAVED);
        assert_ok(tw_plan_load(executor, kProblem.m, nullptr, saved.c_str(), plan.out()));
        return plan_number(plan, TW_PLAN_ORIGIN);
    };
    assert_int_equal(origin_after_saving(304, 2), TW_ORIGIN_LOADED);
    assert_int_equal(origin_after_saving(5'247'686, 2), TW_ORIGIN_PLANNED);
    assert_int_equal(origin_after_saving(2, 5'247'686), TW_ORIGIN_PLANNED);
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_long_string_is_refused_unread),
        cmocka_unit_test(a_message_keeps_its_cause_after_a_long_path),
        cmocka_unit_test(a_message_is_printable_whatever_a_file_holds),
        cmocka_unit_test(a_saved_plan_cannot_ask_for_millions_of_idle_workers),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

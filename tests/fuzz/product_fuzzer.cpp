// Whole products: matrices, shards or experts, with biases, joined or gated, under any plan that the library accepts,
// through each call that runs one. Every element of Y is compared with float64.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "fuzz/drawn_layer.hpp"
#include "fuzz/target.hpp"
#include "support/partitioner.hpp"
#include "support/reference.hpp"

namespace tw::fuzz {
namespace {

using namespace tw::test;

/// Indexed by tw_type.
struct ElementType {
    int32_t format;
    size_t bytes;
    double precision;
};
constexpr ElementType kTypes[] = {{TW_FORMAT_F32, 4, 1e-6}, {TW_FORMAT_F16, 2, 0x1p-10}, {TW_FORMAT_BF16, 2, 0x1p-7}};

constexpr uint8_t kPoison = 0xFF;

/// Rows of X or Y in memory.
struct Layout {
    int64_t rows;
    int64_t columns;
    int64_t gap = 0;
    int32_t type = TW_TYPE_F32;

    [[nodiscard]] size_t start(int64_t row) const { return row * (columns + gap) * kTypes[type].bytes; }
    [[nodiscard]] size_t row_bytes() const { return columns * kTypes[type].bytes; }
    [[nodiscard]] size_t bytes() const { return rows == 0 ? 0 : start(rows - 1) + row_bytes(); }
};

/// Gaussian values that every type holds exactly.
std::vector<float> activations(size_t count, size_t first) {
    static const std::vector<float> pool = [] {
        std::vector<float> values = gaussian(1 << 18, 1);
        for (float& value : values) value = std::round(value * 32) / 32;
        return values;
    }();
    assert_true(first + count <= pool.size());
    return {&pool[first], &pool[first] + count};
}

/// With no values, all of it is poison.
std::vector<uint8_t> store(const Layout& layout, std::span<const float> values) {
    std::vector<uint8_t> bytes(layout.bytes(), kPoison);
    const size_t width = kTypes[layout.type].bytes;
    for (int64_t i = 0; i < std::ssize(values); ++i) {
        auto bits = std::bit_cast<int32_t>(values[i]);
        if (layout.type == TW_TYPE_F16) bits = query<int32_t>(tw_float_to_half, values[i]);
        if (layout.type == TW_TYPE_BF16) bits >>= 16;
        std::memcpy(&bytes[layout.start(i / layout.columns) + i % layout.columns * width], &bits, width);
    }
    return bytes;
}

void compare(const Layout& layout, const std::vector<uint8_t>& y, const std::vector<Expected>& expected) {
    constexpr double kLeastHalf = 0x1p-24;
    std::vector<float> values(layout.columns);
    for (int64_t row = 0; row < layout.rows; ++row) {
        const uint8_t* first = &y[layout.start(row)];
        assert_ok(tw_dequantize(kTypes[layout.type].format, first, layout.row_bytes(), values.data(), values.size()));
        for (int64_t column = 0; column < layout.columns; ++column) {
            const auto [value, slack] = expected[row * layout.columns + column];
            const double bound = slack + (std::abs(value) + slack) * kTypes[layout.type].precision + kLeastHalf;
            if (!(std::abs(values[column] - value) <= bound)) {
                fail_with("y[%ld][%ld] is %g, not within %g of %g", row, column, values[column], bound, value);
            }
        }
        const uint8_t* next = y.data() + std::min(layout.start(row + 1), y.size());
        assert_true(std::all_of(first + layout.row_bytes(), next, [](uint8_t byte) { return byte == kPoison; }));
    }
}

std::vector<int32_t> draw_ids(Choices& choose, int64_t count, int64_t end) {
    std::minstd_rand random(1 + choose.below(255));
    const int64_t spread = choose.from(1, end + 1);
    std::vector<int32_t> ids(count);
    for (int32_t& id : ids) id = static_cast<int32_t>(end - 1 - random() % spread);
    return ids;
}

void try_lookup(Choices& choose, const DrawnLayer& layer) {
    const Matrix& table = layer.matrices.front();
    const std::vector<int32_t> ids = draw_ids(choose, choose.below(6), std::ssize(table.weights) / layer.k);
    std::vector<Expected> expected;
    for (const int32_t id : ids) {
        for (int64_t i = 0; i < layer.k; ++i) expected.push_back({id < 0 ? 0 : table.weights[id * layer.k + i], 0});
    }
    const Layout layout{std::ssize(ids), layer.k, choose.below(3), static_cast<int32_t>(choose.below(3))};
    std::vector<uint8_t> y = store(layout, {});
    if (layout.gap == 0 && layout.type == TW_TYPE_F32) {
        assert_ok(
            tw_lookup(layer.executor, ids.data(), ids.size(), reinterpret_cast<float*>(y.data()), expected.size()));
    } else {
        assert_ok(tw_execute_lookup(layer.executor, ids.data(), ids.size(), layout.type, layer.k + layout.gap, y.data(),
                                    y.size(), nullptr));
    }
    compare(layout, y, expected);
}

/// The operands of one product.
struct Batch {
    int64_t m;
    int64_t experts_per_token;
    std::vector<float> x;
    std::vector<int32_t> ids;
};

void try_simple_call(const DrawnLayer& layer, const Batch& batch) {
    const Layout layout{batch.m * batch.experts_per_token, layer.columns()};
    std::vector<uint8_t> y = store(layout, {});
    auto* floats = reinterpret_cast<float*>(y.data());
    const size_t count = y.size() / sizeof(float);
    assert_ok(layer.experts == 0
                  ? tw_matmul(layer.executor, batch.m, batch.x.data(), batch.x.size(), floats, count)
                  : tw_matmul_experts(layer.executor, batch.m, batch.experts_per_token, batch.x.data(), batch.x.size(),
                                      batch.ids.data(), batch.ids.size(), floats, count));
    compare(layout, y, layer.multiply(batch.x, batch.ids, false));
}

void set_tiling(Choices& choose, const Tile& midi, tw_plan_options* options) {
    using Geometry = Handle<tw_geometry, tw_geometry_destroy>;
    const auto geometry = [](int64_t m, int64_t n, int64_t k) {
        Geometry made;
        assert_ok(tw_geometry_create(m, n, k, 0, made.out()));
        return made;
    };
    const Geometry macro = geometry(midi.m * choose.from(1, 4), midi.n * choose.from(1, 4), midi.k * choose.from(1, 4));
    Handle<tw_tiling, tw_tiling_destroy> tiling;
    assert_ok(tw_tiling_create("drawn", TW_BACKEND_SCALAR, TW_WEIGHTS_ALONG_N, TW_FORMAT_F32, macro,
                               geometry(midi.m, midi.n, midi.k), geometry(1, 1, midi.k), tiling.out()));
    assert_ok(tw_plan_options_set_tiling(options, tiling));
}

void set_partitioner(Choices& choose, const Tile& problem, const Tile& midi, tw_plan_options* options) {
    const PartitionerOptions settings{{TW_PARTITIONER_OPTION_POLICY, choose.below(4)},
                                      {TW_PARTITIONER_OPTION_REDUCTION, choose.below(2)},
                                      {TW_PARTITIONER_OPTION_OCCUPANCY, choose.from(1, 3)},
                                      {TW_PARTITIONER_OPTION_SWIZZLE, choose.from(1, 9)},
                                      {TW_PARTITIONER_OPTION_STREAM_K_WORKERS, choose.flag() ? choose.below(12) : -1}};
    Partitioner partitioner;
    if (succeeded(partitioner.create(problem, midi, static_cast<int32_t>(choose.from(1, 9)), settings))) {
        assert_ok(tw_plan_options_set_partitioner(options, partitioner));
    }
}

/// Asks for some of a policy, a reduction, tiles and a schedule. The planner may refuse them.
void constrain(Choices& choose, const Tile& problem, tw_plan_options* options) {
    const Tile midi{choose.from(1, 24), choose.from(1, 8) << choose.below(6),
                    choose.from(1, 3) * 32 << choose.below(4)};
    const int64_t which = choose.below(16);
    if ((which & 1) != 0) assert_ok(tw_plan_options_set(options, TW_PLAN_OPTION_POLICY, choose.below(4)));
    if ((which & 2) != 0) assert_ok(tw_plan_options_set(options, TW_PLAN_OPTION_REDUCTION, choose.below(2)));
    if ((which & 4) != 0) set_tiling(choose, midi, options);
    if ((which & 8) != 0) set_partitioner(choose, problem, midi, options);
}

/// The full call's buffers. Each ends where the sanitizer watches.
struct Run {
    const tw_plan* plan;
    const tw_executor* executor;
    std::vector<uint8_t> x;
    std::vector<int32_t> ids;
    std::vector<uint8_t> y;
    std::vector<uint8_t> scratch;  ///< The workspace starts at its second byte.

    void at_once(bool has_experts) {
        assert_ok(has_experts ? tw_execute_experts(plan, executor, x.data(), x.size(), ids.data(), ids.size(), y.data(),
                                                   y.size(), scratch.data() + 1, scratch.size() - 1, nullptr)
                              : tw_execute(plan, executor, x.data(), x.size(), y.data(), y.size(), scratch.data() + 1,
                                           scratch.size() - 1, nullptr));
    }

    /// The last tasks of each phase come first.
    void in_tasks(int64_t step) {
        for (int64_t phase = 0; phase < plan_number(plan, TW_PLAN_PHASES); ++phase) {
            for (int64_t end = query(tw_plan_tasks, plan, phase); end > 0; end -= step) {
                const int64_t count = std::min(step, end);
                assert_ok(tw_execute_tasks(plan, executor, x.data(), x.size(), ids.data(), ids.size(), y.data(),
                                           y.size(), scratch.data() + 1, scratch.size() - 1, phase, end - count,
                                           count));
            }
        }
    }
};

void check_saving(const tw_plan* plan, const DrawnLayer& layer, int64_t m, const tw_plan_options* options) {
    Plan loaded;
    const std::string saved = plan_text(plan, TW_PLAN_SAVED);
    assert_ok(tw_plan_load(layer.executor, m, options, saved.c_str(), loaded.out()));
    assert_string_equal(plan_text(loaded, TW_PLAN_SAVED).c_str(), saved.c_str());
    assert_false(plan_text(loaded, TW_PLAN_EXPLANATION).empty());
}

void try_full_call(Choices& choose, const DrawnLayer& layer, const Batch& batch) {
    const Layout x{batch.m, layer.k, choose.below(4), static_cast<int32_t>(choose.below(3))};
    const Layout y{batch.m * batch.experts_per_token, layer.columns(), choose.below(4),
                   static_cast<int32_t>(choose.below(3))};
    const bool adds = choose.flag();
    const bool exact = choose.flag();
    const PlanOptions options = plan_options({{TW_PLAN_OPTION_X_TYPE, x.type},
                                              {TW_PLAN_OPTION_Y_TYPE, y.type},
                                              {TW_PLAN_OPTION_X_STRIDE, x.columns + x.gap},
                                              {TW_PLAN_OPTION_Y_STRIDE, y.columns + y.gap},
                                              {TW_PLAN_OPTION_EXACT, exact},
                                              {TW_PLAN_OPTION_ADD_TO_Y, adds},
                                              {TW_PLAN_OPTION_EXPERTS_PER_TOKEN, batch.experts_per_token},
                                              {TW_PLAN_OPTION_BATCH_INVARIANT, choose.below(4) == 0},
                                              {TW_PLAN_OPTION_THREADS, choose.below(40)}});
    const bool is_constrained = choose.flag();
    if (is_constrained) constrain(choose, {batch.m, y.columns, layer.k}, options);
    Plan plan;
    const tw_status status = tw_plan_create(layer.executor, batch.m, options, plan.out());
    if (is_constrained && !succeeded(status)) return;
    assert_ok(status);
    check_saving(plan, layer, batch.m, options);

    std::vector<Expected> expected = layer.multiply(batch.x, batch.ids, exact);
    const std::vector<float> residual = activations(adds ? expected.size() : 0, 0);
    for (size_t i = 0; i < residual.size(); ++i) {
        expected[i].value += residual[i];
        expected[i].slack += std::abs(residual[i]) * kTypes[TW_TYPE_F32].precision;
    }
    const std::vector<uint8_t> scratch(1 + plan_number(plan, TW_PLAN_WORKSPACE_BYTES), kPoison);
    Run whole{plan, layer.executor, store(x, batch.x), batch.ids, store(y, residual), scratch};
    Run parts = whole;
    whole.at_once(layer.experts > 0);
    compare(y, whole.y, expected);
    parts.in_tasks(choose.from(1, 5));
    compare(y, parts.y, expected);
    Partitioner schedule;
    assert_ok(tw_plan_partitioner(plan, schedule.out()));
    assert_true(schedule.get(TW_PARTITIONER_REDUCTION) == TW_REDUCTION_ATOMIC || parts.y == whole.y);
}

}  // namespace

/// Any bytes describe a product.
std::vector<std::string> seeds() {
    std::minstd_rand random(1);
    std::vector<std::string> inputs(100, std::string(80, '\0'));
    for (std::string& input : inputs) std::ranges::generate(input, std::ref(random));
    return inputs;
}

void try_input(std::string_view input) {
    // Keeps an input to milliseconds, so a batch is long only where the matrices are small.
    constexpr int64_t kMostMultiplies = 1 << 19;
    Choices choose{input};
    const DrawnLayer layer(choose);
    Batch batch{};
    batch.experts_per_token = layer.experts > 0 ? choose.from(1, 3) : 1;
    batch.m = choose.below(choose.flag() ? 10 : 140);
    batch.m = std::min(batch.m, 1 + kMostMultiplies / (layer.columns() * layer.k * batch.experts_per_token));
    batch.x = activations(batch.m * layer.k, choose.below(256));
    if (layer.experts > 0) batch.ids = draw_ids(choose, batch.m * batch.experts_per_token, layer.experts);
    if (layer.matrices.size() == 1) try_lookup(choose, layer);
    choose.below(4) == 0 ? try_simple_call(layer, batch) : try_full_call(choose, layer, batch);
}

}  // namespace tw::fuzz

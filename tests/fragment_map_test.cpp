#include <array>
#include <cmath>
#include <map>
#include <random>
#include <string>

#include "layout/tensor_core_shapes.hpp"
#include "support/csv.hpp"
#include "support/tensor_cores.hpp"

using namespace tw::test;

namespace {

// Kernels use the maps as compile-time constants.
static_assert(tw::fragment_map(tw::kMmaM16N8K16, tw::Operand::kA).row(5, 6) == 9);
static_assert(tw::fragment_map(tw::kMmaM16N8K16, tw::Operand::kA).column(5, 6) == 10);

using Place = std::pair<int64_t, int64_t>;

Place place_of(const Core& core, int32_t operand, int64_t lane, int64_t element) {
    return {query(tw_fragment_row, core, operand, lane, element),
            query(tw_fragment_column, core, operand, lane, element)};
}

/// Calls visit(lane, element, index in the model's array) for everything that the lanes hold.
template <class Visit>
void for_each_value(const Core& core, int32_t operand, Visit visit) {
    const int64_t elements = query(tw_fragment_get, core, operand, TW_FRAGMENT_ELEMENTS);
    const int64_t values = elements * query(tw_tensor_core_get, core, TW_TENSOR_CORE_THREADS);
    for (int64_t value = 0; value < values; ++value) visit(value / elements, value % elements, value);
}

void maps_match_tinygrads_emulator(void**) {
    const std::map<std::string, std::pair<const char*, int>> shapes{
        {"nv_k16", {"sm80", 0}},    {"nv_k8", {"sm75", 0}},     {"nv_k8_tf32", {"sm80", 5}},
        {"nv_k32", {"sm89", 6}},    {"rdna3", {"rdna3", 0}},    {"rdna4", {"rdna4", 0}},
        {"cdna_k16", {"cdna3", 2}}, {"cdna_k32", {"cdna3", 0}}, {"metal", {"metal", 0}}};
    for (const CsvRow& row : read_csv("tensor-core-fragments.csv")) {
        const auto [architecture, index] = shapes.at(row.text("shape"));
        const Core core = core_at(architecture, index);
        const std::vector<int64_t> rows = row.integers("row_by_lane");
        const std::vector<int64_t> columns = row.integers("col_by_lane");
        assert_int_equal(rows.size(), query(tw_tensor_core_get, core, TW_TENSOR_CORE_THREADS));
        for (int64_t lane = 0; lane < std::ssize(rows); ++lane) {
            assert_true(place_of(core, row.text("operand")[0] - 'A', lane, row.integer("element")) ==
                        Place(rows[lane], columns[lane]));
        }
    }
}

/// NVIDIA's layouts in closed form. A warpgroup's warps are stacked 16 rows apart.
Place nvidia_place(int32_t operand, int64_t per_register, int64_t lane, int64_t e) {
    const int64_t p = per_register;
    const int64_t group = lane / 32 * 16 + lane / 4 % 8;
    const int64_t t = lane % 4;
    if (operand == TW_OPERAND_A) return {group + 8 * (e / p % 2), p * t + e % p + 4 * p * (e / (2 * p))};
    if (operand == TW_OPERAND_B) return {p * t + e % p + 4 * p * (e / p), group};
    return {group + 8 * (e / 2 % 2), 2 * t + e % 2 + 8 * (e / 4)};
}

/// AMD's 16 x 16 layouts for int8 in closed form. RDNA3's two half-waves hold the same A and B, and alternate C's rows.
Place amd_place(int32_t operand, int64_t elements, bool is_rdna3, int64_t lane, int64_t e) {
    const int64_t along = !is_rdna3 ? elements * (lane / 16) + e : operand == TW_OPERAND_C ? 2 * e + lane / 16 : e;
    return operand == TW_OPERAND_A ? Place(lane % 16, along) : Place(along, lane % 16);
}

std::vector<Core> cores_and_every_wgmma() {
    std::vector<Core> cores = listed_cores();
    for (int64_t n = 8; n < 256; n += 8) cores.push_back(wgmma_core(n));
    for (const int64_t n : {8, 24, 48, 240}) cores.push_back(wgmma_core(n, TW_ELEMENT_I8, TW_ELEMENT_I32));
    return cores;
}

void added_units_follow_their_vendors_formulas(void**) {
    const std::map<int64_t, int64_t> per_register{{TW_ELEMENT_TF32, 1}, {TW_ELEMENT_F16, 2},  {TW_ELEMENT_BF16, 2},
                                                  {TW_ELEMENT_I8, 4},   {TW_ELEMENT_E4M3, 4}, {TW_ELEMENT_E5M2, 4}};
    std::map<std::string, int> checked;
    for (const Core& core : cores_and_every_wgmma()) {
        const std::string name = query<const char*>(tw_tensor_core_text, core, TW_TENSOR_CORE_NAME);
        const std::string family = name.substr(0, name.find('.'));
        const int64_t input = query(tw_tensor_core_get, core, TW_TENSOR_CORE_INPUT_TYPE);
        const bool is_nvidia = family == "mma" || family == "wgmma";
        if (!is_nvidia && input != TW_ELEMENT_I8) continue;
        const bool is_rdna3 = query(tw_fragment_get, core, TW_OPERAND_A, TW_FRAGMENT_COPIES) == 2;
        for (int32_t operand = TW_OPERAND_A; operand <= TW_OPERAND_C; ++operand) {
            const int64_t elements = query(tw_fragment_get, core, operand, TW_FRAGMENT_ELEMENTS);
            for_each_value(core, operand, [&](int64_t lane, int64_t e, int64_t) {
                assert_true(place_of(core, operand, lane, e) ==
                            (is_nvidia ? nvidia_place(operand, per_register.at(input), lane, e)
                                       : amd_place(operand, elements, is_rdna3, lane, e)));
            });
        }
        ++checked[family];
    }
    assert_int_equal(checked.size(), 4);
}

/// A random matrix and its fragments, checked against the map one place at a time.
struct Loaded {
    std::vector<double> matrix;
    std::vector<double> fragments;
    int64_t columns;

    Loaded(const Core& core, int32_t operand, std::mt19937& random)
        : fragments(query(tw_fragment_get, core, operand, TW_FRAGMENT_VALUES), NAN),
          columns(query(tw_fragment_get, core, operand, TW_FRAGMENT_COLUMNS)) {
        matrix.resize(columns * query(tw_fragment_get, core, operand, TW_FRAGMENT_ROWS));
        for (double& value : matrix) value = std::uniform_int_distribution(-128, 127)(random);
        assert_ok(tw_fragment_scatter(core, operand, matrix.data(), matrix.size(), fragments.data(), fragments.size()));
        for_each_value(core, operand, [&](int64_t lane, int64_t element, int64_t value) {
            const auto [row, column] = place_of(core, operand, lane, element);
            assert_true(fragments[value] == at(row, column));
        });
    }

    [[nodiscard]] double at(int64_t row, int64_t column) const { return matrix.at(row * columns + column); }
};

tw_status execute(const Core& core, const Loaded& a, const Loaded& b, Loaded& c) {
    return tw_tensor_core_execute(core, a.fragments.data(), a.fragments.size(), b.fragments.data(), b.fragments.size(),
                                  c.fragments.data(), c.fragments.size());
}

void every_map_multiplies_correctly(void**) {
    std::mt19937 random(1);
    for (const Core& core : cores_and_every_wgmma()) {
        const Loaded a(core, TW_OPERAND_A, random);
        const Loaded b(core, TW_OPERAND_B, random);
        Loaded c(core, TW_OPERAND_C, random);
        assert_ok(execute(core, a, b, c));
        std::vector<double> result(c.matrix.size(), NAN);
        assert_ok(tw_fragment_gather(core, TW_OPERAND_C, c.fragments.data(), c.fragments.size(), result.data(),
                                     result.size()));
        for (int64_t cell = 0; cell < std::ssize(result); ++cell) {
            double expected = c.matrix[cell];
            for (int64_t i = 0; i < a.columns; ++i) expected += a.at(cell / c.columns, i) * b.at(i, cell % c.columns);
            assert_true(result[cell] == expected);
        }
    }
}

void the_model_refuses_what_hardware_would_get_wrong(void**) {
    std::mt19937 random(2);
    const Core core = core_at("rdna3", 0);
    Loaded a(core, TW_OPERAND_A, random);
    const Loaded b(core, TW_OPERAND_B, random);
    Loaded c(core, TW_OPERAND_C, random);
    const std::vector<double> before = c.fragments;
    a.fragments[19 * 16 + 5] += 1;
    assert_fails(execute(core, a, b, c), TW_ERR_INVALID_ARGUMENT, "lanes 3 and 19 must hold the same A[3][5]");
    a.fragments.pop_back();
    assert_fails(execute(core, a, b, c), TW_ERR_BUFFER_TOO_SMALL, "a holds 511");
    assert_true(c.fragments == before);

    int64_t out = 0;
    assert_fails(tw_fragment_row(core, TW_OPERAND_C, 32, 0, &out), TW_ERR_INVALID_ARGUMENT, "lane 32");
    assert_fails(tw_fragment_row(core, 3, 0, 0, &out), TW_ERR_INVALID_ARGUMENT, "tw_operand");
    assert_fails(tw_fragment_column(wgmma_core(8), TW_OPERAND_B, 0, 0, &out), TW_ERR_UNSUPPORTED, "shared memory");
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(maps_match_tinygrads_emulator),
        cmocka_unit_test(added_units_follow_their_vendors_formulas),
        cmocka_unit_test(every_map_multiplies_correctly),
        cmocka_unit_test(the_model_refuses_what_hardware_would_get_wrong),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

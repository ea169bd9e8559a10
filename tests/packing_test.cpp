#include "tilewright/packing.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "support/check.hpp"
#include "support/csv.hpp"
#include "support/guarded.hpp"
#include "support/handle.hpp"
#include "support/query.hpp"

using namespace tw::test;

namespace {

using Packing = Handle<tw_packing, tw_packing_destroy>;

constexpr int16_t kPoison = -1;

Packing packing(int32_t layout, int64_t rows, int64_t columns, int64_t panel) {
    Packing result;
    assert_ok(tw_packing_create(layout, rows, columns, panel, sizeof(int16_t), result.out()));
    return result;
}

void indices_match_trueno(void**) {
    for (const CsvRow& row : read_csv("tiling-pack.csv")) {
        const int64_t outer = row.integer("outer");
        const int64_t depth = row.integer("depth");
        const Packing a = packing(TW_LAYOUT_PANEL_A, outer + 1, row.integer("kc"), row.integer("panel"));
        const Packing b = packing(TW_LAYOUT_PANEL_B, row.integer("kc"), outer + 1, row.integer("panel"));
        assert_int_equal(query(tw_packing_index, a, outer, depth), row.integer("pack_a"));
        assert_int_equal(query(tw_packing_index, b, depth, outer), row.integer("pack_b"));
    }
    assert_int_equal(query(tw_packing_index, packing(TW_LAYOUT_ROW_MAJOR, 7, 5, 0), 3, 2), 17);
    assert_int_equal(query(tw_packing_index, packing(TW_LAYOUT_COLUMN_MAJOR, 7, 5, 0), 3, 2), 17);
    assert_int_equal(query(tw_packing_index, packing(TW_LAYOUT_COLUMN_MAJOR, 7, 5, 0), 1, 4), 29);
}

void check_round_trip(int32_t layout, int64_t rows, int64_t columns, int64_t panel) {
    const Packing shape = packing(layout, rows, columns, panel);
    const int64_t stride = columns + 3;
    Guarded<int16_t> matrix((rows - 1) * stride + columns);
    std::iota(matrix.begin(), matrix.end(), 1);
    Guarded<int16_t> packed(query(tw_packing_get, shape, TW_PACKING_ELEMENTS));
    Guarded<int16_t> back(matrix.size());
    std::ranges::fill(packed, kPoison);
    std::ranges::fill(back, kPoison);
    assert_ok(tw_pack(shape, stride, matrix.data(), matrix.size_bytes(), packed.data(), packed.size_bytes()));
    assert_ok(tw_unpack(shape, stride, packed.data(), packed.size_bytes(), back.data(), back.size_bytes()));
    assert_int_equal(std::ranges::count(packed, 0), packed.size() - rows * columns);
    for (int64_t i = 0; i < std::ssize(matrix); ++i) {
        const bool is_gap = i % stride >= columns;
        assert_int_equal(back[i], is_gap ? kPoison : matrix[i]);
        if (!is_gap) assert_int_equal(packed[query(tw_packing_index, shape, i / stride, i % stride)], matrix[i]);
    }
}

void packing_follows_the_index_and_pads_with_zeros(void**) {
    for (int32_t layout = TW_LAYOUT_ROW_MAJOR; layout <= TW_LAYOUT_PANEL_B; ++layout) {
        for (const int64_t rows : {1, 6, 13}) {
            for (const int64_t columns : {1, 8, 11}) {
                for (const int64_t panel : {1, 4, 6, 16}) check_round_trip(layout, rows, columns, panel);
            }
        }
        assert_ok(tw_pack(packing(layout, INT64_MAX, 0, 4), 0, nullptr, 0, nullptr, 0));
    }
}

void bad_packings_are_refused(void**) {
    Packing bad;
    assert_fails(tw_packing_create(4, 1, 1, 1, 1, bad.out()), TW_ERR_INVALID_ARGUMENT, "tw_packing_layout");
    assert_fails(tw_packing_create(TW_LAYOUT_PANEL_A, 1, 1, 0, 1, bad.out()), TW_ERR_INVALID_ARGUMENT, "panel");
    assert_fails(tw_packing_create(TW_LAYOUT_PANEL_B, 2, 1, INT64_MAX, 1, bad.out()), TW_ERR_OVERFLOW, "packed size");
    const Packing shape = packing(TW_LAYOUT_PANEL_A, 3, 2, 4);
    std::vector<int16_t> data(16, kPoison);
    assert_fails(tw_pack(shape, 2, data.data(), 12, &data[8], 15), TW_ERR_BUFFER_TOO_SMALL, "packed holds 15");
    assert_fails(tw_pack(shape, 1, data.data(), 12, &data[8], 16), TW_ERR_INVALID_ARGUMENT, "stride");
    assert_fails(tw_pack(shape, 2, data.data(), 12, &data[5], 16), TW_ERR_INVALID_ARGUMENT, "overlaps");
    assert_int_equal(std::ranges::count(data, kPoison), data.size());
}

void the_xor_swizzle_matches_trueno(void**) {
    for (const CsvRow& row : read_csv("tiling-swizzle.csv")) {
        assert_int_equal(query(tw_swizzle_index, TW_SWIZZLE_XOR, 32, row.integer("index")), row.integer("swizzled"));
        assert_int_equal(query(tw_unswizzle_index, TW_SWIZZLE_XOR, 32, row.integer("swizzled")), row.integer("index"));
    }
    const int64_t cases[][3] = {{32, 32, 1}, {64, 32, 2}, {128, 32, 4}, {33, 1, 32}};
    for (const auto& [width, plain, swizzled] : cases) {
        assert_int_equal(query(tw_swizzle_bank_conflicts, TW_SWIZZLE_NONE, width, 0), plain);
        assert_int_equal(query(tw_swizzle_bank_conflicts, TW_SWIZZLE_XOR, width, 0), swizzled);
    }
}

void the_row_swizzle_suits_every_width(void**) {
    for (int64_t width = 1; width <= 260; ++width) {
        for (int64_t column = 0; column < width; ++column) {
            assert_int_equal(query(tw_swizzle_bank_conflicts, TW_SWIZZLE_BY_ROW, width, column), 1);
        }
        for (int64_t index = 0; index < 80 * width; index += 7) {
            const int64_t moved = query(tw_swizzle_index, TW_SWIZZLE_BY_ROW, width, index);
            assert_int_equal(moved / 32, index / 32);
            assert_int_equal(query(tw_swizzle_index, TW_SWIZZLE_BY_ROW, width, moved), index);
        }
    }
    int64_t out = 0;
    assert_fails(tw_swizzle_index(TW_SWIZZLE_BY_ROW, 0, 1, &out), TW_ERR_INVALID_ARGUMENT, "row_words");
    assert_fails(tw_swizzle_bank_conflicts(TW_SWIZZLE_XOR, 8, 8, &out), TW_ERR_INVALID_ARGUMENT, "column 8");
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(indices_match_trueno),
        cmocka_unit_test(packing_follows_the_index_and_pads_with_zeros),
        cmocka_unit_test(bad_packings_are_refused),
        cmocka_unit_test(the_xor_swizzle_matches_trueno),
        cmocka_unit_test(the_row_swizzle_suits_every_width),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

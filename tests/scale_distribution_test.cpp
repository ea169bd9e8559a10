#include "tilewright/scale_distribution.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "support/csv.hpp"
#include "support/tensor_cores.hpp"

using namespace tw::test;

namespace {

using Scales = Handle<tw_scale_distribution, tw_scale_distribution_destroy>;

int64_t get(const Scales& scales, int32_t key) {
    return query(tw_scale_distribution_get, scales, key);
}

void slots_match_composable_kernel(void**) {
    for (const CsvRow& row : read_csv("scale-distribution.csv")) {
        Scales scales;
        assert_ok(tw_scale_distribution_create(row.integer("warp_size"), row.integer("m_warps"), row.integer("n_warps"),
                                               row.integer("block_n"), row.integer("warp_n"), row.integer("x_per_q"),
                                               row.integer("y_per_tile"), scales.out()));
        assert_int_equal(get(scales, TW_SCALES_COLUMNS), row.integer("x_per_tile"));
        assert_int_equal(query(tw_scale_distribution_row, scales, row.integer("slot")), row.integer("y"));
        int64_t thread = row.integer("warp") * row.integer("warp_size");
        for (const int64_t column : row.integers("x_by_lane")) {
            assert_int_equal(query(tw_scale_distribution_column, scales, thread++, row.integer("slot")), column);
        }
    }
}

/// Each element's slot holds its own scale, no slot goes unused, and each scale has the stated number of holders.
/// `place(lane, element)` is the output within one instruction.
template <class Place>
void check_every_thread(const Scales& scales, int64_t warps_along, int64_t extent, int64_t group, Place place) {
    const int64_t lanes = get(scales, TW_SCALES_LANES);
    const int64_t threads = get(scales, TW_SCALES_THREADS);
    const int64_t last_row = get(scales, TW_SCALES_ROWS) - 1;
    std::set<int64_t> used;
    std::vector<int64_t> holders(get(scales, TW_SCALES_COLUMNS));
    for (int64_t step = 0; step < get(scales, TW_SCALES_STEPS); ++step) {
        for (int64_t element = 0; element < get(scales, TW_SCALES_ELEMENTS); ++element) {
            const int64_t slot = query(tw_scale_distribution_slot, scales, step, element, last_row);
            assert_int_equal(query(tw_scale_distribution_row, scales, slot), last_row);
            const bool is_new = used.insert(slot).second;
            for (int64_t thread = 0; thread < threads; ++thread) {
                const int64_t output =
                    (step * warps_along + thread / lanes % warps_along) * extent + place(thread % lanes, element);
                assert_int_equal(query(tw_scale_distribution_output, scales, thread, step, element), output);
                assert_int_equal(query(tw_scale_distribution_column, scales, thread, slot), output / group);
                holders.at(output / group) += is_new ? 1 : 0;
            }
        }
    }
    assert_int_equal(used.size() * (last_row + 1), get(scales, TW_SCALES_SLOTS));
    assert_int_equal(std::ranges::count(holders, get(scales, TW_SCALES_THREADS_PER_SCALE)), holders.size());
}

void exactly_the_valid_groups_are_taken(void**) {
    constexpr int64_t kBlock = 384;
    for (const int64_t lanes : {32, 64}) {
        for (const int64_t warps : {1, 3, 4}) {
            for (const int64_t width : {16, 32, 64}) {
                for (int64_t group = 1; group <= kBlock + 1; ++group) {
                    const int64_t step = warps * width;
                    const int64_t regime = group < width   ? TW_SCALES_FINE
                                           : group <= step ? TW_SCALES_MEDIUM
                                                           : TW_SCALES_COARSE;
                    const std::array nests{width % group == 0 && lanes % width == 0,
                                           group % width == 0 && step % group == 0, group % step == 0};
                    const bool valid = kBlock % step == 0 && kBlock % group == 0 && nests[regime];
                    Scales scales;
                    assert_int_equal(
                        tw_scale_distribution_create(lanes, 2, warps, kBlock, width, group, 3, scales.out()),
                        valid ? TW_OK : TW_ERR_TILE_DIVISIBILITY);
                    if (!valid) continue;
                    assert_int_equal(get(scales, TW_SCALES_REGIME), regime);
                    check_every_thread(scales, warps, width, group,
                                       [&](int64_t lane, int64_t) { return lane % width; });
                }
            }
        }
    }
}

void check_instruction(const Core& core, int32_t weights) {
    constexpr int64_t kWarps = 2;
    const auto coordinate = weights == TW_OPERAND_A ? tw_fragment_row : tw_fragment_column;
    const int64_t extent =
        query(tw_tensor_core_get, core, weights == TW_OPERAND_A ? TW_TENSOR_CORE_M : TW_TENSOR_CORE_N);
    for (const int64_t group : {int64_t{1}, int64_t{2}, int64_t{4}, int64_t{8}, extent, 2 * extent, 4 * extent}) {
        Scales scales;
        assert_ok(tw_scale_distribution_create_for(core, weights, 1, kWarps, 4 * extent, group, 2, scales.out()));
        check_every_thread(scales, kWarps, extent, group, [&](int64_t lane, int64_t element) {
            return query(coordinate, core, TW_OPERAND_C, lane, element);
        });
    }
}

void every_instruction_gets_its_own_scales(void**) {
    std::vector<Core> cores = listed_cores();
    for (const int64_t n : {8, 24, 40, 104}) cores.push_back(wgmma_core(n));
    std::set<std::string> seen;
    for (const Core& core : cores) {
        if (!seen.insert(query<const char*>(tw_tensor_core_text, core, TW_TENSOR_CORE_BITS_C)).second) continue;
        check_instruction(core, TW_OPERAND_A);
        check_instruction(core, TW_OPERAND_B);
    }
}

void bad_arguments_are_refused(void**) {
    Scales scales;
    assert_fails(tw_scale_distribution_create(64, 1, 4, 192, 16, 24, 1, scales.out()), TW_ERR_TILE_DIVISIBILITY,
                 "the group's outputs (24) must be a multiple of an instruction's outputs (16)");
    assert_fails(tw_scale_distribution_create(48, 1, 4, 64, 16, 1, 1, scales.out()), TW_ERR_INVALID_ARGUMENT,
                 "32 or 64");
    assert_fails(tw_scale_distribution_create(64, 1, 4, 64, 16, 0, 1, scales.out()), TW_ERR_INVALID_ARGUMENT,
                 "group_n");
    assert_fails(tw_scale_distribution_create_for(wgmma_core(24), TW_OPERAND_B, 1, 1, 24, 12, 1, scales.out()),
                 TW_ERR_TILE_DIVISIBILITY, "power of two");
    assert_fails(tw_scale_distribution_create_for(wgmma_core(8), TW_OPERAND_C, 1, 1, 8, 1, 1, scales.out()),
                 TW_ERR_INVALID_ARGUMENT, "A or B");
    assert_ok(tw_scale_distribution_create(64, 1, 4, 64, 16, 1, 8, scales.out()));
    int64_t out = 0;
    assert_fails(tw_scale_distribution_column(scales, 256, 0, &out), TW_ERR_INVALID_ARGUMENT, "thread 256");
    assert_fails(tw_scale_distribution_row(scales, 8, &out), TW_ERR_INVALID_ARGUMENT, "slot 8");
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(slots_match_composable_kernel),
        cmocka_unit_test(exactly_the_valid_groups_are_taken),
        cmocka_unit_test(every_instruction_gets_its_own_scales),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "tilewright/tiling.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "support/check.hpp"
#include "support/csv.hpp"
#include "support/handle.hpp"
#include "support/query.hpp"
#include "tilewright/format.h"
#include "tilewright/workgroup.h"

using namespace tw::test;

namespace {

using Geometry = Handle<tw_geometry, tw_geometry_destroy>;
using Tiling = Handle<tw_tiling, tw_tiling_destroy>;
using Index = Handle<tw_tile_index, tw_tile_index_destroy>;
using Workgroup = Handle<tw_workgroup, tw_workgroup_destroy>;
using Sides = std::array<int64_t, 3>;

const std::array<std::string, 3> kLevelNames{"macro", "midi", "micro"};

Geometry geometry(const Sides& sides, int64_t alignment = 0) {
    Geometry result;
    assert_ok(tw_geometry_create(sides[0], sides[1], sides[2], alignment, result.out()));
    return result;
}

Sides sides_of(const CsvRow& row, const std::string& prefix) {
    return {row.integer(prefix + "m"), row.integer(prefix + "n"), row.integer(prefix + "k")};
}

Tiling preset(const std::string& name) {
    Tiling result;
    assert_ok(tw_tiling_create_preset(name.c_str(), result.out()));
    return result;
}

Tiling own_tiling(const Sides& macro, const Sides& midi, const Sides& micro, int32_t format = TW_FORMAT_F32) {
    Tiling result;
    assert_ok(tw_tiling_create("mine", TW_BACKEND_SCALAR, TW_WEIGHTS_ALONG_N, format, geometry(macro, 128),
                               geometry(midi), geometry(micro), result.out()));
    return result;
}

Index index_of(const Tiling& tiling, const Sides& problem) {
    Index result;
    assert_ok(tw_tile_index_create(tiling, problem[0], problem[1], problem[2], result.out()));
    return result;
}

void geometries_match_trueno(void**) {
    const std::pair<int32_t, const char*> columns[] = {
        {TW_GEOMETRY_ELEMENTS, "elements"},        {TW_GEOMETRY_FLOPS, "flops"},
        {TW_GEOMETRY_A_BYTES, "a_bytes"},          {TW_GEOMETRY_B_BYTES, "b_bytes"},
        {TW_GEOMETRY_C_BYTES, "c_bytes"},          {TW_GEOMETRY_Q4_K_ALIGNED, "q4k_aligned"},
        {TW_GEOMETRY_Q4_0_ALIGNED, "q4_0_aligned"}};
    for (const CsvRow& row : read_csv("tiling-geometry.csv")) {
        const Geometry tile = geometry(sides_of(row, ""));
        for (const auto& [key, name] : columns) assert_int_equal(query(tw_geometry_get, tile, key), row.integer(name));
        assert_true(query<double>(tw_geometry_intensity, tile) == std::stof(row.text("intensity")));
        for (int32_t level = TW_LEVEL_MACRO; level <= TW_LEVEL_MICRO; ++level) {
            assert_int_equal(query(tw_geometry_prefetch_distance, tile, level, TW_PREFETCH_TILES),
                             row.integer("prefetch_" + kLevelNames[level]));
            // Repaired: trueno leaves C out.
            const int64_t cache = query(tw_level_get, level, TW_LEVEL_CACHE_BYTES);
            const int64_t inputs = row.integer("a_bytes") + row.integer("b_bytes");
            assert_int_equal(inputs <= cache, row.integer("fits_" + kLevelNames[level]));
            assert_int_equal(query(tw_geometry_fits, tile, cache), inputs + row.integer("c_bytes") <= cache);
        }
    }
}

void a_geometry_describes_itself(void**) {
    const Geometry tile = geometry({4, 8, 64});
    assert_string_equal(query<const char*>(tw_geometry_text, tile), "TCB(4×8×64, align=16, AI=1.33)");
    assert_int_equal(query(tw_geometry_prefetch_distance, tile, TW_LEVEL_MACRO, TW_PREFETCH_K_STEPS), 10);
    assert_int_equal(query(tw_geometry_working_set, tile, TW_FORMAT_F16, TW_FORMAT_Q8_0), 512 + 16 * 34 + 128);
    assert_int_equal(query(tw_level_get, TW_LEVEL_MICRO, TW_LEVEL_LOCALITY), 3);
    Geometry plain;
    assert_ok(tw_geometry_create_default(plain.out()));
    assert_string_equal(query<const char*>(tw_geometry_text, plain), "TCB(4×4×4, align=16, AI=1.00)");
}

void presets_match_trueno(void**) {
    const std::array<std::string, 5> backends{"CpuAvx2", "CpuAvx512", "CpuNeon", "Gpu", "Scalar"};
    int32_t count = 0;
    for (const CsvRow& row : read_csv("tiling-presets.csv")) {
        const std::string& name = row.text("preset");
        assert_string_equal(query<const char*>(tw_tiling_preset_name, count++), name.c_str());
        const Tiling tiling = preset(name);
        assert_string_equal(query<const char*>(tw_tiling_name, tiling), row.text("name").c_str());
        assert_true(backends.at(query(tw_tiling_get, tiling, TW_TILING_BACKEND)) == row.text("backend"));
        assert_int_equal(query(tw_tiling_get, tiling, TW_TILING_MIDI_PER_MACRO), row.integer("midi_per_macro"));
        assert_int_equal(query(tw_tiling_get, tiling, TW_TILING_MICRO_PER_MIDI), row.integer("micro_per_midi"));
        assert_int_equal(query(tw_tiling_get, tiling, TW_TILING_ORIENTATION), row.integer("macro_n") == 1);
        for (int32_t level = TW_LEVEL_MACRO; level <= TW_LEVEL_MICRO; ++level) {
            Geometry tile;
            assert_ok(tw_tiling_geometry(tiling, level, tile.out()));
            const Sides sides = sides_of(row, kLevelNames[level] + "_");
            for (int32_t key = TW_GEOMETRY_M; key <= TW_GEOMETRY_K; ++key) {
                assert_int_equal(query(tw_geometry_get, tile, key), sides[key]);
            }
            // Repaired: an AVX-512 vector needs 64 bytes.
            const int64_t alignment = name == "cpu_rmsnorm" ? 64 : row.integer("alignment");
            assert_int_equal(query(tw_geometry_get, tile, TW_GEOMETRY_ALIGNMENT), alignment);
            assert_ok(tw_tiling_check_cache(tiling, level, 0));
        }
        if (name == "gpu_softmax") {
            assert_fails(tw_tiling_validate(tiling), TW_ERR_TILE_DIVISIBILITY, "N, 32000 is not a multiple of 1024");
        } else {
            assert_ok(tw_tiling_validate(tiling));
        }
    }
    assert_int_equal(tw_tiling_preset_count(), count);
}

std::vector<std::string> split_at_colons(const std::string& text) {
    std::vector<std::string> parts(1);
    for (const char c : text) c == ':' ? void(parts.emplace_back()) : parts.back().push_back(c);
    return parts;
}

void validation_matches_trueno(void**) {
    for (const CsvRow& row : read_csv("tiling-validate.csv")) {
        const Sides macro = sides_of(row, "macro_");
        const Sides midi = sides_of(row, "midi_");
        const Sides micro = sides_of(row, "micro_");
        const tw_status status = tw_tiling_validate(own_tiling(macro, midi, micro));
        const std::vector<std::string> result = split_at_colons(row.text("result"));
        const auto divides = [&](int side) { return macro[side] % midi[side] == 0 && midi[side] % micro[side] == 0; };
        if (result[0] == "hierarchy") {
            assert_fails(status, TW_ERR_TILE_HIERARCHY, result[1].c_str());
        } else if (result[0] == "divisibility") {
            const std::string words = result[1] + ": in M, " + result[3] + " is not a multiple of " + result[4];
            assert_fails(status, TW_ERR_TILE_DIVISIBILITY, words.c_str());
        } else if (divides(1) && divides(2)) {
            assert_ok(status);
        } else {
            // Repaired: trueno checks only m.
            assert_fails(status, TW_ERR_TILE_DIVISIBILITY, divides(1) ? "in K" : "in N");
        }
    }
}

void the_other_three_errors_are_raised(void**) {
    assert_fails(tw_tiling_check_cache(preset("cpu_avx2_matmul"), TW_LEVEL_MIDI, 49151), TW_ERR_CACHE_OVERFLOW,
                 "the midi tile 64x64x64 needs 49152 bytes but its cache has 49151");
    assert_int_equal(query(tw_tiling_get, preset("cpu_avx2_q4k_matvec"), TW_TILING_MACRO_BYTES), 9437184 + 2 * 16384);
    assert_ok(tw_geometry_check_address(geometry({1, 1, 1}, 64), 4096));
    assert_fails(tw_geometry_check_address(geometry({1, 1, 1}, 64), 4112), TW_ERR_ALIGNMENT, "address 4112 has 16");
    Geometry tile;
    assert_fails(tw_geometry_create(1, 1, 1, 48, tile.out()), TW_ERR_ALIGNMENT, "not 48");
    assert_fails(tw_tiling_validate(own_tiling({8, 8, 256}, {8, 8, 256}, {8, 8, 64}, TW_FORMAT_Q4_K)),
                 TW_ERR_QUANT_ALIGNMENT, "Q4_K");
}

void indices_match_trueno(void**) {
    for (const CsvRow& row : read_csv("tiling-index.csv")) {
        const Index index = index_of(preset(row.text("preset")), sides_of(row, ""));
        const auto check = [&](int32_t level, const char* tile, int32_t key, const char* expected) {
            assert_int_equal(query(tw_tile_index_region, index, level, row.integer(tile), key), row.integer(expected));
        };
        check(TW_LEVEL_MACRO, "block", TW_REGION_ROW, "row");
        check(TW_LEVEL_MACRO, "block", TW_REGION_COLUMN, "col");
        check(TW_LEVEL_MACRO, "block", TW_REGION_ROWS, "actual_m");
        check(TW_LEVEL_MACRO, "block", TW_REGION_COLUMNS, "actual_n");
        check(TW_LEVEL_MACRO, "block", TW_REGION_IS_CLIPPED, "boundary");
        check(TW_LEVEL_MIDI, "midi_index", TW_REGION_ROW, "midi_row");
        check(TW_LEVEL_MIDI, "midi_index", TW_REGION_COLUMN, "midi_col");
        check(TW_LEVEL_MICRO, "micro_index", TW_REGION_ROW, "micro_row");
        check(TW_LEVEL_MICRO, "micro_index", TW_REGION_COLUMN, "micro_col");
        assert_int_equal(query(tw_tile_index_get, index, TW_TILE_INDEX_MACRO_TILES), row.integer("macro_tiles"));
        assert_int_equal(query(tw_tile_index_get, index, TW_TILE_INDEX_K_BLOCKS), row.integer("k_blocks"));
        const int64_t block = row.integer("block");
        const int64_t k_block = row.integer("k_block");
        const int64_t width = query(tw_tile_index_get, index, TW_TILE_INDEX_TILE_COLUMNS);
        assert_int_equal(query(tw_tile_index_c_offset, index, block, row.integer("stride")),
                         row.integer("linear_offset"));
        assert_int_equal(query(tw_tile_index_a_offset, index, block / width, k_block), row.integer("a_offset"));
        assert_int_equal(query(tw_tile_index_b_offset, index, k_block, block % width), row.integer("b_offset"));
    }
}

void indices_are_wide_and_checked(void**) {
    const Tiling tiling = preset("cpu_avx2_matmul");
    const Index large = index_of(tiling, {70000, 70000, 256});
    const int64_t tiles = query(tw_tile_index_get, large, TW_TILE_INDEX_MACRO_TILES);
    assert_int_equal(query(tw_tile_index_c_offset, large, tiles - 1, 70000), 4892229888);
    int64_t out = -1;
    assert_fails(tw_tile_index_c_offset(large, tiles, 70000, &out), TW_ERR_INVALID_ARGUMENT, "out of range");
    assert_fails(tw_tile_index_c_offset(large, tiles - 1, INT64_MAX, &out), TW_ERR_OVERFLOW, "offset");
    assert_fails(tw_tile_index_a_offset(large, 0, 1, &out), TW_ERR_INVALID_ARGUMENT, "k_block 1");
    assert_fails(tw_tile_index_region(index_of(tiling, {5, 0, 5}), TW_LEVEL_MACRO, 0, TW_REGION_ROW, &out),
                 TW_ERR_INVALID_ARGUMENT, "there are 0");
    assert_int_equal(out, -1);

    // The columns that trueno's 31 tiles miss.
    const Index softmax = index_of(preset("gpu_softmax"), {1, 32000, 1});
    assert_int_equal(query(tw_tile_index_get, softmax, TW_TILE_INDEX_MIDI_TILES), 32);
    assert_int_equal(query(tw_tile_index_region, softmax, TW_LEVEL_MIDI, 31, TW_REGION_COLUMNS), 256);
}

void bad_arguments_are_refused(void**) {
    Geometry tile;
    assert_fails(tw_geometry_create(4, 0, 4, 0, tile.out()), TW_ERR_INVALID_ARGUMENT, "4x0x4");
    assert_fails(tw_geometry_create(1 << 30, 1 << 30, 2, 0, tile.out()), TW_ERR_OVERFLOW, "64 bits");
    assert_fails(tw_geometry_create(1, 1, 1, 0, nullptr), TW_ERR_INVALID_ARGUMENT, "out is NULL");
    Tiling tiling;
    assert_fails(tw_tiling_create_preset("fast", tiling.out()), TW_ERR_NOT_FOUND, "cpu_rmsnorm");
    assert_fails(tw_tiling_create_preset(nullptr, tiling.out()), TW_ERR_INVALID_ARGUMENT, "preset is NULL");
    const Geometry unit = geometry({1, 1, 1});
    assert_fails(tw_tiling_create("", 5, 0, 0, unit, unit, unit, tiling.out()), TW_ERR_INVALID_ARGUMENT, "backend");
    assert_fails(tw_tiling_create("", 0, 0, 4, unit, unit, unit, tiling.out()), TW_ERR_UNSUPPORTED, "4");
    assert_fails(tw_tiling_create("", 0, 0, 0, unit, nullptr, unit, tiling.out()), TW_ERR_INVALID_ARGUMENT, "midi");
    tiling = own_tiling({2, 2, 2}, {1, 1, 1}, {1, 1, 1});
    assert_fails(tw_tiling_geometry(tiling, 3, tile.out()), TW_ERR_INVALID_ARGUMENT, "tw_level");
    assert_ok(tw_tiling_geometry(tiling, TW_LEVEL_MACRO, tile.out()));
    assert_int_equal(query(tw_geometry_get, tile, TW_GEOMETRY_ALIGNMENT), 128);
    Index index;
    assert_fails(tw_tile_index_create(tiling, -1, 1, 1, index.out()), TW_ERR_INVALID_ARGUMENT, "negative");
    assert_fails(tw_tile_index_create(tiling, INT64_MAX, 2, 1, index.out()), TW_ERR_OVERFLOW, "size of C");
}

Workgroup workgroup(int64_t x, int64_t y, int64_t subgroup_x, int64_t subgroup_y) {
    Workgroup result;
    assert_ok(tw_workgroup_create(x, y, subgroup_x, subgroup_y, result.out()));
    return result;
}

void workgroups_match_xetla_and_cover_their_tile_once(void**) {
    for (const CsvRow& row : read_csv("tile-shape.csv")) {
        const int64_t width = row.integer("wg_tile_x");
        const int64_t height = row.integer("wg_tile_y");
        const Workgroup shape = workgroup(width, height, row.integer("sg_tile_x"), row.integer("sg_tile_y"));
        assert_int_equal(query(tw_workgroup_get, shape, TW_WORKGROUP_SUBGROUPS_X), row.integer("wg_size_x"));
        assert_int_equal(query(tw_workgroup_get, shape, TW_WORKGROUP_SUBGROUPS_Y), row.integer("wg_size_y"));
        assert_int_equal(query(tw_workgroup_get, shape, TW_WORKGROUP_SUBGROUPS), row.integer("subgroups"));
        std::vector<int> visits(width * height);
        for (int64_t s = 0; s < row.integer("subgroups"); ++s) {
            const auto get = [&](int32_t key) { return query(tw_workgroup_region, shape, s, key); };
            const int64_t corner = get(TW_REGION_ROW) * width + get(TW_REGION_COLUMN);
            const int64_t columns = get(TW_REGION_COLUMNS);
            const int64_t elements = get(TW_REGION_ROWS) * columns;
            for (int64_t i = 0; i < elements; ++i) ++visits.at(corner + i / columns * width + i % columns);
        }
        assert_int_equal(std::ranges::count(visits, 1), visits.size());
    }
}

void workgroups_are_placed_and_checked(void**) {
    const Workgroup shape = workgroup(256, 256, 64, 32);
    assert_int_equal(query(tw_workgroup_region, shape, 6, TW_REGION_COLUMN), 128);
    assert_int_equal(query(tw_workgroup_region, shape, 6, TW_REGION_ROW), 32);
    assert_ok(tw_workgroup_validate(shape, 0));
    assert_fails(tw_workgroup_validate(shape, 16), TW_ERR_OVERFLOW, "4 by 8 subgroups pass the limit of 16");
    assert_fails(tw_workgroup_validate(workgroup(100, 50, 32, 16), 0), TW_ERR_TILE_DIVISIBILITY,
                 "50 is not a multiple");
    assert_fails(tw_workgroup_validate(workgroup(16, 16, 32, 32), 0), TW_ERR_TILE_HIERARCHY, "subgroup");
    Workgroup bad;
    assert_fails(tw_workgroup_create(8, 8, 0, 8, bad.out()), TW_ERR_INVALID_ARGUMENT, "subgroup_tile_x");
    assert_fails(tw_workgroup_create(INT32_MAX, 2, 1, 1, bad.out()), TW_ERR_OVERFLOW, "limit");
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(geometries_match_trueno),
        cmocka_unit_test(a_geometry_describes_itself),
        cmocka_unit_test(presets_match_trueno),
        cmocka_unit_test(validation_matches_trueno),
        cmocka_unit_test(the_other_three_errors_are_raised),
        cmocka_unit_test(indices_match_trueno),
        cmocka_unit_test(indices_are_wide_and_checked),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(workgroups_match_xetla_and_cover_their_tile_once),
        cmocka_unit_test(workgroups_are_placed_and_checked),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

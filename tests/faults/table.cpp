#include "faults/table.hpp"

#include <cstdlib>

#include "support/check.hpp"
#include "support/gguf_builder.hpp"
#include "support/query.hpp"
#include "support/reference.hpp"

#define CALL(function, ...) make_call(#function, function, {__VA_ARGS__})
#define ADD(function, ...) add(CALL(function, __VA_ARGS__))
#define MAKE(function, ...) make(CALL(function, __VA_ARGS__))
#define DESTROYER(T)                                                                                   \
    Destroyer {                                                                                        \
        #T "_destroy", describe<T*>().type, [](void* handle) { T##_destroy(static_cast<T*>(handle)); } \
    }

namespace tw::test {
namespace {

using Role = Argument::Role;

constexpr int64_t kM = 3;
constexpr int64_t kN = 18;
constexpr int64_t kK = 512;
constexpr int32_t kFormat = TW_FORMAT_Q4_K;
constexpr int32_t kThreads = 3;

/// A parameter that the call writes one value to.
const Argument result{Role::kResult, {}};

template <class T>
Argument in(const std::vector<T>& values) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
    return {Role::kInput, {bytes, bytes + values.size() * sizeof(T)}};
}

template <class T>
Argument out(int64_t count) {
    return {Role::kOutput, std::vector<uint8_t>(count * sizeof(T))};
}

Argument lax(Argument argument) {
    argument.is_lax = true;
    return argument;
}

/// NULL, for options or a stream.
Argument none() {
    return lax(std::shared_ptr<void>());
}

Argument renewed(const Call& maker) {
    Argument argument(std::shared_ptr<void>{});
    argument.renew = [maker] { return maker.run().handle; };
    return argument;
}

Call timed(Call call) {
    call.is_timed = true;
    return call;
}

template <class T>
const T* as(const Argument& argument) {
    return static_cast<const T*>(argument.handle.get());
}

struct Data {
    Data() {
        const std::string bytes(weights.begin(), weights.end());
        const std::string long_word(40, 'w');
        GgufBuilder first;
        first.split(0, 2, 2)
            .entry("a.count", TW_GGUF_U32, little_endian(uint32_t{7}))
            .entry("a.vocabulary", TW_GGUF_ARRAY,
                   gguf_array(TW_GGUF_STRING, 2) + gguf_string("a") + gguf_string(long_word))
            .tensor("experts", {kK, kN / 2, 2}, kFormat, bytes);
        folder.write("m-00002-of-00002.gguf",
                     GgufBuilder().split(1, 2, 2).tensor("dense", {kK, kN}, kFormat, bytes).bytes());
        model = folder.write("m-00001-of-00002.gguf", first.bytes());
    }

    std::vector<uint8_t> weights = random_q4k(kN, kK, 1);
    std::vector<float> x = gaussian(kM * kK, 2);
    TemporaryFolder folder;
    std::string model;
};

const Data& data() {
    static const Data made;
    return made;
}

class Table {
public:
    Table() {
        add_context();
        add_plans();
        add_fused_executors();
        add_experts();
        add_model();
        if (is_on_a_gpu()) return;
        add_threaded_plan();
        add_base();
        add_formats();
        add_tilings();
        add_layouts();
        add_partitioner();
        add_tensor_cores();
        add_scales();
    }

    std::vector<Call> calls;

private:
    void add(Call call) { calls.push_back(std::move(call)); }

    /// Adds a call, and gives the handle that it makes.
    Argument make(Call call) {
        add(std::move(call));
        return run_well(calls.back()).handle;
    }

    [[nodiscard]] Argument on_device(Argument buffer) const {
        if (is_on_a_gpu()) buffer.device = context_.handle;
        return buffer;
    }

    [[nodiscard]] Argument workspace_of(const Argument& plan) const {
        const int64_t bytes = query(tw_plan_get, as<tw_plan>(plan), TW_PLAN_WORKSPACE_BYTES);
        const Argument workspace = on_device({Role::kScratch, std::vector<uint8_t>(bytes)});
        return bytes > 0 ? workspace : lax(workspace);
    }

    void add_context() {
        ADD(tw_context_get, context_, TW_CONTEXT_UNITS, result);
        ADD(tw_context_text, context_, TW_CONTEXT_ISA, result);
        add(timed(CALL(tw_context_measure, context_, TW_LIMIT_EXACT_MULTIPLY, result)));

        const Call new_buffer = CALL(tw_buffer_create, context_, 100, result);
        const Argument buffer = make(new_buffer);
        ADD(tw_buffer_get, buffer, TW_BUFFER_BYTES, result);
        ADD(tw_buffer_write, renewed(new_buffer), 10, lax(in(std::vector<uint8_t>(90, 1))));
        ADD(tw_buffer_read, buffer, 10, lax(out<uint8_t>(90)));

        ADD(tw_executor_get, executor_, TW_EXECUTOR_N, result);
        ADD(tw_matmul, executor_, kM, x_, out<float>(kM * kN));
    }

    void add_plans() {
        const Argument options = run_well(CALL(tw_plan_options_create, result)).handle;
        const Argument plan = MAKE(tw_plan_create, executor_, kM, lax(options), result);
        ADD(tw_plan_create_for_shape, context_, kFormat, kN, kK, 0, kM, lax(options), result);
        add(timed(CALL(tw_plan_tune, executor_, 1, none(), result)));
        const Argument twin = run_well(CALL(tw_plan_create, executor_, kM, none(), result)).handle;
        ADD(tw_plan_load, executor_, kM, lax(options),
            query<const char*>(tw_plan_text, as<tw_plan>(twin), TW_PLAN_SAVED), result);
        ADD(tw_plan_get, plan, TW_PLAN_M, result);
        ADD(tw_plan_text, plan, TW_PLAN_EXPLANATION, result);
        ADD(tw_plan_text, plan, TW_PLAN_SAVED, result);
        ADD(tw_execute, plan, executor_, on_device(x_), on_device(out<float>(kM * kN)), workspace_of(plan), none());

        const Call new_options = CALL(tw_plan_options_create, result);
        add(new_options);
        ADD(tw_plan_options_set, renewed(new_options), TW_PLAN_OPTION_X_STRIDE, kK + 1);
        ADD(tw_plan_options_set_kernel, renewed(new_options), "a name too long for a short string");
        ADD(tw_plan_options_set_tiling, renewed(new_options), lax(MAKE(tw_plan_tiling, plan, result)));
        ADD(tw_plan_options_set_partitioner, renewed(new_options), lax(MAKE(tw_plan_partitioner, plan, result)));
    }

    void add_fused_executors() {
        const Argument biased = MAKE(tw_executor_with_bias, executor_, in(gaussian(kN, 5)), result);
        const Argument joined = MAKE(tw_executor_join, executor_, biased, result);
        const Argument gated = MAKE(tw_executor_gate, biased, executor_, TW_ACTIVATION_GELU, result);
        const Argument shard =
            MAKE(tw_executor_create_shard, context_, kFormat, kN, kK, weights_, 0, 1, kN - 1, kK / 2, kK / 2, result);
        ADD(tw_matmul, joined, kM, x_, out<float>(kM * 2 * kN));
        ADD(tw_matmul, gated, kM, x_, out<float>(kM * kN));
        ADD(tw_matmul, shard, 2 * kM, x_, out<float>(2 * kM * (kN - 1)));

        const Argument rows = lax(in(std::vector<int32_t>{kN - 1, -1}));
        ADD(tw_lookup, executor_, rows, out<float>(2 * kK));
        ADD(tw_execute_lookup, executor_, on_device(rows), TW_TYPE_F16, kK, on_device(out<uint16_t>(2 * kK)), none());
    }

    void add_experts() {
        constexpr int64_t kRows = kN / 2;
        const Argument stack = MAKE(tw_executor_create_experts, context_, kFormat, kRows, kK, weights_, 0, 2, result);
        const Argument ids = in(std::vector<int32_t>{1, -1, 0});
        const Argument y = out<float>(kM * kRows);
        const Argument plan = MAKE(tw_plan_create, stack, kM, none(), result);
        ADD(tw_matmul_experts, stack, kM, 1, x_, ids, y);
        ADD(tw_execute_experts, plan, stack, on_device(x_), on_device(ids), on_device(y), workspace_of(plan), none());
        if (is_on_a_gpu()) return;
        ADD(tw_executor_read, stack, 1, kN - 1, out<uint8_t>((kN - 1) * kK / kQ4KWeights * kQ4KBytes));
        ADD(tw_plan_tasks, plan, 0, result);
        // Later phases rely on what earlier ones left in the workspace.
        ADD(tw_execute_tasks, plan, stack, x_, ids, y, workspace_of(plan), 0, 0, 1);
    }

    /// The planner would not share so small a product among threads, or split its tiles.
    void add_threaded_plan() {
        const Argument split =
            run_well(CALL(tw_partitioner_options_set, renewed(CALL(tw_partitioner_options_create, result)),
                          TW_PARTITIONER_OPTION_POLICY, TW_POLICY_SPLIT_K))
                .handle;
        const Argument schedule = MAKE(tw_partitioner_create, kM, kN, kK, 2, 32, 256, kThreads, lax(split), result);
        const Argument options =
            run_well(CALL(tw_plan_options_set_partitioner, renewed(CALL(tw_plan_options_create, result)), schedule))
                .handle;
        const Argument plan = MAKE(tw_plan_create, executor_, kM, lax(options), result);
        assert_int_equal(query(tw_plan_get, as<tw_plan>(plan), TW_PLAN_UNITS), kThreads);
        ADD(tw_execute, plan, executor_, x_, out<float>(kM * kN), workspace_of(plan), none());
        ADD(tw_execute_traced, plan, executor_, x_, out<float>(kM * kN), workspace_of(plan), table_of(schedule));
    }

    static Argument table_of(const Argument& schedule) {
        return out<int64_t>(query(tw_partitioner_get, as<tw_partitioner>(schedule), TW_PARTITIONER_SEGMENTS) *
                            TW_SEGMENT_COLUMNS);
    }

    void add_model() {
        constexpr int64_t kCount = 3;
        constexpr int64_t kVocabulary = 4;
        const Argument model = MAKE(tw_gguf_open, data().model, result);
        ADD(tw_gguf_create_executor, model, 0, 1, context_, 0, result);
        ADD(tw_gguf_create_experts, model, 0, context_, 0, result);
        ADD(tw_gguf_create_shard, model, 0, 1, context_, 0, 1, 2, kK / 2, kK / 2, result);
        if (is_on_a_gpu()) return;
        ADD(tw_matmul, MAKE(tw_gguf_create_executor, model, 1, 0, context_, TW_EXECUTOR_BORROW, result), kM, x_,
            out<float>(kM * kN));
        ADD(tw_gguf_get, model, TW_GGUF_PARTS, result);
        ADD(tw_gguf_tensor_find, model, "dense", result);
        ADD(tw_gguf_tensor_name, model, 1, result);
        ADD(tw_gguf_tensor_get, model, 1, TW_GGUF_TENSOR_BYTES, result);
        ADD(tw_gguf_tensor_size, model, 0, 2, result);
        ADD(tw_gguf_tensor_data, model, 1, result, result);
        ADD(tw_gguf_entry_find, model, "a.count", result);
        ADD(tw_gguf_entry_name, model, kCount, result);
        ADD(tw_gguf_entry_get, model, kVocabulary, TW_GGUF_ENTRY_COUNT, result);
        ADD(tw_gguf_entry_integer, model, kCount, 0, result);
        ADD(tw_gguf_entry_real, model, kCount, 0, result);
        ADD(tw_gguf_entry_text, model, kVocabulary, 1, result);
        ADD(tw_gguf_entry_data, model, kVocabulary, 1, result, result);
    }

    void add_base() {
        ADD(tw_last_error);
        ADD(tw_version);
        ADD(tw_status_name, lax(TW_ERR_IO));
        ADD(tw_half_to_float, 1, result);
        ADD(tw_float_to_half, 3, result);
        ADD(tw_fast_division, 100, 7, TW_FAST_DIVISION_QUOTIENT, result);
    }

    void add_formats() {
        const std::vector<float> row(data().x.begin(), data().x.begin() + kK);
        ADD(tw_format_count);
        ADD(tw_format_at, 2, result);
        ADD(tw_format_name, kFormat, result);
        ADD(tw_format_find, "q4_k", result);
        ADD(tw_format_get, kFormat, TW_FORMAT_BLOCK_BYTES, result);
        ADD(tw_format_bytes, kFormat, kN, kK, result);
        ADD(tw_dequantize, kFormat, weights_, out<float>(kN * kK));
        ADD(tw_quantize, kFormat, in(row), out<uint8_t>(kK / kQ4KWeights * kQ4KBytes));

        const Argument matvec = MAKE(tw_q4k_matvec_create, kN, kK, result);
        ADD(tw_q4k_matvec_get, matvec, TW_Q4K_MATVEC_FLOPS, result);
        ADD(tw_q4k_matvec_intensity, matvec, result);
        ADD(tw_q4k_matvec_row_offset, matvec, 1, result);
        ADD(tw_q4k_matvec_parallel_rows, matvec, 1 << 20, result);
        ADD(tw_q4k_matvec_tiling, matvec, result);
        ADD(tw_q4k_matvec_reference, matvec, weights_, in(row), out<float>(kN));
        ADD(tw_q4k_unpack_scales, in(std::vector<uint8_t>(TW_Q4K_SCALE_BYTES, 0x5A)), out<float>(TW_Q4K_SUB_BLOCKS),
            out<float>(TW_Q4K_SUB_BLOCKS));
    }

    void add_tilings() {
        ADD(tw_level_get, TW_LEVEL_MIDI, TW_LEVEL_CACHE_BYTES, result);
        ADD(tw_geometry_create_default, result);
        const Argument geometry = MAKE(tw_geometry_create, 4, 8, 256, 16, result);
        ADD(tw_geometry_get, geometry, TW_GEOMETRY_FLOPS, result);
        ADD(tw_geometry_intensity, geometry, result);
        ADD(tw_geometry_text, geometry, result);
        ADD(tw_geometry_working_set, geometry, TW_FORMAT_F32, kFormat, result);
        ADD(tw_geometry_fits, geometry, 1 << 15, result);
        ADD(tw_geometry_check_address, geometry, lax(64));
        ADD(tw_geometry_prefetch_distance, geometry, TW_LEVEL_MIDI, TW_PREFETCH_K_STEPS, result);

        ADD(tw_tiling_preset_count);
        ADD(tw_tiling_preset_name, 1, result);
        ADD(tw_tiling_create_preset, "cpu_avx2_matmul", result);
        const Argument tiling = MAKE(tw_tiling_create, "a name too long for a short string", TW_BACKEND_SCALAR,
                                     TW_WEIGHTS_ALONG_N, kFormat, geometry, geometry, geometry, result);
        ADD(tw_tiling_get, tiling, TW_TILING_MACRO_BYTES, result);
        ADD(tw_tiling_name, tiling, result);
        ADD(tw_tiling_geometry, tiling, TW_LEVEL_MICRO, result);
        ADD(tw_tiling_validate, tiling);
        ADD(tw_tiling_check_cache, tiling, TW_LEVEL_MIDI, 0);

        const Argument index = MAKE(tw_tile_index_create, tiling, 100, 100, 1000, result);
        ADD(tw_tile_index_get, index, TW_TILE_INDEX_MACRO_TILES, result);
        ADD(tw_tile_index_region, index, TW_LEVEL_MACRO, 0, TW_REGION_ROWS, result);
        ADD(tw_tile_index_c_offset, index, 20, 128, result);
        ADD(tw_tile_index_a_offset, index, 1, 1, result);
        ADD(tw_tile_index_b_offset, index, 1, 1, result);
    }

    void add_layouts() {
        const Argument packing = MAKE(tw_packing_create, TW_LAYOUT_PANEL_A, 5, 3, 4, 4, result);
        ADD(tw_packing_get, packing, TW_PACKING_BYTES, result);
        ADD(tw_packing_index, packing, 4, 2, result);
        ADD(tw_pack, packing, 3, in(gaussian(5 * 3, 3)), out<float>(8 * 3));
        ADD(tw_unpack, packing, 3, in(gaussian(8 * 3, 4)), out<float>(5 * 3));
        ADD(tw_swizzle_index, TW_SWIZZLE_BY_ROW, 48, 100, result);
        ADD(tw_unswizzle_index, TW_SWIZZLE_XOR, 32, 100, result);
        ADD(tw_swizzle_bank_conflicts, TW_SWIZZLE_BY_ROW, 48, 5, result);

        const Argument workgroup = MAKE(tw_workgroup_create, 64, 32, 16, 16, result);
        ADD(tw_workgroup_get, workgroup, TW_WORKGROUP_SUBGROUPS, result);
        ADD(tw_workgroup_region, workgroup, 0, TW_REGION_ROW, result);
        ADD(tw_workgroup_validate, workgroup, 0);
    }

    void add_partitioner() {
        const Call new_options = CALL(tw_partitioner_options_create, result);
        add(new_options);
        ADD(tw_partitioner_options_set_weight, renewed(new_options), TW_COST_PARTIAL_READ, 3);
        const Argument ck =
            MAKE(tw_partitioner_options_set, renewed(new_options), TW_PARTITIONER_OPTION_POLICY, TW_POLICY_CK);
        ADD(tw_partitioner_create, 100, 200, 4096, 32, 64, 64, 5, lax(ck), result);
        const Argument schedule = MAKE(tw_partitioner_create, 100, 200, 4096, 32, 64, 64, 5, none(), result);
        ADD(tw_partitioner_get, schedule, TW_PARTITIONER_GRID, result);
        ADD(tw_partitioner_worker_get, schedule, 1, TW_WORKER_SEGMENTS, result);
        ADD(tw_partitioner_tile_get, schedule, 0, TW_OUTPUT_TILE_SLOTS, result);
        ADD(tw_partitioner_iteration_get, schedule, 70, TW_ITERATION_WORKER, result);
        ADD(tw_partitioner_tile_at, schedule, 1, 2, result);
        ADD(tw_partitioner_tiles_covered, schedule, 3, 50, result);
        ADD(tw_partitioner_borders_crossed, schedule, 3, 50, result);
        ADD(tw_partitioner_workspace, schedule, 4, TW_WORKSPACE_BYTES, result);
        ADD(tw_partitioner_estimate, schedule, TW_ESTIMATE_TIME, result);
        ADD(tw_partitioner_export, schedule, table_of(schedule));
        const int64_t rows = query(tw_partitioner_worker_get, as<tw_partitioner>(schedule), 1, TW_WORKER_SEGMENTS);
        ADD(tw_partitioner_export_worker, schedule, 1, out<int64_t>(rows * TW_SEGMENT_COLUMNS));
    }

    void add_tensor_cores() {
        ADD(tw_element_name, TW_ELEMENT_BF16, result);
        ADD(tw_element_find, "bf16", result);
        ADD(tw_architecture_count);
        ADD(tw_architecture_name, 1, result);
        ADD(tw_tensor_core_count, "sm80", 0, result);
        ADD(tw_tensor_core_at, "gfx942", 0, 0, result);
        ADD(tw_tensor_core_create_wgmma, 64, TW_ELEMENT_F16, TW_ELEMENT_F32, result);
        const Argument core = MAKE(tw_tensor_core_select, "sm80", 0, TW_ELEMENT_F16, TW_ELEMENT_F32, result);
        const auto text = [&](int32_t key) {
            return query<const char*>(tw_tensor_core_text, as<tw_tensor_core>(core), key);
        };
        ADD(tw_tensor_core_create, "mine", 16, 8, 16, 32, 8, 4, 4, TW_ELEMENT_F16, TW_ELEMENT_F32,
            text(TW_TENSOR_CORE_OPTS), text(TW_TENSOR_CORE_SWIZZLE_A), text(TW_TENSOR_CORE_SWIZZLE_B), 0, 1, 1, result);
        ADD(tw_tensor_core_get, core, TW_TENSOR_CORE_K, result);
        ADD(tw_tensor_core_text, core, TW_TENSOR_CORE_BITS_A, result);
        ADD(tw_fragment_get, core, TW_OPERAND_A, TW_FRAGMENT_VALUES, result);
        ADD(tw_fragment_permutation, core, TW_OPERAND_A, out<int32_t>(11));
        ADD(tw_fragment_upcast_axes, core, TW_OPERAND_A, out<int32_t>(3));
        ADD(tw_fragment_row, core, TW_OPERAND_A, 5, 1, result);
        ADD(tw_fragment_column, core, TW_OPERAND_A, 5, 1, result);

        const auto doubles = [](int64_t count) {
            return in(std::vector<double>(data().x.begin(), data().x.begin() + count));
        };
        ADD(tw_fragment_scatter, core, TW_OPERAND_A, doubles(16 * 16), out<double>(16 * 16));
        ADD(tw_fragment_gather, core, TW_OPERAND_A, doubles(16 * 16), out<double>(16 * 16));
        ADD(tw_tensor_core_execute, core, doubles(16 * 16), doubles(16 * 8), out<double>(16 * 8));
        ADD(tw_scale_distribution_create_for, core, TW_OPERAND_B, 2, 2, 64, 16, 2, result);
    }

    void add_scales() {
        const Argument scales = MAKE(tw_scale_distribution_create, 64, 1, 4, 128, 16, 8, 2, result);
        ADD(tw_scale_distribution_get, scales, TW_SCALES_SLOTS, result);
        ADD(tw_scale_distribution_row, scales, 1, result);
        ADD(tw_scale_distribution_column, scales, 70, 1, result);
        ADD(tw_scale_distribution_slot, scales, 1, 0, 1, result);
        ADD(tw_scale_distribution_output, scales, 70, 1, 0, result);
    }

    const Argument weights_ = in(data().weights);
    const Argument x_ = in(data().x);
    const Argument context_ =
        MAKE(tw_context_create, is_on_a_gpu() ? std::getenv("TILEWRIGHT_TEST_DEVICE") : "cpu", kThreads, result);
    const Argument executor_ = MAKE(tw_executor_create, context_, kFormat, kN, kK, weights_, 0, result);
};

}  // namespace

const std::vector<Destroyer>& destroyers() {
    static const std::vector all{
        DESTROYER(tw_buffer),      DESTROYER(tw_context),
        DESTROYER(tw_executor),    DESTROYER(tw_geometry),
        DESTROYER(tw_gguf),        DESTROYER(tw_packing),
        DESTROYER(tw_partitioner), DESTROYER(tw_partitioner_options),
        DESTROYER(tw_plan),        DESTROYER(tw_plan_options),
        DESTROYER(tw_q4k_matvec),  DESTROYER(tw_scale_distribution),
        DESTROYER(tw_tensor_core), DESTROYER(tw_tile_index),
        DESTROYER(tw_tiling),      DESTROYER(tw_workgroup),
    };
    return all;
}

std::vector<Call> every_call() {
    return Table().calls;
}

bool is_on_a_gpu() {
    return std::getenv("TILEWRIGHT_TEST_DEVICE") != nullptr;
}

Outcome run_well(const Call& call) {
    Outcome outcome = call.run();
    if (outcome.status != TW_OK || !outcome.broken_promise.empty()) {
        fail_with("%s fails: %s%s", call.text().c_str(), outcome.message.c_str(), outcome.broken_promise.c_str());
    }
    return outcome;
}

}  // namespace tw::test

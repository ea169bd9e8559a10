// Every weight format on every kernel. The products are small enough to simulate.
#include <algorithm>
#include <cmath>
#include <random>

#include "cli/support/random_blocks.hpp"
#include "gpu/catalogue.hpp"
#include "gpu/rig.hpp"
#include "support/partitioner.hpp"
#include "support/query.hpp"

using namespace tw;
using namespace tw::test;

namespace {

int64_t block_weights(int32_t format) {
    return query(tw_format_get, format, TW_FORMAT_BLOCK_WEIGHTS);
}

struct Matrix {
    Matrix(int32_t id, std::vector<uint8_t> blocks, int64_t depth, uint32_t flags = 0)
        : format(id),
          k(depth),
          weights(std::move(blocks)),
          executor(make_executor(test_gpu(), format, weights, k, flags)) {}

    Matrix(int32_t id, int64_t n, int64_t depth, uint32_t flags = 0)
        : Matrix(id, cli::random_blocks(id, n, depth), depth, flags) {}

    void check(int64_t m, const Setup& setup, double bound = kGaussianBound) const {
        expect_accurate(executor, weights, gaussian(m * k, m), setup, bound);
    }

    int32_t format;
    int64_t k;
    std::vector<uint8_t> weights;
    Executor executor;
};

/// Blocks of random bytes whose weights are finite and no larger than `most`.
std::vector<uint8_t> wild_blocks(int32_t format, int64_t n, int64_t k, float most) {
    const int64_t bytes = query(tw_format_get, format, TW_FORMAT_BLOCK_BYTES);
    std::vector<uint8_t> blocks(query(tw_format_bytes, format, n, k));
    std::vector<float> values(block_weights(format));
    std::minstd_rand random;
    for (auto block = blocks.begin(); block != blocks.end(); block += bytes) {
        do {
            std::generate_n(block, bytes, [&] { return random() >> 8; });
            assert_ok(tw_dequantize(format, &*block, bytes, values.data(), values.size()));
        } while (!std::ranges::all_of(values, [&](float value) { return std::abs(value) <= most; }));
    }
    return blocks;
}

void it_runs_what_the_cpu_runs(void** /*state*/) {
    const Context cpu = open_context("cpu", 1);
    for (int32_t index = 0; index < tw_format_count(); ++index) {
        const auto format = query<int32_t>(tw_format_at, index);
        const auto status = [&](tw_context* context) {
            Plan plan;
            return tw_plan_create_for_shape(context, format, 1, 256, 0, 1, nullptr, plan.out());
        };
        const bool is_listed = std::ranges::count(gpu::kFormats, format, &gpu::GpuFormat::id) > 0;
        assert_int_equal(status(test_gpu()), is_listed ? TW_OK : TW_ERR_UNSUPPORTED);
        assert_true(is_listed || status(cpu) != TW_OK);
    }
}

/// Each token picks out one column, from a whole unit and from a short one.
void packing_loses_nothing(void** /*state*/) {
    constexpr int64_t kN = 17;
    for (const gpu::GpuFormat& format : gpu::kFormats) {
        const int64_t k = has_tails(format.group) ? gpu::kStepDepth + gpu::kCoupleDepth : gpu::kStepDepth;
        const Matrix matrix(format.id, wild_blocks(format.id, kN, k, 3e38F), k, TW_EXECUTOR_EXACT);
        std::vector<float> decoded(kN * k);
        assert_ok(tw_dequantize(format.id, matrix.weights.data(), matrix.weights.size(), decoded.data(), kN * k));
        std::vector<float> x(k * k);
        for (int64_t i = 0; i < k; ++i) x[i * k + i] = 1;
        const std::vector<float> y = run(matrix.executor, x);
        for (int64_t i = 0; i < k * kN; ++i) {
            if (y[i] != decoded[i % kN * k + i / kN])
                fail_with("format %d has a wrong weight %ld in row %ld", format.id, i / kN, i % kN);
        }
    }
}

void packing_adds_nothing(void** /*state*/) {
    for (const gpu::GpuFormat& format : gpu::kFormats) {
        const Matrix matrix(format.id, 2 * gpu::kUnitRows, has_tails(format.group) ? 32 : 256);
        assert_int_equal(query(tw_executor_get, matrix.executor, TW_EXECUTOR_HELD_BYTES), matrix.weights.size());
    }
}

/// Each warp of the small kernel needs shared memory for a unit and for its tokens.
bool lacks_room(int32_t format, const gpu::KernelShape& shape) {
    const auto unit = static_cast<int>(query(tw_format_bytes, format, gpu::kUnitRows, gpu::kStepDepth));
    return shape.family == gpu::Family::kSmall &&
           shape.warps * gpu::SmallLayout(unit, 1, shape.tokens, gpu::kUnitRows).bytes >=
               query(tw_context_get, test_gpu(), TW_CONTEXT_MIDI_BYTES);
}

/// Rows end in a short unit where the format allows, and two workers cut through a tile.
void every_tile_is_right_in_every_type(void** /*state*/) {
    for (const gpu::GpuFormat& format : gpu::kFormats) {
        constexpr int64_t kN = 19;
        const Matrix matrix(format.id, kN, has_tails(format.group) ? 576 : 512);
        const std::vector<std::string> kernels = fast_kernels(format.id);
        for (const gpu::KernelShape& shape : gpu::kKernels) {
            const char* name = family_name(shape.family);
            if (!shape.serves(format.group) || std::ranges::count(kernels, name) == 0) continue;
            const Tile tile{shape.tokens, shape.strips == 0 ? gpu::kUnitRows : shape.rows(), gpu::kStepDepth};
            const Tile problem{tile.m, kN, matrix.k};
            const Partitioner whole(problem, tile, 1);
            const Partitioner split(problem, tile, 4,
                                    PartitionerOptions{{TW_PARTITIONER_OPTION_POLICY, TW_POLICY_SPLIT_K}});
            if (lacks_room(format.id, shape)) continue;
            matrix.check(tile.m, {TW_TYPE_F16, TW_TYPE_F32, name, {}, whole});
            matrix.check(tile.m, {TW_TYPE_BF16, TW_TYPE_F32, name, {}, split});
            if (shape.family == gpu::Family::kSmall) matrix.check(tile.m, {TW_TYPE_F32, TW_TYPE_F32, name, {}, whole});
        }
    }
}

/// The gaps between X's rows hold NaNs, so nothing past a row's end may count.
void no_depth_loses_its_tail(void** /*state*/) {
    const auto check = [](int32_t format, int64_t k) {
        const Matrix matrix(format, 21, k);
        for (const std::string& kernel : fast_kernels(format)) {
            for (const tw_type type : {TW_TYPE_F32, TW_TYPE_F16}) matrix.check(3, {type, type, kernel, {}, nullptr, 8});
        }
        matrix.check(3, {.kernel = "exact", .gap = 1}, kExactBound);
    };
    for (const int64_t k : {32, 96, 128, 224, 896}) check(TW_FORMAT_Q5_0, k);
    for (const int64_t k : {1, 7, 33, 64, 333}) check(TW_FORMAT_F16, k);
    check(TW_FORMAT_F32, 259);
    Matrix(TW_FORMAT_Q8_0, 35, 10944).check(2, {});
}

/// What lies past a short unit is the next strip.
void a_bad_row_touches_no_other(void** /*state*/) {
    constexpr int64_t kK = 64;
    for (const int32_t format : {TW_FORMAT_Q4_0, TW_FORMAT_F16}) {
        std::vector<uint8_t> weights = cli::random_blocks(format, 2 * gpu::kUnitRows, kK);
        std::fill(weights.begin() + std::ssize(weights) / 2, weights.end(), 0xFF);
        const Matrix matrix(format, weights, kK);
        for (const std::string& kernel : fast_kernels(format)) {
            const std::vector<float> y = run(matrix.executor, gaussian(kK, 1), {.kernel = kernel});
            for (int row = 0; row < std::ssize(y); ++row) assert_true(std::isfinite(y[row]) == (row < gpu::kUnitRows));
        }
    }
}

void borrowed_blocks_work_at_any_address(void** /*state*/) {
    for (const gpu::GpuFormat& format : gpu::kFormats) {
        const int64_t k = round_up<int64_t>(300, block_weights(format.id));
        const std::vector<uint8_t> weights = cli::random_blocks(format.id, 19, k);
        for (const size_t offset : {0, 1}) {
            std::vector<uint8_t> shifted = weights;
            shifted.insert(shifted.begin(), offset, 0);
            const Buffer blocks(test_gpu(), shifted);
            const Executor executor = make_executor(test_gpu(), format.id, {blocks.address() + offset, weights.size()},
                                                    k, TW_EXECUTOR_BORROW | (offset == 0 ? 0 : TW_EXECUTOR_EXACT));
            expect_accurate(executor, weights, gaussian(2 * k, 1), {}, offset == 0 ? kGaussianBound : kExactBound);
        }
    }
}

void scales_and_activations_of_any_size_work(void** /*state*/) {
    // A few rows outweigh the rest, so it takes many tokens for the error to settle.
    constexpr int64_t kM = 16;
    constexpr int64_t kK = 256;
    for (const gpu::GpuFormat& format : gpu::kFormats) {
        for (const auto& [most, size] : {std::pair{1e-2F, 1e30F}, {1e8F, 1e-39F}, {1e36F, 1e-3F}}) {
            const Matrix matrix(format.id, wild_blocks(format.id, 32, kK, most), kK);
            expect_accurate(matrix.executor, matrix.weights, gaussian(kM * kK, 1, size));
            if (most < 1e30F) matrix.check(kM, {.x_type = TW_TYPE_F16});
        }
    }
}

}  // namespace

int main() {
    open_gpu_or_skip();
    const CMUnitTest tests[] = {
        cmocka_unit_test(it_runs_what_the_cpu_runs),
        cmocka_unit_test(packing_loses_nothing),
        cmocka_unit_test(packing_adds_nothing),
        cmocka_unit_test(every_tile_is_right_in_every_type),
        cmocka_unit_test(no_depth_loses_its_tail),
        cmocka_unit_test(a_bad_row_touches_no_other),
        cmocka_unit_test(borrowed_blocks_work_at_any_address),
        cmocka_unit_test(scales_and_activations_of_any_size_work),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

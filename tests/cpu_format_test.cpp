// Every weight format on every CPU kernel that this machine runs.
#include <cmath>

#include "support/corners.hpp"
#include "support/csv.hpp"
#include "support/query.hpp"

namespace {

using namespace tw::test;

constexpr int32_t kFormats[] = {TW_FORMAT_F32,  TW_FORMAT_F16,    TW_FORMAT_BF16,   TW_FORMAT_Q4_0,
                                TW_FORMAT_Q4_1, TW_FORMAT_Q5_0,   TW_FORMAT_Q5_1,   TW_FORMAT_Q8_0,
                                TW_FORMAT_Q2_K, TW_FORMAT_Q3_K,   TW_FORMAT_Q4_K,   TW_FORMAT_Q5_K,
                                TW_FORMAT_Q6_K, TW_FORMAT_IQ4_NL, TW_FORMAT_IQ4_XS, TW_FORMAT_MXFP4};
constexpr uint32_t kModes[] = {0, TW_EXECUTOR_EXACT};

void expect_accurate(int32_t format, std::span<const uint8_t> weights, std::span<const float> x, int64_t k,
                     double bound) {
    const std::vector<double> reference = reference_of(format, weights, x, k);
    on_every_kernel(format, weights, k, [&](const tw_executor* executor, bool is_exact) {
        const double error = relative_error(multiply(executor, x), reference);
        if (error > (is_exact ? kExactBound : bound))
            fail_with("format %d at k = %ld has an error of %g", format, k, error);
    });
}

void no_other_format_runs_untested(void**) {
    const Context context = open_context("cpu", 1);
    for (int32_t index = 0; index < tw_format_count(); ++index) {
        const auto format = query<int32_t>(tw_format_at, index);
        Plan plan;
        const bool runs = tw_plan_create_for_shape(context, format, 1, 256, 0, 1, nullptr, plan.out()) == TW_OK;
        assert_int_equal(runs, std::ranges::count(kFormats, format));
    }
}

void accuracy_holds_at_any_magnitude(void**) {
    constexpr int64_t kK = 4096;
    for (const int32_t format : kFormats) {
        const auto weights = tw::cli::random_blocks(format, 40, kK);
        expect_accurate(format, weights, with_outliers(9, kK, 2), kK, kOutlierBound);
        for (const float size : {1e-33F, 1.0F, 1e33F}) {
            expect_accurate(format, weights, gaussian(6 * kK, 1, size), kK, kGaussianBound);
        }
    }
}

void every_edge_of_every_format(void**) {
    constexpr std::array<int64_t, 15> kTokens{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 17, 26};
    for (const std::string& device : cpu_devices()) {
        const Context context = open_context(device, 1);
        for (const int32_t format : kFormats) {
            const int64_t block = query(tw_format_get, format, TW_FORMAT_BLOCK_WEIGHTS);
            for (const uint32_t mode : kModes) {
                // The least depth, and then one that ends inside a later block of the kernel's, if the format can.
                const Corners shallow(device, mode, format, block);
                for (const int64_t n : {1, 7, 8, 9, 17, 32, 65}) shallow.check(context, n, std::span(kTokens).first(2));
                const Corners deep(device, mode, format, (333 / block + 1) * block);
                deep.check(context, 35, kTokens);
            }
        }
    }
}

void no_depth_loses_its_tail(void**) {
    for (const int32_t format : {TW_FORMAT_Q5_0, TW_FORMAT_Q8_0, TW_FORMAT_F16, TW_FORMAT_F32}) {
        for (const int64_t k : {32, 64, 96, 160, 192, 224, 576, 896, 10944}) {
            expect_accurate(format, tw::cli::random_blocks(format, 33, k), gaussian(k < 1000 ? 9 * k : 2 * k, 3), k,
                            kGaussianBound);
        }
    }
}

/// Recorded blocks have scales of every finite size. A product with the identity must give their recorded weights.
void recorded_blocks_come_back_from_the_kernels(void**) {
    for (const CsvRow& row : read_csv("dequant.csv")) {
        const auto format = static_cast<int32_t>(row.integer("id"));
        if (std::ranges::count(kFormats, format) == 0) continue;
        const std::vector<uint8_t> block = from_hex(row.text("block"));
        const int64_t k = std::ssize(block) / query(tw_format_get, format, TW_FORMAT_BLOCK_BYTES) *
                          query(tw_format_get, format, TW_FORMAT_BLOCK_WEIGHTS);
        std::vector<float> identity(k * k);
        for (int64_t i = 0; i < k; ++i) identity[i * k + i] = 1;
        expect_accurate(format, block, identity, k, 1e-3);
    }
}

/// Weights of any exponent, and in one case of both ends at once, against activations that bring the products in range.
void every_exponent_of_mxfp4_counts(void**) {
    constexpr int64_t kN = 35;
    constexpr int64_t kK = 288;
    constexpr size_t kBlockBytes = 17;
    const auto with_exponents = [](int even_blocks, int odd_blocks) {
        std::vector<uint8_t> weights = tw::cli::random_blocks(TW_FORMAT_MXFP4, kN, kK);
        for (size_t b = 0; b < weights.size() / kBlockBytes; ++b)
            weights[b * kBlockBytes] = b % (kK / 32) % 2 == 0 ? even_blocks : odd_blocks;
        return weights;
    };
    for (const int exponent : {0, 1, 2, 60, 200, 223, 224, 240, 252}) {
        const float size = std::ldexp(1.0F, std::min(120, 128 - exponent));
        for (const int64_t m : {1, 13}) {
            expect_accurate(TW_FORMAT_MXFP4, with_exponents(exponent, std::max(exponent - 1, 0)),
                            gaussian(m * kK, 5, size), kK, kGaussianBound);
        }
    }
    std::vector<float> odd_blocks_only = gaussian(7 * kK, 6, 1e20F);
    for (size_t i = 0; i < odd_blocks_only.size(); ++i) odd_blocks_only[i] *= static_cast<float>(i % kK / 32 % 2);
    expect_accurate(TW_FORMAT_MXFP4, with_exponents(250, 3), odd_blocks_only, kK, kGaussianBound);
}

/// These bytes give the extreme quants; the activations then drive every integer sum to its bound.
void no_integer_sum_overflows(void**) {
    constexpr int64_t kK = 256;
    for (const int32_t format : kFormats) {
        const std::vector<uint8_t> usual = tw::cli::random_blocks(format, 1, kK);
        for (const uint8_t byte : {0xFF, 0x80, 0x7F, 0x00}) {
            // Each byte is replaced unless that changes the weights' size out of recognition, as a scale's would.
            std::vector<uint8_t> weights = usual;
            std::vector<float> decoded(kK);
            for (uint8_t& stored : weights) {
                const uint8_t old = std::exchange(stored, byte);
                assert_ok(tw_dequantize(format, weights.data(), weights.size(), decoded.data(), decoded.size()));
                const bool is_sane = std::ranges::all_of(decoded, [](float w) { return std::abs(w) < 10; });
                if (!is_sane) stored = old;
            }
            assert_ok(tw_dequantize(format, weights.data(), weights.size(), decoded.data(), decoded.size()));
            for (float& value : decoded) value = std::copysign(1.0F, value);
            expect_accurate(format, weights, decoded, kK, kGaussianBound);
        }
    }
}

void zeros_and_nans_stay_in_their_rows(void**) {
    constexpr int64_t kN = 20;
    constexpr int64_t kK = 512;
    std::vector<float> x = gaussian(3 * kK, 4);
    std::fill_n(&x[32], 32, 0.0F);
    std::fill_n(&x[kK], kK, 0.0F);
    x[2 * kK + 300] = INFINITY;
    for (const int32_t format : kFormats) {
        on_every_kernel(format, tw::cli::random_blocks(format, kN, kK), kK, [&](const tw_executor* executor, bool) {
            const std::vector<float> y = multiply(executor, x);
            for (int64_t i = 0; i < kN; ++i)
                assert_true(std::isnormal(y[i]) && y[kN + i] == 0 && !std::isfinite(y[2 * kN + i]));
        });
    }
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(no_other_format_runs_untested),
        cmocka_unit_test(accuracy_holds_at_any_magnitude),
        cmocka_unit_test(every_edge_of_every_format),
        cmocka_unit_test(no_depth_loses_its_tail),
        cmocka_unit_test(recorded_blocks_come_back_from_the_kernels),
        cmocka_unit_test(every_exponent_of_mxfp4_counts),
        cmocka_unit_test(no_integer_sum_overflows),
        cmocka_unit_test(zeros_and_nans_stay_in_their_rows),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

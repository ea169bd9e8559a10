// Activations and scales at the ends of their ranges, on every CPU kernel that this machine runs.
#include <cfenv>
#include <cmath>
#include <limits>

#include "support/check.hpp"
#include "support/csv.hpp"
#include "support/product.hpp"
#include "support/reference.hpp"

namespace {

using namespace tw::test;

constexpr int64_t kN = 192;
constexpr int64_t kK = 1024;

void expect_accurate(std::span<const uint8_t> weights, std::span<const float> x, int64_t k = kK) {
    const std::vector<double> reference = reference_q4k(weights, x, k);
    on_every_kernel(TW_FORMAT_Q4_K, weights, k, [&](const tw_executor* executor, bool is_exact) {
        const double bound = is_exact ? kExactBound : kGaussianBound;
        const double error = relative_error(multiply(executor, x), reference);
        if (error > bound) fail_with("the error is %g, above %g, with x[0] = %g", error, bound, x[0]);
    });
}

/// Every weight is scale * quant * d.
std::vector<uint8_t> uniform_weights(int64_t n, int64_t k, uint16_t d, int scale, int quant) {
    std::vector<uint8_t> block(kQ4KBytes, static_cast<uint8_t>(quant * 0x11));
    std::fill_n(block.begin(), 16, 0);
    block[0] = d % 256;
    block[1] = d / 256;
    std::fill_n(&block[4], 4, scale + scale / 16 * 64);
    std::fill_n(&block[12], 4, scale % 16);
    std::vector<uint8_t> weights;
    for (int64_t i = 0; i < n * k / kQ4KWeights; ++i) weights.insert(weights.end(), block.begin(), block.end());
    return weights;
}

void any_magnitude_whose_products_are_normal(void**) {
    const std::pair<double, float> sizes[] = {{1, 1e-30F},  {1, 1e30F},    {1, 1e-35F},    {1e6, 1e-41F},
                                              {1e6, 1e27F}, {3e-5, 5e37F}, {3e-5, 1e-30F}, {0.02, 1e5F}};
    for (const auto& [weight, activation] : sizes) {
        expect_accurate(random_q4k(kN, kK, 1, weight), gaussian(5 * kK, 2, activation));
    }
}

void the_largest_float_is_an_ordinary_activation(void**) {
    std::vector<float> x = gaussian(kK, 3, 1e30F);
    x[77] = std::numeric_limits<float>::max();
    expect_accurate(random_q4k(kN, kK, 4, 1e-3), x);
}

void subnormal_and_negative_scales_count(void**) {
    for (const uint16_t half : {0x0001, 0x03FF, 0x8001, 0xFBFF}) {
        std::vector<uint8_t> weights = random_q4k(kN, kK, 5);
        for (size_t at = 0; at < weights.size(); at += kQ4KBytes) {
            weights[at] = weights[at + 2] = half % 256;
            weights[at + 1] = weights[at + 3] = half / 256;
        }
        expect_accurate(weights, gaussian(40 * kK, 6));
    }
}

void large_neighbours_and_a_lone_giant(void**) {
    const auto weights = random_q4k(kN, kK, 7);
    for (const int64_t m : {1, 9, 63, 64, 65}) {
        std::vector<float> neighbours = gaussian(m * kK, 8);
        std::vector<float> giant = neighbours;
        for (int64_t row = 0; row < m; ++row) {
            std::fill_n(&neighbours[row * kK + 64], 32, 3000.0F);
            giant[row * kK + row] = 1e5F;
        }
        expect_accurate(weights, neighbours);
        expect_accurate(weights, giant);
    }
}

/// The largest quants, scales and steps at once: every integer sum is at its bound.
void no_integer_sum_overflows(void**) {
    for (const float value : {1.0F, -1.0F}) {
        expect_accurate(uniform_weights(40, kK, 0x3C00, 63, 15), std::vector<float>(3 * kK, value));
    }
    // Sub-blocks on both sides of the point where a dot stops fitting 16 bits, beside tokens that never reach it.
    std::vector<float> x = gaussian(64 * kK, 9);
    for (int64_t i = 0; i < std::ssize(x); ++i) {
        const int64_t token = i / kK;
        const float level = 0.4F + static_cast<float>(token) / 200;
        if (token % 3 != 0) x[i] = (i % 32 == 0 ? 1 : level + x[i] / 50) * (token % 2 == 0 ? 1.0F : -1.0F);
    }
    expect_accurate(uniform_weights(40, kK, 0x3C00, 63, 15), x);
    expect_accurate(random_q4k(kN, kK, 10), x);
}

void opposite_activations_cancel(void**) {
    constexpr int64_t kDepth = 4096;
    std::vector<float> x(kDepth, 64);
    std::fill(x.begin() + kDepth / 2, x.end(), -64);
    on_every_kernel(TW_FORMAT_Q4_K, uniform_weights(33, kDepth, 0x3C00, 1, 1), kDepth,
                    [&](const tw_executor* executor, bool) {
                        for (const float y : multiply(executor, x)) assert_true(std::abs(y) < 0.1F);
                    });
}

void zeros_give_exact_zeros(void**) {
    const auto weights = random_q4k(kN, kK, 11);
    std::vector<float> x = gaussian(3 * kK, 12);
    std::fill_n(&x[32], 32, 0.0F);
    std::fill_n(&x[256], 256, -0.0F);
    std::fill_n(&x[kK], kK, 0.0F);
    expect_accurate(weights, x);
    on_every_kernel(TW_FORMAT_Q4_K, weights, kK, [&](const tw_executor* executor, bool) {
        const std::vector<float> y = multiply(executor, x);
        for (int64_t i = kN; i < 2 * kN; ++i) assert_true(y[i] == 0);
    });
}

void a_nan_or_infinity_spoils_only_its_own_row(void**) {
    const std::vector<float> clean = gaussian(7 * kK, 13);
    on_every_kernel(TW_FORMAT_Q4_K, random_q4k(kN, kK, 14), kK, [&](const tw_executor* executor, bool) {
        const std::vector<float> expected = multiply(executor, clean);
        for (const float poison : {NAN, INFINITY, -INFINITY}) {
            std::vector<float> x = clean;
            x[2 * kK + 999] = poison;
            const std::vector<float> y = multiply(executor, x);
            for (int64_t i = 0; i < std::ssize(y); ++i)
                assert_true(i / kN == 2 ? !std::isfinite(y[i]) : y[i] == expected[i]);
        }
    });
}

void the_callers_rounding_mode_is_ignored_and_kept(void**) {
    const std::vector<float> x = gaussian(9 * kK, 15);
    on_every_kernel(TW_FORMAT_Q4_K, random_q4k(kN, kK, 16), kK, [&](const tw_executor* executor, bool) {
        const std::vector<float> expected = multiply(executor, x);
        std::fesetround(FE_UPWARD);
        const std::vector<float> y = multiply(executor, x);
        const volatile float tiny = 1e-30F;
        const volatile float sum = 1.0F + tiny;
        std::fesetround(FE_TONEAREST);
        assert_true(sum > 1.0F);
        assert_true(same_bits(y, expected));
    });
}

void recorded_products_match(void**) {
    for (const CsvRow& row : read_csv("q4k-matvec.csv")) {
        std::vector<float> x;
        for (const int64_t value : row.integers("x_times_64")) x.push_back(static_cast<float>(value) / 64);
        const std::vector<double> expected = row.reals("y_exact");
        for (const std::string& device : cpu_devices()) {
            const Executor executor = make_q4k_executor(open_context(device, 1), from_hex(row.text("weights")),
                                                        row.integer("k"), TW_EXECUTOR_EXACT);
            assert_true(relative_error(multiply(executor, x), expected) < kExactBound);
        }
    }
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(any_magnitude_whose_products_are_normal),
        cmocka_unit_test(the_largest_float_is_an_ordinary_activation),
        cmocka_unit_test(subnormal_and_negative_scales_count),
        cmocka_unit_test(large_neighbours_and_a_lone_giant),
        cmocka_unit_test(no_integer_sum_overflows),
        cmocka_unit_test(opposite_activations_cancel),
        cmocka_unit_test(zeros_give_exact_zeros),
        cmocka_unit_test(a_nan_or_infinity_spoils_only_its_own_row),
        cmocka_unit_test(the_callers_rounding_mode_is_ignored_and_kept),
        cmocka_unit_test(recorded_products_match),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

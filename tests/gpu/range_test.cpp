// The promises of accuracy and range, on inputs that have broken other libraries.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <functional>

#include "gpu/rig.hpp"

using namespace tw::test;

namespace {

constexpr int64_t kUnitRows = 16;
constexpr int64_t kN = 3 * kUnitRows;
constexpr int64_t kK = 4096;
constexpr int64_t kM = 9;

/// Sets d and dmin of each block to the halves that `halves(block)` gives.
std::vector<uint8_t> with_scales(std::vector<uint8_t> weights,
                                 const std::function<std::pair<int, int>(int64_t)>& halves) {
    for (int64_t block = 0; block < std::ssize(weights) / kQ4KBytes; ++block) {
        const auto [d, dmin] = halves(block);
        const int bytes[] = {d % 256, d / 256, dmin % 256, dmin / 256};
        std::ranges::copy(bytes, &weights[block * kQ4KBytes]);
    }
    return weights;
}

std::vector<uint8_t> with_scales(int d, int dmin) {
    return with_scales(random_q4k(kN, kK, 1), [=](int64_t) { return std::pair(d, dmin); });
}

void check(const std::vector<uint8_t>& weights, const std::vector<float>& x, std::initializer_list<tw_type> types,
           double bound = kGaussianBound) {
    const Executor executor = make_q4k_executor(test_gpu(), weights, kK);
    for (const std::string& kernel : fast_kernels()) {
        for (const tw_type type : types) expect_accurate(executor, weights, x, {type, TW_TYPE_F32, kernel}, bound);
    }
}

void check_all_types(const std::vector<uint8_t>& weights, const std::vector<float>& x, double bound = kGaussianBound) {
    check(weights, x, {TW_TYPE_F32, TW_TYPE_F16, TW_TYPE_BF16}, bound);
}

void outliers_and_offsets_stay_within_the_gaussian_bound(void** /*state*/) {
    const auto weights = random_q4k(kN, kK, 1);
    check_all_types(weights, with_outliers(kM, kK, 2));
    std::vector<float> x = gaussian(kM * kK, 3);
    for (int64_t row = 0; row < kM; ++row) std::fill_n(&x[row * kK + row * 64], 32, 3000);
    check_all_types(weights, x);
}

/// An outlier leaves the rest of its sub-block at one end of the quants, where decoding rounds the most.
void heavy_tailed_weights_stay_within_the_bound(void** /*state*/) {
    std::vector<float> values = gaussian(kN * kK, 1, 0.02F);
    for (size_t i = 0; i < values.size(); i += 97) values[i] *= 12;
    std::vector<uint8_t> weights(kN * kK / kQ4KWeights * kQ4KBytes);
    assert_ok(tw_quantize(TW_FORMAT_Q4_K, values.data(), values.size(), weights.data(), weights.size()));
    check_all_types(weights, gaussian(kM * kK, 2));
}

/// The same sub-block throughout, so that no error averages out: weight = d * quant - dmin.
std::vector<uint8_t> repeated_block(int d, int dmin, const std::function<int(int)>& quant) {
    constexpr int kQuantsAt = 16;
    std::vector<uint8_t> block{0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0x11, 0x11, 0x11, 0x11};
    for (int i = 0; i < kQ4KBytes - kQuantsAt; ++i) block.push_back(static_cast<uint8_t>(quant(i % 32) * 0x11));
    std::vector<uint8_t> weights;
    for (int64_t i = 0; i < kUnitRows * kK / kQ4KWeights; ++i)
        weights.insert(weights.end(), block.begin(), block.end());
    return with_scales(weights, [=](int64_t) { return std::pair(d, dmin); });
}

/// Decoding subtracts terms of about 7.5 steps, which are far larger than these weights.
void weights_near_zero_keep_their_precision(void** /*state*/) {
    constexpr int kD = 0x1C53;
    constexpr int kFifteenD = 0x2C0E;
    const std::vector<float> x = gaussian(kM * kK, 2);
    check_all_types(repeated_block(kD, 0, [](int) { return 1; }), x);
    check_all_types(repeated_block(kD, 0, [](int i) { return i == 5 ? 1 : 0; }), x);
    check_all_types(repeated_block(kD, kFifteenD, [](int i) { return 15 - i % 2; }), x);
    check_all_types(repeated_block(kD, 0, [](int) { return 0; }), x);

    // One such strip among ordinary ones, with activations that f16 could not hold.
    std::vector<uint8_t> weights = random_q4k(kN, kK, 1, 1e-4);
    std::ranges::copy(repeated_block(kD, 0, [](int) { return 1; }), weights.begin());
    for (const float size : {1e-30F, 1e30F}) check(weights, gaussian(kM * kK, 2, size), {TW_TYPE_F32, TW_TYPE_BF16});
}

/// X is zero but under the large blocks. Tokens are of very different sizes, and each is judged alone.
void tiny_activations_count_under_large_weights(void** /*state*/) {
    for (const auto& [large, small] : {std::pair{0x7BFF, 0x0001}, {0x7BFF, 0x0000}, {0x4000, 0x0800}}) {
        const auto halves = [&](int64_t block) {
            return block % 4 == 0 ? std::pair(large, large) : std::pair(small, small);
        };
        const auto weights = with_scales(random_q4k(kN, kK, 1), halves);
        const Executor executor = make_q4k_executor(test_gpu(), weights, kK);
        std::vector<float> x;
        for (const float size : {large == 0x7BFF ? 1e-43F : 1e-40F, 1.0F, 1e25F}) {
            for (const float value : gaussian(kK, 2, size)) x.push_back(x.size() / kQ4KWeights % 4 == 0 ? value : 0);
        }
        const std::vector<double> reference = reference_q4k(weights, x, kK);
        for (const std::string& kernel : fast_kernels()) {
            const std::vector<float> y = run(executor, x, {.kernel = kernel});
            for (size_t first = 0; first < y.size(); first += kN) {
                assert_true(relative_error(std::span(y).subspan(first, kN), std::span(reference).subspan(first, kN)) <=
                            kGaussianBound);
            }
        }
    }
}

void activations_of_any_size_work(void** /*state*/) {
    const auto weights = random_q4k(kN, kK, 1);
    for (const float size : {1e-30F, 1e5F, 1e30F})
        check(weights, gaussian(kM * kK, 2, size), {TW_TYPE_F32, TW_TYPE_BF16});
    for (const float size : {1e-6F, 1e4F}) check(weights, gaussian(kM * kK, 2, size), {TW_TYPE_F16});
    for (const int64_t m : {63, 64, 65}) {
        std::vector<float> x = gaussian(m * kK, 3);
        x.back() = 1e5;
        check(weights, x, {TW_TYPE_F32, TW_TYPE_BF16});
    }
}

void the_ends_of_f32_work(void** /*state*/) {
    std::vector<float> x = gaussian(kM * kK, 2);
    for (int64_t row = 0; row < kM; ++row) x[row * kK + row * 300] = FLT_MAX;
    check(random_q4k(kN, kK, 1), x, {TW_TYPE_F32});
    check(with_scales(0x7BFF, 0x7BFF), gaussian(kM * kK, 3, 1e-41F), {TW_TYPE_F32});
}

void scales_of_any_size_work(void** /*state*/) {
    for (const auto& [d, dmin] :
         {std::pair{0x0001, 0x0001}, {0x03FF, 0x03FF}, {0x7BFF, 0x7BFF}, {0xFBFF, 0x0001}, {0x0000, 0x7BFF}}) {
        check_all_types(with_scales(d, dmin), gaussian(kM * kK, 2));
    }
    check(with_scales(0x7BFF, 0x7BFF), gaussian(kM * kK, 3, 1e-30F), {TW_TYPE_F32, TW_TYPE_BF16});
}

/// X is zero wherever the weights are large, so all that shows is the precision of the tiny blocks.
void tiny_blocks_survive_beside_large_ones(void** /*state*/) {
    std::vector<float> x = gaussian(kM * kK, 2);
    for (int64_t first = 0; first < kM * kK; first += 2 * kQ4KWeights) std::fill_n(&x[first], kQ4KWeights, 0);
    for (const int large : {0x0800, 0x0C00, 0x7BFF}) {
        const auto halves = [&](int64_t block) {
            return block % 2 == 0 ? std::pair(large, large) : std::pair(0x0001, 0x0007);
        };
        check_all_types(with_scales(random_q4k(kN, kK, 1), halves), x);
    }
}

void every_finite_half_decodes_exactly(void** /*state*/) {
    constexpr int kFinite = 0x7C00;
    const auto halves = [](int64_t block) {
        const auto half = static_cast<int>(block % kFinite + block / kFinite * 0x8000);
        return std::pair(half, half);
    };
    const auto weights = with_scales(random_q4k(2 * kFinite, kQ4KWeights, 1), halves);
    const std::vector<double> decoded = decode_q4k(weights);
    constexpr int64_t kProbes = 8;
    constexpr int64_t kProbeStride = 33;
    std::vector<float> x(kProbes * kQ4KWeights);
    for (int64_t probe = 0; probe < kProbes; ++probe) x[probe * (kQ4KWeights + kProbeStride)] = 1;
    const std::vector<float> y = run(make_q4k_executor(test_gpu(), weights, kQ4KWeights, TW_EXECUTOR_EXACT), x);
    for (int64_t i = 0; i < std::ssize(y); ++i) {
        assert_true(y[i] ==
                    static_cast<float>(decoded[i % (2 * kFinite) * kQ4KWeights + i / (2 * kFinite) * kProbeStride]));
    }
}

void sums_are_kept_in_f32(void** /*state*/) {
    // d = 1, every scale and quant 1, and no minimums.
    std::vector<uint8_t> block{0x00, 0x3C, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1};
    block.resize(kQ4KBytes, 0x11);
    std::vector<uint8_t> ones;
    for (int64_t i = 0; i < kK / kQ4KWeights; ++i) ones.insert(ones.end(), block.begin(), block.end());
    std::vector<float> x(kK, 64);
    std::fill(x.begin() + kK / 2 + 1, x.end(), -64);
    check_all_types(ones, x, 0);
}

void zero_and_non_finite_rows_touch_no_other(void** /*state*/) {
    const Executor executor = make_q4k_executor(test_gpu(), random_q4k(kN, kK, 1), kK);
    const std::vector<float> plain = gaussian(kM * kK, 2);
    std::vector<float> x = plain;
    std::fill_n(&x[1 * kK], kK, 0);
    x[3 * kK + 77] = NAN;
    x[(kM - 1) * kK + 4000] = INFINITY;
    for (const std::string& kernel : fast_kernels()) {
        for (const tw_type type : kTypes) {
            const std::vector<float> expected = run(executor, plain, {type, type, kernel});
            const std::vector<float> y = run(executor, x, {type, type, kernel});
            for (int64_t i = 0; i < kM * kN; ++i) {
                const int64_t row = i / kN;
                assert_true(row == 3 || row == kM - 1 ? !std::isfinite(y[i]) : y[i] == (row == 1 ? 0 : expected[i]));
            }
        }
    }
}

}  // namespace

int main() {
    open_gpu_or_skip();
    const CMUnitTest tests[] = {
        cmocka_unit_test(outliers_and_offsets_stay_within_the_gaussian_bound),
        cmocka_unit_test(heavy_tailed_weights_stay_within_the_bound),
        cmocka_unit_test(weights_near_zero_keep_their_precision),
        cmocka_unit_test(tiny_activations_count_under_large_weights),
        cmocka_unit_test(activations_of_any_size_work),
        cmocka_unit_test(the_ends_of_f32_work),
        cmocka_unit_test(scales_of_any_size_work),
        cmocka_unit_test(tiny_blocks_survive_beside_large_ones),
        cmocka_unit_test(every_finite_half_decodes_exactly),
        cmocka_unit_test(sums_are_kept_in_f32),
        cmocka_unit_test(zero_and_non_finite_rows_touch_no_other),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

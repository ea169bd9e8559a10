// Every CPU kernel that this machine runs, at every edge of its tiles, against float64.
#include <sys/auxv.h>

#include <cmath>
#include <cstdlib>
#include <cstring>

#include "base/half.hpp"
#include "support/check.hpp"
#include "support/corners.hpp"
#include "support/product.hpp"
#include "support/reference.hpp"

namespace {

using namespace tw::test;

constexpr uint32_t kModes[] = {0, TW_EXECUTOR_EXACT};

/// What the test itself knows of the machine; under an emulator, what the script that runs it says.
std::string expected_isa() {
    if (const char* named = std::getenv("TILEWRIGHT_EXPECTED_ISA")) return named;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512vnni")) return "avx512-vnni";
    if (__builtin_cpu_supports("avxvnni")) return "avx-vnni";
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return "avx2";
#elif defined(__aarch64__)
    if ((getauxval(AT_HWCAP2) & HWCAP2_I8MM) != 0) return "neon-i8mm";
    if ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0) return "neon-dotprod";
    if ((getauxval(AT_HWCAP) & HWCAP_ASIMD) != 0) return "neon";
#endif
    return "portable";
}

std::string kernel_of(const std::string& device, uint32_t flags) {
    Plan plan;
    assert_ok(
        tw_plan_create_for_shape(open_context(device, 1), TW_FORMAT_Q4_K, 64, 256, flags, 1, nullptr, plan.out()));
    return plan_text(plan, TW_PLAN_KERNEL);
}

void dispatch_chooses_the_best_vector_kernel(void**) {
    if (std::getenv("TILEWRIGHT_EXPECTED_ISA") == nullptr) unsetenv("TILEWRIGHT_MAX_ISA");
    assert_true(kernel_of("cpu", 0) == expected_isa() + "-int8");
    assert_true(kernel_of("cpu", TW_EXECUTOR_BORROW) == expected_isa() + "-int8");
    assert_true(kernel_of("cpu", TW_EXECUTOR_EXACT) == expected_isa() + "-f32");
    setenv("TILEWRIGHT_MAX_ISA", "portable", 1);
    assert_true(kernel_of("cpu", 0) == "portable-int8");
    unsetenv("TILEWRIGHT_MAX_ISA");
}

void accuracy_is_as_promised(void**) {
    constexpr int64_t kK = 4096;
    const auto weights = random_q4k(200, kK, 1);
    const auto smooth = gaussian(24 * kK, 2);
    const auto spiky = with_outliers(24, kK, 3);
    const auto smooth_reference = reference_q4k(weights, smooth, kK);
    const auto spiky_reference = reference_q4k(weights, spiky, kK);
    for (const std::string& device : cpu_devices()) {
        for (const uint32_t mode : kModes) {
            const Executor executor = make_q4k_executor(open_context(device, 2), weights, kK, mode);
            const double smooth_error = relative_error(multiply(executor, smooth), smooth_reference);
            const double spiky_error = relative_error(multiply(executor, spiky), spiky_reference);
            print_message("%s, flags %u: errors %.2g and %.2g\n", device.c_str(), mode, smooth_error, spiky_error);
            assert_true(smooth_error <= (mode == 0 ? kGaussianBound : kExactBound));
            assert_true(spiky_error <= (mode == 0 ? kOutlierBound : kExactBound));
        }
    }
}

void every_edge_of_every_kernel(void**) {
    std::vector<int64_t> every_micro_tile;
    for (int64_t m = 0; m <= 26; ++m) every_micro_tile.push_back(m);
    for (const std::string& device : cpu_devices()) {
        const Context context = open_context(device, 1);
        for (const uint32_t mode : kModes) {
            const Corners shallow(device, mode, TW_FORMAT_Q4_K, 256);
            for (int64_t n = 1; n <= 66; ++n) shallow.check(context, n, std::array<int64_t, 2>{1, 14});
            const Corners deep(device, mode, TW_FORMAT_Q4_K, 768);
            deep.check(context, 37, every_micro_tile);
        }
    }
}

void bits_do_not_depend_on_batch_size_or_threads(void**) {
    constexpr std::array<int64_t, 12> kBatches{1, 2, 3, 9, 16, 63, 64, 65, 128, 129, 193, 400};
    for (const std::string& device : cpu_devices()) {
        for (const uint32_t mode : kModes) {
            const Corners corners(device, mode, TW_FORMAT_Q4_K, 512, 400);
            for (const int32_t threads : {2, 3, 48})
                corners.check(open_context(device, threads), Corners::kRows, kBatches);
        }
    }
}

uint16_t narrow(float value, int32_t type) {
    return type == TW_TYPE_F16 ? tw::float_to_half(value) : tw::float_to_bfloat(value);
}

void check_narrow_type(const tw_executor* executor, int32_t type, int64_t n, int64_t k) {
    constexpr int64_t kM = 7;
    const int64_t x_stride = k + 3;
    const int64_t y_stride = n + 5;
    std::vector<float> dense = gaussian(kM * k, 5);
    std::vector<uint16_t> strided((kM - 1) * x_stride + k, 0x7FFF);  // The gaps are NaN in both types.
    for (int64_t i = 0; i < kM * k; ++i) {
        const uint16_t bits = strided[i / k * x_stride + i % k] = narrow(dense[i], type);
        dense[i] = type == TW_TYPE_F16 ? tw::half_to_float(bits) : tw::bfloat_to_float(bits);
    }
    Plan plan;
    assert_ok(tw_plan_create(executor, kM,
                             plan_options({{TW_PLAN_OPTION_X_TYPE, type},
                                           {TW_PLAN_OPTION_Y_TYPE, type},
                                           {TW_PLAN_OPTION_X_STRIDE, x_stride},
                                           {TW_PLAN_OPTION_Y_STRIDE, y_stride}}),
                             plan.out()));
    const std::vector<uint8_t> y = execute_bytes(plan, executor, std::as_bytes(std::span(strided)));
    const std::vector<float> expected = multiply(executor, dense);
    assert_int_equal(y.size(), ((kM - 1) * y_stride + n) * 2);
    for (int64_t i = 0; i < std::ssize(y) / 2; ++i) {
        const bool is_gap = i % y_stride >= n;
        assert_int_equal(y[2 * i] + 256 * y[2 * i + 1],
                         is_gap ? 0xFFFF : narrow(expected[i / y_stride * n + i % y_stride], type));
    }
}

void narrow_types_and_strides_round_the_f32_result(void**) {
    constexpr int64_t kN = 53;
    constexpr int64_t kK = 512;
    const auto weights = random_q4k(kN, kK, 4);
    for (const std::string& device : cpu_devices()) {
        for (const uint32_t mode : kModes) {
            const Executor executor = make_q4k_executor(open_context(device, 1), weights, kK, mode);
            for (const int32_t type : {TW_TYPE_F16, TW_TYPE_BF16}) check_narrow_type(executor, type, kN, kK);
        }
    }
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(dispatch_chooses_the_best_vector_kernel),
        cmocka_unit_test(accuracy_is_as_promised),
        cmocka_unit_test(every_edge_of_every_kernel),
        cmocka_unit_test(bits_do_not_depend_on_batch_size_or_threads),
        cmocka_unit_test(narrow_types_and_strides_round_the_f32_result),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

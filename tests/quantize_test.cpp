#include <bit>
#include <cfenv>
#include <cmath>
#include <random>

#include "support/check.hpp"
#include "support/csv.hpp"
#include "support/guarded.hpp"
#include "support/reference.hpp"
#include "tilewright/format.h"

namespace {

using namespace tw::test;

constexpr int64_t kCount = 256 * kQ4KWeights;

std::vector<uint8_t> quantized(std::span<const float> values) {
    const Guarded<float> input(values);
    Guarded<uint8_t> blocks(values.size() / kQ4KWeights * kQ4KBytes);
    std::ranges::fill(blocks, 0xFF);
    assert_ok(tw_quantize(TW_FORMAT_Q4_K, input.data(), input.size(), blocks.data(), blocks.size()));
    return {blocks.begin(), blocks.end()};
}

/// Value i is make(g, i), for a standard normal g.
template <class Make>
std::vector<float> made_from_gaussian(Make make) {
    std::vector<float> values = gaussian(kCount, 1);
    for (int64_t i = 0; i < kCount; ++i) values[i] = static_cast<float>(make(values[i], i));
    return values;
}

template <class Make>
void expect_error_below(double bound, const char* kind, Make make) {
    const std::vector<float> values = made_from_gaussian(make);
    const std::vector<double> decoded = decode_q4k(quantized(values));
    const double error = relative_error(std::vector<float>(decoded.begin(), decoded.end()),
                                        std::vector<double>(values.begin(), values.end()));
    if (error > bound) fail_with("%s weights have an error of %g, above %g", kind, error, bound);
}

/// Each bound is below the error of ggml's quantiser on such weights.
void error_is_below_ggmls(void**) {
    const std::vector<float> other = gaussian(kCount, 2);
    expect_error_below(0.0703, "Gaussian", [](float g, int64_t) { return 0.02 * g; });
    expect_error_below(0.0703, "large", [](float g, int64_t) { return 5e5 * g; });
    expect_error_below(0.0720, "small", [](float g, int64_t) { return 1e-4 * g; });
    expect_error_below(0.0800, "tiny", [](float g, int64_t) { return 1e-6 * g; });
    expect_error_below(0.0400, "positive", [](float g, int64_t) { return std::abs(g); });
    expect_error_below(0.0020, "offset", [](float g, int64_t) { return 1 + 0.02 * g; });
    expect_error_below(0.0001, "constant", [&](float, int64_t i) { return other[i / kQ4KWeights]; });
    expect_error_below(0.0030, "stepped", [&](float, int64_t i) { return other[i / 32]; });
    expect_error_below(0.0300, "sparse", [&](float g, int64_t i) { return other[i] > 1.645 ? g : 0; });
}

void quantised_weights_survive_another_round(void**) {
    const std::vector<double> once = decode_q4k(quantized(gaussian(kCount, 3, 0.02F)));
    expect_error_below(0.0100, "quantised", [&](float, int64_t i) { return once[i]; });
    expect_error_below(0.0005, "ternary", [](float g, int64_t) { return std::clamp(std::round(g), -1.0F, 1.0F); });
}

void the_ends_of_the_range(void**) {
    for (const float tiny : {0.0F, -0.0F, 1e-45F, -1e-38F, 1e-20F}) {
        const auto values = made_from_gaussian([&](float g, int64_t) { return g * tiny; });
        for (const double weight : decode_q4k(quantized(values))) assert_true(weight == 0);
    }
    expect_error_below(0.001, "extreme", [](float g, int64_t) { return g < 0 ? -4e6 : 4e6; });
    expect_error_below(0.001, "least", [](float, int64_t) { return -4e6; });
    expect_error_below(0.001, "greatest", [](float, int64_t) { return 4e6; });
}

/// However sub-blocks differ in size and offset, a block loses no more than 16 even levels from 0 to its ends would.
void no_block_is_ruined(void**) {
    std::mt19937 random(4);
    std::uniform_real_distribution<float> exponent(-3, 3);
    std::vector<float> values = gaussian(8 * kCount, 5);
    for (size_t first = 0; first < values.size(); first += 32) {
        const float size = std::pow(10.0F, exponent(random));
        const float offset =
            std::pow(10.0F, exponent(random)) * (first / kQ4KWeights % 2 == 0 ? 1.0F : exponent(random));
        for (float& value : std::span(&values[first], 32)) value = value * size + offset;
    }
    const std::vector<double> decoded = decode_q4k(quantized(values));
    for (size_t first = 0; first < values.size(); first += kQ4KWeights) {
        const auto [low, high] = std::ranges::minmax(std::span(&values[first], kQ4KWeights));
        const double half_step = (std::max(high, 0.0F) - std::min(low, 0.0F)) / 30.0;
        double squared_error = 0;
        for (size_t i = first; i < first + kQ4KWeights; ++i) squared_error += std::pow(decoded[i] - values[i], 2);
        assert_true(squared_error <= kQ4KWeights * half_step * half_step / 3);
    }
}

void blocks_are_independent(void**) {
    const std::vector<float> values = gaussian(3 * kQ4KWeights, 6);
    const std::vector<uint8_t> middle = quantized(std::span(values).subspan(kQ4KWeights, kQ4KWeights));
    assert_memory_equal(&quantized(values)[kQ4KBytes], middle.data(), kQ4KBytes);
}

void the_callers_rounding_mode_changes_nothing(void**) {
    const std::vector<float> values = gaussian(16 * kQ4KWeights, 7);
    const std::vector<uint8_t> expected = quantized(values);
    std::fesetround(FE_UPWARD);
    const std::vector<uint8_t> blocks = quantized(values);
    const int mode_after = std::fegetround();
    std::fesetround(FE_TONEAREST);
    assert_true(blocks == expected && mode_after == FE_UPWARD);
}

void bad_input_is_refused_and_nothing_is_written(void**) {
    std::vector<float> values(2 * kQ4KWeights);
    std::vector<uint8_t> blocks(2 * kQ4KBytes, 7);
    const auto run = [&](int32_t format, size_t count, size_t bytes) {
        return tw_quantize(format, values.data(), count, blocks.data(), bytes);
    };
    assert_fails(run(TW_FORMAT_Q4_K, 500, 288), TW_ERR_QUANT_ALIGNMENT, "500");
    assert_fails(run(TW_FORMAT_Q4_K, 512, 287), TW_ERR_BUFFER_TOO_SMALL, "287");
    assert_fails(run(TW_FORMAT_Q6_K, 256, 288), TW_ERR_UNSUPPORTED, "Q6_K");
    assert_fails(tw_quantize(TW_FORMAT_Q4_K, nullptr, 256, blocks.data(), 288), TW_ERR_INVALID_ARGUMENT, "NULL");
    assert_fails(tw_quantize(TW_FORMAT_Q4_K, values.data(), 256, values.data(), 288), TW_ERR_INVALID_ARGUMENT,
                 "overlap");
    values.back() = NAN;
    assert_fails(run(TW_FORMAT_Q4_K, 512, 288), TW_ERR_INVALID_ARGUMENT, "values[511] is NaN");
    values.back() = -INFINITY;
    assert_fails(run(TW_FORMAT_Q4_K, 512, 288), TW_ERR_INVALID_ARGUMENT, "values[511] is infinite");
    values.back() = -4.1e6F;
    assert_fails(run(TW_FORMAT_Q4_K, 512, 288), TW_ERR_INVALID_ARGUMENT, "values[511] is beyond the range");
    assert_int_equal(std::ranges::count(blocks, 7), blocks.size());
    assert_ok(tw_quantize(TW_FORMAT_Q4_K, nullptr, 0, nullptr, 0));
}

void eight_bit_blocks_have_ggmls_bytes(void**) {
    constexpr size_t kDigits = 8;
    for (const tw::test::CsvRow& row : tw::test::read_csv("activation-quant.csv")) {
        const auto format = static_cast<int32_t>(row.integer("id"));
        std::vector<float> values;
        for (size_t at = 0; at < row.text("values").size(); at += kDigits) {
            const auto bits = static_cast<uint32_t>(std::stoul(row.text("values").substr(at, kDigits), nullptr, 16));
            values.push_back(std::bit_cast<float>(bits));
        }
        const std::vector<uint8_t> expected = tw::test::from_hex(row.text("block"));
        std::vector<uint8_t> block(expected.size(), 7);
        const auto run = [&] { return tw_quantize(format, values.data(), values.size(), block.data(), block.size()); };
        assert_ok(run());
        assert_true(block == expected);
        for (const float nothing : {0.0F, 1e-44F}) {
            std::ranges::fill(values, nothing);
            assert_ok(run());
            assert_int_equal(std::ranges::count(block, 0), block.size());
        }
        values[3] = NAN;
        assert_fails(run(), TW_ERR_INVALID_ARGUMENT, "values[3] is NaN");
    }
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(error_is_below_ggmls),
        cmocka_unit_test(quantised_weights_survive_another_round),
        cmocka_unit_test(the_ends_of_the_range),
        cmocka_unit_test(no_block_is_ruined),
        cmocka_unit_test(blocks_are_independent),
        cmocka_unit_test(the_callers_rounding_mode_changes_nothing),
        cmocka_unit_test(eight_bit_blocks_have_ggmls_bytes),
        cmocka_unit_test(bad_input_is_refused_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

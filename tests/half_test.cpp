#include "base/half.hpp"

#include <cmath>

#include "support/check.hpp"

namespace {

constexpr uint16_t kLargestFiniteHalf = 0x7BFF;

void every_half_widens_exactly(void**) {
    for (uint16_t half = 0; half <= kLargestFiniteHalf; ++half) {
        const int exponent = half / 1024;
        const int fraction = half % 1024;
        const double value = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
        assert_true(tw::half_to_float(half) == value);
        assert_int_equal(tw::float_bits(tw::half_to_float(half | 0x8000)), tw::float_bits(static_cast<float>(-value)));
    }
    assert_true(tw::half_to_float(0xFC00) == -INFINITY);
    assert_int_equal(tw::float_bits(tw::half_to_float(0xFC01)), 0x7FC00000);
}

void narrowing_rounds_to_nearest_even(void**) {
    for (uint16_t half = 0; half < kLargestFiniteHalf; ++half) {
        const float middle = (tw::half_to_float(half) + tw::half_to_float(half + 1)) / 2;
        assert_int_equal(tw::float_to_half(tw::half_to_float(half)), half);
        assert_int_equal(tw::float_to_half(std::nextafter(middle, 0.0F)), half);
        assert_int_equal(tw::float_to_half(middle), half + half % 2);
        assert_int_equal(tw::float_to_half(-std::nextafter(middle, INFINITY)), 0x8000 + half + 1);
    }
    assert_int_equal(tw::float_to_half(65520.0F), 0x7C00);
    assert_true(std::isnan(tw::half_to_float(tw::float_to_half(NAN))));
    assert_int_equal(tw::float_to_bfloat(tw::float_from_bits(0x3F808000)), 0x3F80);
    assert_int_equal(tw::float_to_bfloat(tw::float_from_bits(0x3F818000)), 0x3F82);
    assert_true(std::isnan(tw::bfloat_to_float(tw::float_to_bfloat(tw::float_from_bits(0x7FFFFFFF)))));
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(every_half_widens_exactly),
        cmocka_unit_test(narrowing_rounds_to_nearest_even),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Kinds of input that have broken other libraries, in every format: on each CPU kernel that this machine runs, or on
// the GPU that TILEWRIGHT_TEST_DEVICE names.
#include <bit>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <map>

#include "base/half.hpp"
#include "cli/support/random_blocks.hpp"
#include "support/buffer.hpp"
#include "support/decoder.hpp"
#include "support/process.hpp"
#include "support/product.hpp"
#include "support/query.hpp"

namespace {

using namespace tw::test;
using Weights = std::vector<uint8_t>;

constexpr int64_t kK = 512;
const char* const gpu = std::getenv("TILEWRIGHT_TEST_DEVICE");

struct Kernel {
    tw_context* context;
    const KnownFormat& format;
    uint32_t flags;

    [[nodiscard]] double bound() const { return flags == TW_EXECUTOR_EXACT ? kExactBound : kGaussianBound; }

    [[nodiscard]] Executor load(const Weights& weights, int64_t k) const {
        return make_executor(context, format.id, weights, k, flags);
    }

    /// The full call, with the workspace and Y full of 0xFF. In bf16, X is first rounded to that.
    std::vector<float> run(const tw_executor* executor, std::span<const float> x, tw_type x_type = TW_TYPE_F32,
                           bool is_invariant = false) const {
        const int64_t m = std::ssize(x) / query(tw_executor_get, executor, TW_EXECUTOR_K);
        Plan plan;
        assert_ok(tw_plan_create(
            executor, m,
            plan_options({{TW_PLAN_OPTION_X_TYPE, x_type}, {TW_PLAN_OPTION_BATCH_INVARIANT, is_invariant}}),
            plan.out()));
        std::vector<uint16_t> bfloats(x_type == TW_TYPE_BF16 ? x.size() : 0);
        std::ranges::transform(x.first(bfloats.size()), bfloats.begin(), tw::float_to_bfloat);
        const void* elements = x_type == TW_TYPE_BF16 ? static_cast<const void*>(bfloats.data()) : x.data();
        const Buffer input(context,
                           {static_cast<const uint8_t*>(elements), size_t(plan_number(plan, TW_PLAN_X_BYTES))});
        const Buffer output(context, Weights(plan_number(plan, TW_PLAN_Y_BYTES), 0xFF));
        const Buffer workspace(context, Weights(plan_number(plan, TW_PLAN_WORKSPACE_BYTES), 0xFF));
        assert_ok(tw_execute(plan, executor, input.address(), input.size(), output.address(), output.size(),
                             workspace.address(), workspace.size(), nullptr));
        std::vector<float> y(output.size() / sizeof(float));
        assert_ok(tw_buffer_read(output, 0, y.data(), output.size()));
        return y;
    }

    void expect(bool holds, const char* what, int64_t number) const {
        if (holds) return;
        fail_with("%s on %s, flags %u: %s %ld", query<const char*>(tw_format_name, format.id),
                  query<const char*>(tw_context_text, context, TW_CONTEXT_ISA), flags, what, number);
    }
};

const std::vector<std::string>& devices() {
    static const std::vector<std::string> named = gpu != nullptr ? std::vector<std::string>{gpu} : cpu_devices();
    return named;
}

bool runs(const tw_context* context, int32_t format, int64_t k, uint32_t flags = 0) {
    return tw_plan_create_for_shape(context, format, 1, k, flags, 1, nullptr, Plan().out()) != TW_ERR_UNSUPPORTED;
}

/// Calls check(kernel) for each device, mode and format.
void for_each_kernel(const std::function<void(const Kernel&)>& check, int32_t threads = 1) {
    for (const std::string& device : devices()) {
        const Context context = open_context(device, threads);
        for (const KnownFormat& format : known_formats()) {
            if (!runs(context, format.id, kK)) continue;
            for (const uint32_t flags : {0U, uint32_t{TW_EXECUTOR_EXACT}}) check({context, format, flags});
        }
    }
}

/// `count` items of `size` elements, which go round and round those of `values`.
template <class T>
std::vector<T> repeated(const std::vector<T>& values, int64_t count, int64_t size) {
    std::vector<T> all(count * size);
    for (size_t at = 0; at < all.size(); at += values.size()) {
        std::copy_n(values.begin(), std::min(values.size(), all.size() - at), &all[at]);
    }
    return all;
}

/// Rows that go round a prime number of random ones, so that a large product has a cheap reference.
class Matrix {
public:
    static constexpr int64_t kDistinct = 97;

    Matrix(const KnownFormat& format, int64_t n, int64_t k) : format_(format), n_(n), k_(k) {
        static std::map<int32_t, Weights> pools;
        Weights& pool = pools[format.id];
        constexpr int64_t kPoolWeights = 211 * 256;
        if (pool.empty()) pool = tw::cli::random_blocks(format.id, 1, kPoolWeights);
        distinct_ = repeated(pool, std::min(n, kDistinct), format.row_bytes(k));
    }

    [[nodiscard]] Weights weights() const { return repeated(distinct_, n_, format_.row_bytes(k_)); }

    [[nodiscard]] std::vector<double> times(std::span<const float> x) const {
        const std::vector<double> corner = reference_of(format_.id, distinct_, x, k_);
        std::vector<double> y(x.size() / k_ * n_);
        for (int64_t i = 0; i < std::ssize(y); ++i)
            y[i] = corner[i / n_ * std::min(n_, kDistinct) + i % n_ % kDistinct];
        return y;
    }

private:
    const KnownFormat& format_;
    int64_t n_;
    int64_t k_;
    Weights distinct_;
};

void set_half(uint8_t* block, int at, int bits) {
    if (at < 0) return;
    block[at] = bits % 256;
    block[at + 1] = bits / 256;
}

void the_tests_decoder_knows_every_format_that_runs(void**) {
    const Context context = open_context(devices().front(), 1);
    for (int32_t index = 0; index < tw_format_count(); ++index) {
        const auto id = query<int32_t>(tw_format_at, index);
        if (runs(context, id, kK)) assert_int_equal(std::ranges::count(known_formats(), id, &KnownFormat::id), 1);
    }
    for (const KnownFormat& format : known_formats()) {
        const Weights weights = Matrix(format, 8, kK).weights();
        std::vector<float> decoded(8 * kK);
        assert_ok(tw_dequantize(format.id, weights.data(), weights.size(), decoded.data(), decoded.size()));
        assert_true(relative_error(decoded, format.decode(weights)) < 1e-7);
    }
}

/// Sums of the neighbours overflow a half, and the giant is no half at all.
void large_neighbours_and_a_lone_giant_are_not_clamped(void**) {
    constexpr int64_t kDistinctTokens = 5;
    std::vector<float> neighbours = gaussian(kDistinctTokens * kK, 1);
    for (float& value : neighbours) value = tw::bfloat_to_float(tw::float_to_bfloat(value));
    std::vector<float> giants = neighbours;
    for (int64_t token = 0; token < kDistinctTokens; ++token) {
        std::fill_n(&neighbours[token * kK + 64], 32, 3008.0F);
        giants[token * kK + 77 * token] = 100352.0F;
    }
    for_each_kernel([&](const Kernel& kernel) {
        const Matrix matrix(kernel.format, is_brief() ? 16 : 48, kK);
        const Executor executor = kernel.load(matrix.weights(), kK);
        for (const std::vector<float>& tokens : {neighbours, giants}) {
            const std::vector<double> reference = matrix.times(tokens);
            for (const int64_t m : {1, 9, 63, 64, 65}) {
                if (is_brief() && (m == 63 || m == 64)) continue;
                for (const tw_type type : {TW_TYPE_F32, TW_TYPE_BF16}) {
                    const std::vector<float> y = kernel.run(executor, repeated(tokens, m, kK), type);
                    const double error = relative_error(y, repeated(reference, std::ssize(y), 1));
                    kernel.expect(error <= kernel.bound(), "a large activation is lost at m =", m);
                }
            }
        }
    });
}

/// Half way, the sum is far beyond a half's range.
void opposite_activations_cancel(void**) {
    constexpr int64_t kDepth = 4096;
    std::vector<float> x(kDepth, 64);
    std::fill(x.begin() + kDepth / 2, x.end(), -64);
    for_each_kernel([&](const Kernel& kernel) {
        const KnownFormat& format = kernel.format;
        Weights block(format.block_bytes, 0x3F);
        set_half(block.data(), format.scale_at, tw::float_to_half(1));
        set_half(block.data(), format.offset_at, 0);
        double magnitude = 0;
        for (const double weight : format.decode(block))
            magnitude += std::abs(weight) * 64 * kDepth / format.block_weights;
        const Executor executor = kernel.load(repeated(block, 9, format.row_bytes(kDepth)), kDepth);
        for (const int64_t m : {1, 17}) {
            for (const float y : kernel.run(executor, repeated(x, m, kDepth))) {
                kernel.expect(std::abs(y) <= kExactBound * magnitude, "something is left at m =", m);
            }
        }
    });
}

void zeros_are_not_divided_by(void**) {
    constexpr int64_t kN = 64;
    std::vector<float> x = gaussian(3 * kK, 2);
    std::fill_n(&x[32], 32, 0.0F);
    std::fill_n(&x[kK], kK, 0.0F);
    std::fill_n(&x[2 * kK + 256], 256, -0.0F);
    for_each_kernel([&](const Kernel& kernel) {
        const Matrix matrix(kernel.format, kN, kK);
        const Executor executor = kernel.load(matrix.weights(), kK);
        const std::vector<double> reference = matrix.times(x);
        for (const int64_t m : {3, 20}) {
            const std::vector<float> y = kernel.run(executor, repeated(x, m, kK));
            kernel.expect(relative_error(y, repeated(reference, m, kN)) <= kernel.bound(), "zeros spoil m =", m);
            kernel.expect(std::count(&y[kN], &y[2 * kN], 0) == kN, "the zero row is not zero at m =", m);
        }
    });
}

/// The NaN of all ones, which unwritten memory often holds, is one step from the bits of a zero.
void any_nan_or_infinity_spoils_its_row_alone(void**) {
    constexpr int64_t kN = 16;
    const std::vector<float> clean = gaussian(2 * kK, 7);
    for_each_kernel([&](const Kernel& kernel) {
        const Executor executor = kernel.load(Matrix(kernel.format, kN, kK).weights(), kK);
        const std::vector<float> usual = kernel.run(executor, clean);
        for (const uint32_t bits : {0x7F800000U, 0xFF800000U, 0x7F800001U, 0x7FC00000U, 0xFFFFFFFFU}) {
            std::vector<float> x = clean;
            x[300] = std::bit_cast<float>(bits);
            const std::vector<float> y = kernel.run(executor, x);
            const bool is_spoilt = std::none_of(y.begin(), y.begin() + kN, [](float v) { return std::isfinite(v); });
            kernel.expect(is_spoilt, "the row is finite despite the bits", bits);
            kernel.expect(same_bits(std::span(y).last(kN), std::span(usual).last(kN)), "a row changes beside", bits);
        }
    });
}

/// A row for each half of one exponent, as a block's scale or its offset. X picks out one weight that shows it,
/// or on a GPU, which rounds weights and so is held to a norm, all of the block's.
void check_halves(const Kernel& kernel, int at, int exponent) {
    const KnownFormat& format = kernel.format;
    const int64_t k = std::max(format.block_weights, gpu != nullptr ? 256 : 32);
    const int64_t n = is_brief() ? 64 : 2048;
    Weights weights = repeated(Matrix(format, 1, k).weights(), n, format.row_bytes(k));
    const auto block_of = [&](int64_t row) { return &weights[row * format.row_bytes(k)]; };
    for (int64_t row = 0; row < n; ++row) {
        set_half(block_of(row), format.scale_at, 0);
        set_half(block_of(row), format.offset_at, 0);
        // The smallest fractions and the largest come first.
        const int64_t fraction = row % 4 < 2 ? row / 4 : 1023 - row / 4;
        set_half(block_of(row), at, static_cast<int>(row % 2 * 0x8000 + exponent * 1024 + fraction));
    }
    int first = 0;
    while (gpu == nullptr && format.weight(block_of(n - 1), first) == 0) ++first;
    const int shown = gpu == nullptr ? 1 : format.block_weights;
    std::vector<float> x(shown * k);
    for (int i = 0; i < shown; ++i) x[i * k + first + i] = 1;
    const std::vector<float> y = kernel.run(kernel.load(weights, k), x);
    std::vector<float> got(shown);
    std::vector<double> reference(shown);
    for (int64_t row = 0; row < n; ++row) {
        for (int i = 0; i < shown; ++i) {
            got[i] = y[i * n + row];
            reference[i] = format.weight(block_of(row), first + i);
        }
        kernel.expect(relative_error(got, reference) <= kernel.bound(), "the weights are wrong under the half",
                      block_of(row)[at] + 256 * block_of(row)[at + 1]);
    }
}

void every_finite_half_scales_and_offsets(void**) {
    constexpr int kExponents = 31;
    for_each_kernel([](const Kernel& kernel) {
        for (const int at : {kernel.format.scale_at, kernel.format.offset_at}) {
            for (int exponent = 0; at >= 0 && exponent < kExponents; exponent += is_brief() ? kExponents - 1 : 1) {
                check_halves(kernel, at, exponent);
            }
        }
    });
}

void a_row_has_the_same_bits_in_any_batch(void**) {
    constexpr int64_t kN = 50;
    constexpr int64_t kDistinctTokens = 11;
    const std::vector<float> x = with_outliers(kDistinctTokens, kK, 3);
    for_each_kernel(
        [&](const Kernel& kernel) {
            const Executor executor = kernel.load(Matrix(kernel.format, kN, kK).weights(), kK);
            std::vector<float> alone;
            for (int64_t token = 0; token < kDistinctTokens; ++token) {
                const std::vector<float> y =
                    kernel.run(executor, std::span(x).subspan(token * kK, kK), TW_TYPE_F32, true);
                alone.insert(alone.end(), y.begin(), y.end());
            }
            // The planner gives these from one thread to all seven.
            for (const int64_t m : {2, 3, 4, 5, 6, 7, 8, 9, 16, 64, 512}) {
                if (is_brief() && m > 16) continue;
                const std::vector<float> y = kernel.run(executor, repeated(x, m, kK), TW_TYPE_F32, true);
                kernel.expect(same_bits(y, repeated(alone, m, kN)), "the bits differ at m =", m);
            }
        },
        7);
}

void any_number_of_rows_on_any_number_of_threads(void**) {
    constexpr int64_t kDepth = 256;
    // Whole steps, so that rounding X costs next to nothing and the bound holds for even one result. A GPU rounds the
    // weights, so there it takes the norm of many.
    std::vector<float> x = gaussian((gpu == nullptr ? 1 : 32) * kDepth, 4);
    for (float& value : x) value = std::copysign(1.0F, value);
    for (const int32_t threads : {1, 3, 48}) {
        const auto check = [&](const Kernel& kernel) {
            for (const int64_t n : {1, 7, 9, 17, is_brief() ? 257 : 50257}) {
                const Matrix matrix(kernel.format, n, kDepth);
                const std::vector<float> y = kernel.run(kernel.load(matrix.weights(), kDepth), x);
                kernel.expect(relative_error(y, matrix.times(x)) <= kernel.bound(), "a row is wrong at n =", n);
            }
        };
        if (gpu == nullptr || threads == 1) for_each_kernel(check, threads);
    }
}

void no_depth_loses_its_tail(void**) {
    for_each_kernel([](const Kernel& kernel) {
        for (const int64_t k : {32, 576, 896, 10944}) {
            if (k % kernel.format.block_weights != 0) {
                assert_fails(
                    tw_plan_create_for_shape(kernel.context, kernel.format.id, 1, k, 0, 1, nullptr, Plan().out()),
                    TW_ERR_QUANT_ALIGNMENT, std::to_string(k).c_str());
                continue;
            }
            const Matrix matrix(kernel.format, k > 1000 && is_brief() ? 9 : 65, k);
            // The tail counts for as much as all the rest.
            std::vector<float> x = gaussian(4 * k, 5, 0.05F);
            for (int64_t i = 0; i < std::ssize(x); ++i) x[i] = i % k >= k - 32 ? std::copysign(1.0F, x[i]) : x[i];
            const std::vector<float> y = kernel.run(kernel.load(matrix.weights(), k), x);
            kernel.expect(relative_error(y, matrix.times(x)) <= kernel.bound(), "the tail is lost at k =", k);
        }
    });
}

/// More than a GPU's grid has in two of its dimensions.
void tokens_pass_sixteen_bits(void**) {
    constexpr int64_t kM = 65537;
    constexpr int64_t kN = 8;
    constexpr int64_t kDistinctTokens = 101;
    const Context context = open_context(devices().front(), 2);
    for (const int32_t id : {TW_FORMAT_Q8_0, TW_FORMAT_Q4_K, TW_FORMAT_F16}) {
        if (is_brief()) skip();
        const Kernel kernel{context, known_format(id), 0};
        const int64_t k = std::max(kernel.format.block_weights, 32);
        const Matrix matrix(kernel.format, kN, k);
        const std::vector<float> x = gaussian(kDistinctTokens * k, 6);
        const std::vector<float> y = kernel.run(kernel.load(matrix.weights(), k), repeated(x, kM, k));
        kernel.expect(relative_error(y, repeated(matrix.times(x), kM, kN)) <= kernel.bound(), "m =", kM);
    }
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_tests_decoder_knows_every_format_that_runs),
        cmocka_unit_test(large_neighbours_and_a_lone_giant_are_not_clamped),
        cmocka_unit_test(opposite_activations_cancel),
        cmocka_unit_test(zeros_are_not_divided_by),
        cmocka_unit_test(any_nan_or_infinity_spoils_its_row_alone),
        cmocka_unit_test(every_finite_half_scales_and_offsets),
        cmocka_unit_test(a_row_has_the_same_bits_in_any_batch),
        cmocka_unit_test(any_number_of_rows_on_any_number_of_threads),
        cmocka_unit_test(no_depth_loses_its_tail),
        cmocka_unit_test(tokens_pass_sixteen_bits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "gpu/rig.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/half.hpp"
#include "gpu/vendor_api.hpp"
#include "support/query.hpp"

namespace tw::test {
namespace {

constexpr uint8_t kPoison = 0xFF;

Context& shared_context() {
    static Context context;
    return context;
}

int64_t size_of(tw_type type) {
    return type == TW_TYPE_F32 ? 4 : 2;
}

Tile shape_of(const tw_executor* executor, std::span<const float> x) {
    const int64_t k = query(tw_executor_get, executor, TW_EXECUTOR_K);
    return {std::ssize(x) / k, query(tw_executor_get, executor, TW_EXECUTOR_N), k};
}

std::vector<uint8_t> poison(int64_t bytes) {
    std::vector<uint8_t> poisoned(bytes, kPoison);
    return poisoned;
}

std::vector<uint8_t> lay_out_x(std::span<const float> x, int64_t k, const Setup& setup, const tw_plan* plan) {
    const int64_t size = size_of(setup.x_type);
    std::vector<uint8_t> bytes = poison(setup.offset * size + plan_number(plan, TW_PLAN_X_BYTES));
    for (int64_t row = 0; row * k < std::ssize(x); ++row) {
        std::ranges::copy(encode(x.subspan(row * k, k), setup.x_type),
                          &bytes[(setup.offset + row * (k + setup.gap)) * size]);
    }
    return bytes;
}

}  // namespace

const char* gpu_name() {
    const char* name = std::getenv("TILEWRIGHT_TEST_DEVICE");
    static const std::string first = concat(gpu::runtime::kDevicePrefix, 0);
    return name != nullptr ? name : first.c_str();
}

void open_gpu_or_skip() {
    constexpr int kSkipped = 77;
    if (tw_context_create(gpu_name(), 0, shared_context().out()) == TW_OK) return;
    const std::string why = tw_last_error();
    const bool has_no_card = why.find("driver is missing") != std::string::npos || why.starts_with("the device");
    std::printf("%s: %s\n", has_no_card ? "SKIPPED, for want of a GPU" : "FAILED", why.c_str());
    std::exit(has_no_card ? kSkipped : EXIT_FAILURE);
}

tw_context* test_gpu() {
    return shared_context();
}

std::vector<std::string> fast_kernels(int32_t format) {
    std::vector<std::string> kernels;
    for (const char* kernel : {"mma-small", "mma-tiled", "wgmma"}) {
        const PlanOptions options = plan_options();
        Plan plan;
        assert_ok(tw_plan_options_set_kernel(options, kernel));
        if (tw_plan_create_for_shape(test_gpu(), format, 1, kQ4KWeights, 0, 1, options, plan.out()) == TW_OK)
            kernels.emplace_back(kernel);
    }
    assert_true(kernels.size() >= (format == TW_FORMAT_Q4_K ? 2 : 1));
    return kernels;
}

std::vector<uint8_t> encode(std::span<const float> values, tw_type type) {
    std::vector<uint8_t> bytes(values.size() * size_of(type));
    for (size_t i = 0; i < values.size(); ++i) {
        const uint32_t bits = type == TW_TYPE_F32   ? float_bits(values[i])
                              : type == TW_TYPE_F16 ? float_to_half(values[i])
                                                    : float_to_bfloat(values[i]);
        std::memcpy(&bytes[i * size_of(type)], &bits, size_of(type));
    }
    return bytes;
}

std::vector<float> decode(std::span<const uint8_t> bytes, tw_type type) {
    std::vector<float> values(bytes.size() / size_of(type));
    for (size_t i = 0; i < values.size(); ++i) {
        uint32_t bits = 0;
        std::memcpy(&bits, &bytes[i * size_of(type)], size_of(type));
        values[i] = type == TW_TYPE_F32   ? float_from_bits(bits)
                    : type == TW_TYPE_F16 ? half_to_float(bits)
                                          : bfloat_to_float(bits);
    }
    return values;
}

Plan make_plan(const tw_executor* executor, int64_t m, const Setup& setup) {
    const PlanOptions options =
        plan_options({{TW_PLAN_OPTION_X_TYPE, setup.x_type},
                      {TW_PLAN_OPTION_Y_TYPE, setup.y_type},
                      {TW_PLAN_OPTION_X_STRIDE, query(tw_executor_get, executor, TW_EXECUTOR_K) + setup.gap},
                      {TW_PLAN_OPTION_Y_STRIDE, query(tw_executor_get, executor, TW_EXECUTOR_N) + setup.gap}});
    for (const auto& [key, value] : setup.options) assert_ok(tw_plan_options_set(options, key, value));
    assert_ok(tw_plan_options_set_kernel(options, setup.kernel.c_str()));
    assert_ok(tw_plan_options_set_partitioner(options, setup.partitioner));
    Plan plan;
    assert_ok(tw_plan_create(executor, m, options, plan.out()));
    return plan;
}

Run::Run(const tw_executor* executor, std::span<const float> x, const Setup& setup)
    : executor_(executor),
      setup_(setup),
      shape_(shape_of(executor, x)),
      plan_(make_plan(executor, shape_.m, setup)),
      x_(test_gpu(), lay_out_x(x, shape_.k, setup, plan_)),
      y_(test_gpu(), poison(setup.offset * size_of(setup.y_type) + plan_number(plan_, TW_PLAN_Y_BYTES))),
      workspace_(test_gpu(), poison(setup.offset + plan_number(plan_, TW_PLAN_WORKSPACE_BYTES))) {}

void Run::queue(void* stream, const tw_plan* twin) const {
    const int64_t x_offset = setup_.offset * size_of(setup_.x_type);
    const int64_t y_offset = setup_.offset * size_of(setup_.y_type);
    assert_ok(tw_execute(twin != nullptr ? twin : plan(), executor_, x_.address() + x_offset, x_.size() - x_offset,
                         y_.address() + y_offset, y_.size() - y_offset, workspace_.address() + setup_.offset,
                         workspace_.size() - setup_.offset, stream));
}

std::vector<float> Run::result() const {
    const int64_t size = size_of(setup_.y_type);
    std::vector<uint8_t> bytes = y_.read();
    std::vector<uint8_t> dense;
    for (int64_t row = 0; row < shape_.m; ++row) {
        uint8_t* first = &bytes[(setup_.offset + row * (shape_.n + setup_.gap)) * size];
        dense.insert(dense.end(), first, first + shape_.n * size);
        std::fill_n(first, shape_.n * size, kPoison);
    }
    assert_true(bytes == poison(std::ssize(bytes)));
    return decode(dense, setup_.y_type);
}

std::vector<float> run(const tw_executor* executor, std::span<const float> x, const Setup& setup) {
    const Run product(executor, x, setup);
    product.queue();
    return product.result();
}

void expect_accurate(const tw_executor* executor, std::span<const uint8_t> weights, std::span<const float> x,
                     const Setup& setup, double bound) {
    const std::vector<float> held = decode(encode(x, setup.x_type), setup.x_type);
    const Run product(executor, held, setup);
    product.queue();
    const auto format = static_cast<int32_t>(query(tw_executor_get, executor, TW_EXECUTOR_FORMAT));
    const double error = relative_error(product.result(), reference_of(format, weights, held, shape_of(executor, x).k));
    if (!(error <= bound))
        fail_with("the error is %g, past %g, under\n%s", error, bound,
                  plan_text(product.plan(), TW_PLAN_SAVED).c_str());
}

}  // namespace tw::test

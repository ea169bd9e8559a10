// Contexts and executors: what they hold, and what they refuse.
#include <sys/mman.h>

#include <limits>

#include "support/check.hpp"
#include "support/product.hpp"
#include "support/query.hpp"
#include "support/reference.hpp"

namespace {

using namespace tw::test;

constexpr int64_t kHuge = std::numeric_limits<int64_t>::max();

void bad_devices_are_named(void**) {
    Context context;
    for (const char* name : {"", "gpu", "CPU", "cuda:", "cuda:-1", "cuda:0x", "hip:99999999999"}) {
        assert_fails(tw_context_create(name, 0, context.out()), TW_ERR_INVALID_ARGUMENT, "is not a device");
    }
    assert_fails(tw_context_create("cpu:mmx", 0, context.out()), TW_ERR_INVALID_ARGUMENT, "portable");
    assert_fails(tw_context_create(nullptr, 0, context.out()), TW_ERR_INVALID_ARGUMENT, "device is NULL");
    assert_fails(tw_context_create("cpu", -1, context.out()), TW_ERR_INVALID_ARGUMENT, "threads is -1");
    assert_fails(tw_context_create("cpu", 1025, context.out()), TW_ERR_INVALID_ARGUMENT, "1024");
    assert_fails(tw_context_create("cpu", 0, nullptr), TW_ERR_INVALID_ARGUMENT, "out is NULL");
    assert_fails(tw_context_create("hip:4096", 0, context.out()), TW_ERR_DEVICE, "hip");
    assert_null(static_cast<tw_context*>(context));
}

void bad_weights_are_named(void**) {
    const Context context = open_context("cpu", 1);
    const auto weights = random_q4k(4, 256, 1);
    Executor executor;
    const auto create = [&](int32_t format, int64_t n, int64_t k, uint32_t flags = 0) {
        return tw_executor_create(context, format, n, k, weights.data(), weights.size(), flags, executor.out());
    };
    assert_fails(create(TW_FORMAT_Q4_K, 5, 256), TW_ERR_BUFFER_TOO_SMALL, "576 bytes but needs 720");
    assert_fails(create(TW_FORMAT_Q4_K, 1, 576), TW_ERR_QUANT_ALIGNMENT, "576");
    assert_fails(create(TW_FORMAT_Q4_K, 0, 256), TW_ERR_INVALID_ARGUMENT, "n is 0");
    assert_fails(create(TW_FORMAT_Q4_K, 1, -256), TW_ERR_INVALID_ARGUMENT, "k is -256");
    assert_fails(create(TW_FORMAT_Q4_K, kHuge, 256), TW_ERR_OVERFLOW, "overflows");
    assert_fails(create(TW_FORMAT_Q4_K, 4, 256, 64), TW_ERR_INVALID_ARGUMENT, "flags is 64");
    assert_fails(create(TW_FORMAT_IQ1_S, 1, 256), TW_ERR_UNSUPPORTED, "IQ1_S");
    assert_fails(create(777, 1, 256), TW_ERR_UNSUPPORTED, "777");
    assert_fails(tw_executor_create(context, TW_FORMAT_Q4_K, 1, 256, nullptr, 144, 0, executor.out()),
                 TW_ERR_INVALID_ARGUMENT, "weights is NULL");
    // Memory is reserved before any weight is read, so the length may be a lie.
    assert_fails(
        tw_executor_create(context, TW_FORMAT_Q4_K, int64_t{1} << 50, 256, weights.data(), SIZE_MAX, 0, executor.out()),
        TW_ERR_OUT_OF_MEMORY, "out of host memory");
    assert_null(static_cast<tw_executor*>(executor));
}

void a_refused_product_writes_nothing(void**) {
    const Executor executor = make_q4k_executor(open_context("cpu", 1), random_q4k(8, 256, 2), 256);
    std::vector<float> x = gaussian(600, 3);
    std::vector<float> y(16, 7);
    assert_fails(tw_matmul(executor, 2, x.data(), 511, y.data(), 16), TW_ERR_BUFFER_TOO_SMALL, "x holds 511");
    assert_fails(tw_matmul(executor, 2, x.data(), 512, y.data(), 15), TW_ERR_BUFFER_TOO_SMALL, "y holds 15");
    assert_fails(tw_matmul(executor, -1, x.data(), 512, y.data(), 16), TW_ERR_INVALID_ARGUMENT, "m is -1");
    assert_fails(tw_matmul(executor, kHuge, x.data(), 512, y.data(), 16), TW_ERR_OVERFLOW, "overflows");
    assert_fails(tw_matmul(executor, 2, nullptr, 512, y.data(), 16), TW_ERR_INVALID_ARGUMENT, "x is NULL");
    assert_fails(tw_matmul(executor, 2, x.data(), 512, &x[511], 16), TW_ERR_INVALID_ARGUMENT, "x and y overlap");
    assert_fails(tw_matmul(nullptr, 2, x.data(), 512, y.data(), 16), TW_ERR_INVALID_ARGUMENT, "executor is NULL");
    assert_ok(tw_matmul(executor, 0, nullptr, 0, nullptr, 0));
    assert_true(y == std::vector<float>(16, 7));
    assert_true(x == gaussian(600, 3));
    assert_ok(tw_matmul(executor, 2, x.data(), 512, &x[512], 16));
}

void a_packed_copy_is_private_and_hardly_larger(void**) {
    for (const int64_t n : {1, 30, 33, 61, 609, 1000}) {
        std::vector<uint8_t> weights = random_q4k(n, 512, 4);
        const std::vector<float> x = gaussian(512, 5);
        const Executor executor = make_q4k_executor(open_context("cpu", 2), weights, 512);
        assert_in_range(query(tw_executor_get, executor, TW_EXECUTOR_HELD_BYTES), weights.size(),
                        weights.size() * 105 / 100);
        const std::vector<float> before = multiply(executor, x);
        std::fill(weights.begin(), weights.end(), 0xFF);
        assert_true(same_bits(multiply(executor, x), before));
    }
}

void borrowing_neither_copies_nor_reads(void**) {
    // Four gigabytes that crash if they are touched.
    constexpr size_t kBytes = 262144 * 112 * kQ4KBytes;
    void* unreadable = mmap(nullptr, kBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(unreadable, MAP_FAILED);
    const Executor executor = make_q4k_executor(open_context("cpu", 2), {static_cast<uint8_t*>(unreadable), kBytes},
                                                112 * kQ4KWeights, TW_EXECUTOR_BORROW);
    assert_int_equal(query(tw_executor_get, executor, TW_EXECUTOR_HELD_BYTES), 0);
    assert_int_equal(query(tw_executor_get, executor, TW_EXECUTOR_N), 262144);
    munmap(unreadable, kBytes);
}

void scratch_stops_growing_with_m(void**) {
    const Context context = open_context("cpu", 8);
    const auto workspace = [&](int64_t m) {
        Plan plan;
        assert_ok(tw_plan_create_for_shape(context, TW_FORMAT_Q4_K, 4096, 4096, 0, m, nullptr, plan.out()));
        return plan_number(plan, TW_PLAN_WORKSPACE_BYTES);
    };
    for (const int64_t m : {193, 512, 65536, 1000000}) assert_true(workspace(m) <= 200 * workspace(1));
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(bad_devices_are_named),
        cmocka_unit_test(bad_weights_are_named),
        cmocka_unit_test(a_refused_product_writes_nothing),
        cmocka_unit_test(a_packed_copy_is_private_and_hardly_larger),
        cmocka_unit_test(borrowing_neither_copies_nor_reads),
        cmocka_unit_test(scratch_stops_growing_with_m),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

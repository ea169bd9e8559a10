#include "support/operations.hpp"

#include <cmath>
#include <cstring>

#include "base/half.hpp"
#include "cli/support/random_blocks.hpp"
#include "support/guarded.hpp"
#include "support/layer.hpp"
#include "support/query.hpp"

namespace tw::test {
namespace {

constexpr int64_t kK = 512;
constexpr uint32_t kFlags[] = {0, TW_EXECUTOR_BORROW, TW_EXECUTOR_EXACT};

double bound_of(uint32_t flags) {
    return (flags & TW_EXECUTOR_EXACT) != 0 ? kExactBound : kGaussianBound;
}

/// A gate multiplies two results that each have the promised error, and the activation is steeper than 1 in places.
double gated_bound_of(uint32_t flags) {
    return 2 * bound_of(flags);
}

std::vector<int32_t> formats_of(const tw_context* context) {
    std::vector<int32_t> formats;
    for (int32_t index = 0; index < tw_format_count(); ++index) {
        const auto format = query<int32_t>(tw_format_at, index);
        Plan plan;
        if (tw_plan_create_for_shape(context, format, 1, kK, 0, 1, nullptr, plan.out()) == TW_OK)
            formats.push_back(format);
    }
    assert_false(formats.empty());
    return formats;
}

std::vector<float> decoded(int32_t format, std::span<const uint8_t> blocks, int64_t count) {
    std::vector<float> weights(count);
    assert_ok(tw_dequantize(format, blocks.data(), blocks.size(), weights.data(), weights.size()));
    return weights;
}

std::vector<float> look_up(const tw_executor* executor, std::span<const int32_t> ids) {
    std::vector<float> rows(ids.size() * query(tw_executor_get, executor, TW_EXECUTOR_K), NAN);
    assert_ok(tw_lookup(executor, ids.data(), ids.size(), rows.data(), rows.size()));
    return rows;
}

void expect_strided_halves(tw_context* context, const tw_executor* executor, std::span<const int32_t> ids,
                           std::span<const float> rows) {
    const auto k = static_cast<int64_t>(rows.size() / ids.size());
    const int64_t stride = k + 3;
    std::vector<uint16_t> expected(ids.size() * stride - 3, UINT16_MAX);
    const Buffer y(context, std::vector<uint8_t>(expected.size() * 2, UINT8_MAX));
    const Buffer on_device(context, {reinterpret_cast<const uint8_t*>(ids.data()), ids.size_bytes()});
    assert_ok(tw_execute_lookup(executor, reinterpret_cast<const int32_t*>(on_device.address()), ids.size(),
                                TW_TYPE_F16, stride, y.address(), y.size(), nullptr));
    for (int64_t i = 0; i < std::ssize(rows); ++i) expected[i / k * stride + i % k] = float_to_half(rows[i]);
    assert_memory_equal(y.read().data(), expected.data(), y.size());
}

}  // namespace

void check_epilogues(tw_context* context, std::span<const int64_t> tokens) {
    for (const uint32_t flags : kFlags) {
        const Layer plain = make_layer(context, {TW_FORMAT_Q4_K, 77, 4 * kK}, flags);
        const Layer biased = with_bias(make_layer(context, {TW_FORMAT_Q4_K, 130, 4 * kK}, flags));
        for (const int64_t m : tokens) {
            for (const Layer* layer : {&plain, &biased}) {
                expect_right(*layer, {.m = m}, bound_of(flags));
                expect_right(*layer, {.m = m, .adds_to_y = true, .in_bfloats = true, .gap = 3}, bound_of(flags));
                for (const int64_t policy : {TW_POLICY_DATA_PARALLEL, TW_POLICY_SPLIT_K}) {
                    expect_right(*layer, {.m = m, .adds_to_y = true, .options = {{TW_PLAN_OPTION_POLICY, policy}}},
                                 bound_of(flags));
                }
            }
        }
    }
}

void check_joined_executors(tw_context* context, std::span<const int64_t> tokens) {
    for (const uint32_t flags : kFlags) {
        const auto part = [&](int32_t format, int64_t n) { return make_layer(context, {format, n, kK}, flags); };
        const Layer even =
            joined(joined(part(TW_FORMAT_Q4_K, 256), part(TW_FORMAT_Q4_K, 64)), part(TW_FORMAT_Q6_K, 64));
        const Layer odd = joined(joined(with_bias(part(TW_FORMAT_Q8_0, 33)), part(TW_FORMAT_F16, 1)),
                                 joined(part(TW_FORMAT_Q5_0, 70), with_bias(part(TW_FORMAT_Q5_0, 19))));
        for (const int64_t m : tokens) {
            expect_right(even, {.m = m}, bound_of(flags));
            expect_right(odd, {.m = m}, bound_of(flags));
            expect_right(odd, {.m = m, .adds_to_y = true, .in_bfloats = true, .gap = 1}, bound_of(flags));
        }
    }
}

void check_gated_executors(tw_context* context, std::span<const int64_t> tokens) {
    for (const uint32_t flags : kFlags) {
        const auto part = [&](int32_t format, int64_t n) { return make_layer(context, {format, n, kK}, flags); };
        for (const tw_activation activation : {TW_ACTIVATION_SILU, TW_ACTIVATION_GELU, TW_ACTIVATION_GELU_TANH}) {
            const Layer even = gated(part(TW_FORMAT_Q4_K, 256), part(TW_FORMAT_Q4_K, 256), activation);
            const Layer odd =
                gated(with_bias(part(TW_FORMAT_Q6_K, 91)), with_bias(part(TW_FORMAT_Q8_0, 91)), activation);
            for (const int64_t m : tokens) {
                expect_right(even, {.m = m}, gated_bound_of(flags));
                expect_right(odd, {.m = m, .adds_to_y = m % 2 == 0, .in_bfloats = m % 3 == 0, .gap = 5},
                             gated_bound_of(flags));
            }
        }
    }
}

void check_experts(tw_context* context, std::span<const int64_t> tokens) {
    constexpr int64_t kExperts = 144;
    constexpr int64_t kChosen = 6;
    for (const uint32_t flags : kFlags) {
        const auto stack = [&](int32_t format, int64_t n) {
            return make_layer(context, {format, n, kK / 2, kExperts}, flags);
        };
        const Layer even = stack(TW_FORMAT_Q4_K, 64);
        const Layer odd = joined(with_bias(stack(TW_FORMAT_Q5_0, 21)), stack(TW_FORMAT_Q6_K, 40));
        const Layer both = gated(stack(TW_FORMAT_Q4_K, 48), with_bias(stack(TW_FORMAT_Q4_K, 48)), TW_ACTIVATION_SILU);
        for (const int64_t m : tokens) {
            std::vector<int32_t> ids = random_ids(m * kChosen, kExperts);
            ids[1] = ids[0];
            for (size_t i = 2; i < ids.size(); i += 11) ids[i] = -1;
            expect_right(even, {m, ids}, bound_of(flags));
            expect_right(odd, {.m = m, .ids = ids, .adds_to_y = m % 2 == 0, .in_bfloats = m % 3 == 0, .gap = 2},
                         bound_of(flags));
            expect_right(both, {m, ids}, gated_bound_of(flags));
            expect_right(even, {m, std::vector<int32_t>(m * kChosen, kExperts - 1)}, bound_of(flags));
            expect_right(even, {m, std::vector<int32_t>(m, -1)}, bound_of(flags));
        }
        assert_ok(tw_matmul_experts(even.executor, 0, kChosen, nullptr, 0, nullptr, 0, nullptr, 0));
    }
}

void check_lookup(tw_context* context) {
    constexpr int64_t kN = 75;
    const std::vector<int32_t> ids{0, 74, -1, 31, 32, 16, 74, 63, 64, 7};
    for (const int32_t format : formats_of(context)) {
        const int64_t block = query(tw_format_get, format, TW_FORMAT_BLOCK_WEIGHTS);
        for (const int64_t k : {block, (1100 / block + 1) * block, int64_t{1280}}) {
            const std::vector<uint8_t> blocks = cli::random_blocks(format, kN, k);
            const std::vector<float> table = decoded(format, blocks, kN * k);
            std::vector<float> expected(ids.size() * k);
            for (size_t i = 0; i < ids.size(); ++i) {
                if (ids[i] >= 0) std::copy_n(&table[ids[i] * k], k, &expected[i * k]);
            }
            const Buffer bytes(context, blocks);
            for (const uint32_t flags : {0U, uint32_t{TW_EXECUTOR_BORROW}}) {
                const Executor matrix = make_executor(context, format, {bytes.address(), bytes.size()}, k, flags);
                Executor stack;
                assert_ok(tw_executor_create_experts(context, format, kN / 3, k, bytes.address(), bytes.size(), flags,
                                                     3, stack.out()));
                if (!same_bits(look_up(matrix, ids), expected) || !same_bits(look_up(stack, ids), expected)) {
                    fail_with("format %d at k = %ld with flags %u gives other rows", format, k, flags);
                }
                expect_strided_halves(context, matrix, ids, expected);
            }
        }
    }
}

void check_reading_back(tw_context* context) {
    constexpr int64_t kN = 75;
    for (const int32_t format : formats_of(context)) {
        const int64_t block = query(tw_format_get, format, TW_FORMAT_BLOCK_WEIGHTS);
        const int64_t k = (1100 / block + 1) * block;
        const std::vector<uint8_t> blocks = cli::random_blocks(format, kN, k);
        const Executor matrix = make_executor(context, format, blocks, k, 0);
        const size_t row_bytes = blocks.size() / kN;
        const Guarded<uint8_t> out(blocks.size() - row_bytes);
        assert_ok(tw_executor_read(matrix, 1, kN - 1, out.data(), out.size()));
        assert_memory_equal(out.data(), &blocks[row_bytes], out.size());
        assert_fails(tw_executor_read(matrix, 2, kN - 1, out.data(), out.size()), TW_ERR_INVALID_ARGUMENT, "within");
        assert_fails(tw_executor_read(matrix, 0, kN, out.data(), out.size()), TW_ERR_BUFFER_TOO_SMALL, "blocks");
    }
}

void check_shards(tw_context* context) {
    constexpr int64_t kN = 100;
    constexpr int64_t kDepth = 1280;
    constexpr int64_t kFirstRow = 13;
    constexpr int64_t kRows = 70;
    for (const int32_t format : formats_of(context)) {
        const int64_t block = query(tw_format_get, format, TW_FORMAT_BLOCK_WEIGHTS);
        const std::vector<uint8_t> blocks = cli::random_blocks(format, kN, kDepth);
        const Buffer bytes(context, blocks);
        for (const auto& [first, columns] : {std::pair{int64_t{0}, kDepth}, {block, 768}, {block, kDepth - block}}) {
            std::vector<uint8_t> own;
            for (int64_t row = kFirstRow; row < kFirstRow + kRows; ++row) {
                const uint8_t* start = &blocks[query(tw_format_bytes, format, 1, row * kDepth + first)];
                own.insert(own.end(), start, start + query(tw_format_bytes, format, 1, columns));
            }
            const std::vector<float> x = gaussian(5 * columns, 1);
            for (const uint32_t flags : kFlags) {
                Executor shard;
                assert_ok(tw_executor_create_shard(context, format, kN, kDepth, bytes.address(), bytes.size(), flags,
                                                   kFirstRow, kRows, first, columns, shard.out()));
                const double error = relative_error(multiply(shard, x), reference_of(format, own, x, columns));
                if (error > bound_of(flags)) fail_with("a shard of format %d has an error of %g", format, error);
                const std::vector<float> last = decoded(format, std::span(own).last(own.size() / kRows), columns);
                assert_true(same_bits(look_up(shard, std::array{int32_t{kRows - 1}}), last));
                assert_true(query(tw_executor_get, shard, TW_EXECUTOR_HELD_BYTES) < std::ssize(blocks));
            }
        }
    }
}

}  // namespace tw::test

// Products small enough to simulate on every card in seconds. Those of tests/gpu go further, for minutes.
#include "gpu/catalogue.hpp"
#include "gpu/rig.hpp"
#include "gpu/streams.hpp"
#include "support/partitioner.hpp"

using namespace tw;
using namespace tw::test;

namespace {

constexpr const char* kFamilies[] = {"mma-small", "mma-tiled", "exact"};

void check(Tile shape, const Setup& setup, uint32_t flags = 0, double bound = kGaussianBound) {
    const std::vector<uint8_t> weights = random_q4k(shape.n, shape.k, shape.n);
    const Buffer blocks(test_gpu(), weights);
    const Executor executor = make_q4k_executor(test_gpu(), {blocks.address(), weights.size()}, shape.k, flags);
    expect_accurate(executor, weights, gaussian(shape.m * shape.k, shape.m), setup, bound);
}

/// Every kernel has a whole tile and a ragged one in each direction. Three workers then cut through tiles.
void every_kernel_is_right_whole_and_under_stream_k(void** /*state*/) {
    for (const gpu::KernelShape& kernel : gpu::kKernels) {
        if (kernel.family == gpu::Family::kWarpgroup || !kernel.serves(gpu::Group::kQ4K)) continue;
        const Tile tile{kernel.tokens, kernel.strips == 0 ? 2 * gpu::kUnitRows : kernel.rows(), gpu::kStepDepth};
        const Tile shape{tile.m + 1, tile.n + 3, 2 * tile.k};
        const Partitioner split(shape, tile, 3,
                                PartitionerOptions{{TW_PARTITIONER_OPTION_POLICY, TW_POLICY_CK},
                                                   {TW_PARTITIONER_OPTION_STREAM_K_WORKERS, 3}});
        check(shape, {TW_TYPE_F32, TW_TYPE_F32, family_name(kernel.family), {}, split});
        const Tile corner{tile.m, 37, tile.k};
        const Partitioner whole(corner, tile, 1);
        for (const tw_type type : {TW_TYPE_F16, TW_TYPE_BF16})
            check(corner, {type, type, family_name(kernel.family), {}, whole});
    }
}

/// Each warp of the small kernel has more units than its ring has stages.
void rings_wrap(void** /*state*/) {
    const Tile shape{2, 3 * gpu::kUnitRows, 25 * gpu::kStepDepth};
    const Partitioner whole(shape, {2, shape.n, gpu::kStepDepth}, 1,
                            PartitionerOptions{{TW_PARTITIONER_OPTION_POLICY, TW_POLICY_DATA_PARALLEL}});
    check(shape, {.kernel = "mma-small", .partitioner = whole});
}

/// A k of an odd number of steps ends in the middle of a wave of 64 lanes that stages X.
void edges_strides_and_offsets_are_right(void** /*state*/) {
    for (const char* kernel : kFamilies) {
        check({33, 1, gpu::kStepDepth}, {.kernel = kernel});
        check({3, 17, 3 * gpu::kStepDepth}, {.kernel = kernel});
        for (const tw_type type : kTypes) check({5, 7, gpu::kStepDepth}, {type, type, kernel, {}, nullptr, 3, 1});
    }
}

void split_tiles_are_reduced_either_way(void** /*state*/) {
    for (const char* kernel : kFamilies) {
        for (const tw_reduction reduction : {TW_REDUCTION_ORDERED, TW_REDUCTION_ATOMIC}) {
            for (const tw_type type : {TW_TYPE_F32, TW_TYPE_F16}) {
                check({2, 21, 5 * gpu::kStepDepth},
                      {type,
                       type,
                       kernel,
                       {{TW_PLAN_OPTION_POLICY, TW_POLICY_SPLIT_K}, {TW_PLAN_OPTION_REDUCTION, reduction}}});
            }
        }
    }
}

void borrowed_and_exact_executors_work(void** /*state*/) {
    check({3, 41, 2 * gpu::kStepDepth}, {}, TW_EXECUTOR_BORROW);
    check({3, 41, 2 * gpu::kStepDepth}, {}, TW_EXECUTOR_EXACT, kExactBound);
}

/// gfx90a's instruction takes them for zeros.
void subnormal_halves_count(void** /*state*/) {
    const std::vector<uint8_t> weights = random_q4k(32, gpu::kStepDepth, 1);
    expect_accurate(make_q4k_executor(test_gpu(), weights, gpu::kStepDepth), weights,
                    gaussian(4 * gpu::kStepDepth, 2, 1e-5F), {.x_type = TW_TYPE_F16});
}

void a_captured_call_gives_the_simple_calls_bits(void** /*state*/) {
    constexpr int64_t kK = 2 * gpu::kStepDepth;
    const Executor executor = make_q4k_executor(test_gpu(), random_q4k(40, kK, 1), kK);
    const std::vector<float> x = gaussian(3 * kK, 2);
    const Run product(executor, x, {});
    const Stream stream;
    const Graph graph(stream, [&] { product.queue(stream); });
    graph.queue(stream);
    stream.wait();
    assert_true(same_bits(product.result(), multiply(executor, x)));
}

}  // namespace

int main() {
    open_gpu_or_skip();
    const CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_is_right_whole_and_under_stream_k),
        cmocka_unit_test(rings_wrap),
        cmocka_unit_test(edges_strides_and_offsets_are_right),
        cmocka_unit_test(split_tiles_are_reduced_either_way),
        cmocka_unit_test(borrowed_and_exact_executors_work),
        cmocka_unit_test(subnormal_halves_count),
        cmocka_unit_test(a_captured_call_gives_the_simple_calls_bits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

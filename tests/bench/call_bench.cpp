// Times what surrounds the kernels: a tiny product, making a plan, packing and borrowing.
#include <cstdio>

#include "cli/workload.hpp"
#include "support/check.hpp"
#include "support/product.hpp"
#include "support/reference.hpp"

namespace {

using namespace tw::test;

double seconds(const std::function<void()>& call) {
    std::vector<double> turns(9);
    for (double& turn : turns) turn = tw::cli::time_turn(0.02, call);
    return tw::cli::median(turns);
}

}  // namespace

int main(int argc, char** argv) {
    const std::string device = argc > 1 ? argv[1] : "cpu";
    const Context context = open_context(device, 0);
    const Executor tiny = make_q4k_executor(context, random_q4k(64, 256, 1), 256);
    const std::vector<float> x = gaussian(256, 2);
    std::vector<float> y(64);
    std::printf("warm tw_matmul, 64x256, m = 1: %.2f us\n",
                1e6 * seconds([&] { assert_ok(tw_matmul(tiny, 1, x.data(), x.size(), y.data(), y.size())); }));

    for (const int32_t threads : {0, 192}) {
        const Context planner = open_context(device, threads);
        double slowest = 0;
        for (const int64_t m : {1, 128, 1 << 20}) {
            for (const int64_t n : {64, 1024, 262144}) {
                Plan plan;
                slowest = std::max(slowest, seconds([&] {
                                       assert_ok(tw_plan_create_for_shape(planner, TW_FORMAT_Q4_K, n, 4096, 0, m,
                                                                          nullptr, plan.out()));
                                   }));
            }
        }
        std::printf("slowest plan, threads = %d: %.2f us\n", threads, 1e6 * slowest);
    }

    const std::vector<uint8_t> weights = random_q4k(28672, 8192, 3);
    for (const int32_t threads : {1, 0}) {
        const Context packer = open_context(device, threads);
        const double packing = seconds([&] { make_q4k_executor(packer, weights, 8192); });
        std::printf("packing 28672x8192, threads = %d: %.1f GB/s\n", threads,
                    1e-9 * static_cast<double>(weights.size()) / packing);
    }
    std::printf("borrowing it: %.2f us\n",
                1e6 * seconds([&] { make_q4k_executor(context, weights, 8192, TW_EXECUTOR_BORROW); }));
}

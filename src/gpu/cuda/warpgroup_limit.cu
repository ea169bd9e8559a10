// Measures how fast wgmma multiplies.
#include "gpu/cuda/warpgroup.hpp"
#include "gpu/cuda/wgmma.cuh"
#include "gpu/kernels/entry.cuh"
#include "gpu/kernels/idle_work.cuh"

namespace tw::gpu {
namespace {

/// The twin of repeat_atoms().
__global__ void __launch_bounds__(kLimitThreads) repeat_wgmma(int rounds, float* sink) {
    constexpr int kAtoms = kLimitRoundSums / Atom::kC.elements;
    constexpr int kWords = kAtoms * Atom::kTokens * kSliceBytes / sizeof(uint32_t);
    __shared__ alignas(WarpgroupBudget::kSwizzleBytes) uint32_t x[kWords];
    for (int i = thread_index(); i < kWords; i += kLimitThreads) x[i] = busy_operands(i);
    publish_shared();
    sync_block();
    const Atom::A a{busy_operands(1), busy_operands(2), busy_operands(3), busy_operands(4)};
    Atom::Sums sums[kAtoms] = {};
    pin(sums);
    for (int round = 0; round < rounds; ++round) {
        begin_wgmma_group();
        wgmma<TW_TYPE_F16>(sums, a, describe_b(shared_address(x)));
        end_wgmma_group();
        wait_for_wgmma<0>();
    }
    pin(sums);
    consume(sums[0][0], sink);
}

}  // namespace

const void* warpgroup_limit_entry() {
    return entry(repeat_wgmma);
}

}  // namespace tw::gpu

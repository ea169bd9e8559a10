// sm_90's copy engine, and the shared-memory barriers on which its copies complete. Part of intrinsics.cuh.
#pragma once

#include <cstdint>

namespace tw::gpu {

TW_DEVICE uint32_t shared_address(const void* pointer) {
    return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

#if TW_SM >= 900

/// True in one lane of a converged warp, always the same one.
TW_DEVICE bool elect_one() {
    uint32_t elected;
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
    return elected != 0;
}

class Barrier {
public:
    TW_DEVICE void init(int arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals) : "memory");
    }

    TW_DEVICE void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
    }

    /// Arrives, and holds the phase open until copies have brought `bytes`.
    TW_DEVICE void arrive_expecting(int bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)), "r"(bytes)
                     : "memory");
    }

    /// Waits for the end of the phase of this parity. A new barrier has just ended a phase of parity 1.
    TW_DEVICE void wait(uint32_t parity) {
        asm volatile(
            "{ .reg .pred p;\n"
            "again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1;\n"
            "@!p bra again; }" ::"r"(shared_address(this)),
            "r"(parity)
            : "memory");
    }

private:
    uint64_t state_;
};

/// Makes this thread's writes to shared memory, such as init(), visible to the copy engine and to wgmma.
TW_DEVICE void publish_shared() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// For data that must not push X and the partial sums out of L2.
TW_DEVICE uint64_t read_once_policy() {
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    return policy;
}

TW_DEVICE uint64_t reread_policy() {
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_normal.b64 %0, 1.0;" : "=l"(policy));
    return policy;
}

TW_DEVICE void bulk_copy(void* to, const void* from, int bytes, Barrier& barrier, uint64_t policy) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint [%0], [%1], %2, [%3], %4;" ::
            "r"(shared_address(to)),
        "l"(from), "r"(bytes), "r"(shared_address(&barrier)), "l"(policy)
        : "memory");
}

/// The box of a three-dimensional tensor map that starts at (0, y, z).
TW_DEVICE void tensor_copy(void* to, const void* map, int y, int z, Barrier& barrier) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, %2, %3}], [%4];" ::
            "r"(shared_address(to)),
        "l"(map), "r"(y), "r"(z), "r"(shared_address(&barrier))
        : "memory");
}

TW_DEVICE void prefetch_tensor_map(const void* map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(map));
}

#endif

}  // namespace tw::gpu

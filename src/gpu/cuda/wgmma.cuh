// wgmma m64nNk16 with A in registers, for each N that is a multiple of 16. Needs sm_90a.
//
// Each of a warpgroup's four warps holds one strip exactly as mma.sync does, and its sums are the Atom's, repeated for
// every eight tokens.
#pragma once

#include "gpu/cuda/atom.cuh"

namespace tw::gpu {

/// Describes tokens of 128 bytes each in shared memory, under the 128-byte swizzle.
TW_DEVICE uint64_t describe_b(uint32_t address) {
    constexpr uint64_t kEightTokens = uint64_t{WarpgroupBudget::kSwizzleBytes / kVectorBytes} << 32;
    constexpr uint64_t kSwizzle128 = uint64_t{1} << 62;
    constexpr uint32_t kAddressMask = 0x3FFFF;
    return kSwizzle128 | kEightTokens | (address & kAddressMask) / kVectorBytes;
}

/// Orders earlier writes of registers before the instructions that follow.
TW_DEVICE void begin_wgmma_group() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

TW_DEVICE void end_wgmma_group() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/// Waits for all groups but the last `Pending`.
template <int Pending>
TW_DEVICE void wait_for_wgmma() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

/// Keeps the compiler from moving a use of a register across the statements above, which do not name it.
TW_DEVICE void pin(float& value) {
    asm volatile("" : "+f"(value)::"memory");
}

template <class T, size_t Count>
TW_DEVICE void pin(T (&values)[Count]) {
#pragma unroll
    for (T& value : values) pin(value);
}

// Inline assembly cannot loop, so the lists of sums grow by 16 tokens a line.
// clang-format off
#define TW_ATOM(i) "+f"(c[i][0]), "+f"(c[i][1]), "+f"(c[i][2]), "+f"(c[i][3])
#define TW_SUMS_16 TW_ATOM(0), TW_ATOM(1)
#define TW_SUMS_32 TW_SUMS_16, TW_ATOM(2), TW_ATOM(3)
#define TW_SUMS_48 TW_SUMS_32, TW_ATOM(4), TW_ATOM(5)
#define TW_SUMS_64 TW_SUMS_48, TW_ATOM(6), TW_ATOM(7)
#define TW_SUMS_80 TW_SUMS_64, TW_ATOM(8), TW_ATOM(9)
#define TW_SUMS_96 TW_SUMS_80, TW_ATOM(10), TW_ATOM(11)
#define TW_SUMS_112 TW_SUMS_96, TW_ATOM(12), TW_ATOM(13)
#define TW_SUMS_128 TW_SUMS_112, TW_ATOM(14), TW_ATOM(15)
#define TW_SUMS_144 TW_SUMS_128, TW_ATOM(16), TW_ATOM(17)
#define TW_SUMS_160 TW_SUMS_144, TW_ATOM(18), TW_ATOM(19)
#define TW_SUMS_176 TW_SUMS_160, TW_ATOM(20), TW_ATOM(21)
#define TW_SUMS_192 TW_SUMS_176, TW_ATOM(22), TW_ATOM(23)
#define TW_SUMS_208 TW_SUMS_192, TW_ATOM(24), TW_ATOM(25)
#define TW_SUMS_224 TW_SUMS_208, TW_ATOM(26), TW_ATOM(27)
#define TW_SUMS_240 TW_SUMS_224, TW_ATOM(28), TW_ATOM(29)
#define TW_SUMS_256 TW_SUMS_240, TW_ATOM(30), TW_ATOM(31)
#define TW_NAMES_16 "%0, %1, %2, %3, %4, %5, %6, %7"
#define TW_NAMES_32 TW_NAMES_16 ", %8, %9, %10, %11, %12, %13, %14, %15"
#define TW_NAMES_48 TW_NAMES_32 ", %16, %17, %18, %19, %20, %21, %22, %23"
#define TW_NAMES_64 TW_NAMES_48 ", %24, %25, %26, %27, %28, %29, %30, %31"
#define TW_NAMES_80 TW_NAMES_64 ", %32, %33, %34, %35, %36, %37, %38, %39"
#define TW_NAMES_96 TW_NAMES_80 ", %40, %41, %42, %43, %44, %45, %46, %47"
#define TW_NAMES_112 TW_NAMES_96 ", %48, %49, %50, %51, %52, %53, %54, %55"
#define TW_NAMES_128 TW_NAMES_112 ", %56, %57, %58, %59, %60, %61, %62, %63"
#define TW_NAMES_144 TW_NAMES_128 ", %64, %65, %66, %67, %68, %69, %70, %71"
#define TW_NAMES_160 TW_NAMES_144 ", %72, %73, %74, %75, %76, %77, %78, %79"
#define TW_NAMES_176 TW_NAMES_160 ", %80, %81, %82, %83, %84, %85, %86, %87"
#define TW_NAMES_192 TW_NAMES_176 ", %88, %89, %90, %91, %92, %93, %94, %95"
#define TW_NAMES_208 TW_NAMES_192 ", %96, %97, %98, %99, %100, %101, %102, %103"
#define TW_NAMES_224 TW_NAMES_208 ", %104, %105, %106, %107, %108, %109, %110, %111"
#define TW_NAMES_240 TW_NAMES_224 ", %112, %113, %114, %115, %116, %117, %118, %119"
#define TW_NAMES_256 TW_NAMES_240 ", %120, %121, %122, %123, %124, %125, %126, %127"

#define TW_WGMMA_TYPED(n, type, inputs)                                                                         \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #n "k16.f32." type "." type " {" TW_NAMES_##n "}, " inputs \
                 ", 1, 1, 1, 0;" : TW_SUMS_##n : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b))

#define TW_WGMMA(n, inputs)                                                                  \
    template <tw_type Type>                                                                  \
    TW_DEVICE void wgmma(Atom::Sums (&c)[n / Atom::kTokens], const Atom::A& a, uint64_t b) { \
        if constexpr (Type == TW_TYPE_F16) TW_WGMMA_TYPED(n, "f16", inputs);                 \
        else TW_WGMMA_TYPED(n, "bf16", inputs);                                              \
    }

TW_WGMMA(16, "{%8, %9, %10, %11}, %12")
TW_WGMMA(32, "{%16, %17, %18, %19}, %20")
TW_WGMMA(48, "{%24, %25, %26, %27}, %28")
TW_WGMMA(64, "{%32, %33, %34, %35}, %36")
TW_WGMMA(80, "{%40, %41, %42, %43}, %44")
TW_WGMMA(96, "{%48, %49, %50, %51}, %52")
TW_WGMMA(112, "{%56, %57, %58, %59}, %60")
TW_WGMMA(128, "{%64, %65, %66, %67}, %68")
TW_WGMMA(144, "{%72, %73, %74, %75}, %76")
TW_WGMMA(160, "{%80, %81, %82, %83}, %84")
TW_WGMMA(176, "{%88, %89, %90, %91}, %92")
TW_WGMMA(192, "{%96, %97, %98, %99}, %100")
TW_WGMMA(208, "{%104, %105, %106, %107}, %108")
TW_WGMMA(224, "{%112, %113, %114, %115}, %116")
TW_WGMMA(240, "{%120, %121, %122, %123}, %124")
TW_WGMMA(256, "{%128, %129, %130, %131}, %132")
// clang-format on

}  // namespace tw::gpu

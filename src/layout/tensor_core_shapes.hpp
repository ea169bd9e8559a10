// The shapes of real instructions. tensor_core.hpp explains the notation.
#pragma once

#include "base/portability.hpp"
#include "layout/tensor_core.hpp"

namespace tw {

/// Derives the counts of lanes and of C's elements, which `opts` fixes.
TW_HOST_DEVICE constexpr TensorCoreShape make_shape(int m, int n, int k, int a_elements, int b_elements,
                                                    const AxisList& opts, const Swizzle& a, const Swizzle& b) {
    const int threads = 1 << opts.count(kLocal);
    return {m, n, k, threads, a_elements, b_elements, m * n / threads, opts, a, b};
}

// clang-format off

// NVIDIA mma.sync, row.col. Four lanes share a row of A and C, and a register holds 32 bits' worth of depth.
inline constexpr const char* kMmaOpts = "u0 l0 l0 l1 l1 l1 u1";

/// f16 and bf16.
inline constexpr TensorCoreShape kMmaM16N8K8 = make_shape(16, 8, 8, 4, 2, kMmaOpts,
    {"r1 r2 l2 l3 l4", "r0 u1", "l0 l1 u0"}, {"r1 r2 u0 l0 l1", "u1 r0", "l2 l3 l4"});
inline constexpr TensorCoreShape kMmaM16N8K8Tf32 = make_shape(16, 8, 8, 4, 2, kMmaOpts,
    {"r0 r1 l2 l3 l4", "u1 r2", "l0 l1 u0"}, {"r0 r1 u0 l0 l1", "u1 r2", "l2 l3 l4"});
/// f16 and bf16.
inline constexpr TensorCoreShape kMmaM16N8K16 = make_shape(16, 8, 16, 8, 4, kMmaOpts,
    {"r1 r2 l2 l3 l4", "u1 r3", "l0 l1 u0 r0"}, {"r1 r2 u0 l0 l1", "r0 r3", "l2 l3 l4 u1"});
inline constexpr TensorCoreShape kMmaM16N8K16Int8 = make_shape(16, 8, 16, 8, 4, kMmaOpts,
    {"r2 r3 l2 l3 l4", "r1 u1", "l0 l1 u0 r0"}, {"r2 r3 u0 l0 l1", "r0 r1", "l2 l3 l4 u1"});
/// int8 and fp8.
inline constexpr TensorCoreShape kMmaM16N8K32 = make_shape(16, 8, 32, 16, 8, kMmaOpts,
    {"r2 r3 l2 l3 l4", "u1 r4", "l0 l1 u0 r0 r1"}, {"r2 r3 u0 l0 l1", "r1 r4", "l2 l3 l4 u1 r0"});
inline constexpr TensorCoreShape kMmaM8N8K16Int8 = make_shape(8, 8, 16, 4, 4, "u0 l0 l0 l1 l1 l1",
    {"r2 r3 l2 l3 l4", "r1", "l0 l1 u0 r0"}, {"r2 r3 u0 l0 l1", "r1", "l2 l3 l4 r0"});

// AMD WMMA, 16 x 16 x 16 in a wave of 32.
inline constexpr const char* kRdna4Opts = "l0 l0 l0 l0 u1 u1 u1 l1";

/// f16, bf16 and int8. Lanes 16 to 31 must repeat the A and B of lanes 0 to 15.
inline constexpr TensorCoreShape kRdna3Wmma = make_shape(16, 16, 16, 16, 16, "l0 l0 l0 l0 l1 u1 u1 u1",
    {"l4 u0 u1 u2 l0", "r1 r2 r3", "l1 l2 l3 r0"}, {"l0 l1 l2 l3 l4", "r1 r2 r3", "u0 u1 u2 r0"});
/// f16 and bf16.
inline constexpr TensorCoreShape kRdna4Wmma = make_shape(16, 16, 16, 8, 8, kRdna4Opts,
    {"u0 u1 u2 l4 r2", "r0 r1 r3", "l0 l1 l2 l3"}, {"l0 l1 l2 l3 r2", "r0 r1 r3", "l4 u0 u1 u2"});
/// int8 and fp8.
inline constexpr TensorCoreShape kRdna4WmmaInt8 = make_shape(16, 16, 16, 8, 8, kRdna4Opts,
    {"u0 u1 u2 l4 r3", "r0 r1 r2", "l0 l1 l2 l3"}, {"l0 l1 l2 l3 r3", "r0 r1 r2", "l4 u0 u1 u2"});

// AMD MFMA, 16 x 16 in a wave of 64. A lane holds a quarter of the depth, in order.
inline constexpr const char* kMfmaOpts = "l0 l0 l0 l0 u1 u1 l1 l1";

/// f16 and bf16; int8 on CDNA2.
inline constexpr TensorCoreShape kMfmaK16 = make_shape(16, 16, 16, 4, 4, kMfmaOpts,
    {"u0 u1 l4 l5 r2 r3", "r0 r1", "l0 l1 l2 l3"}, {"l0 l1 l2 l3 r2 r3", "r0 r1", "l4 l5 u0 u1"});
/// int8 and fp8 from CDNA3 on; f16 and bf16 on CDNA4.
inline constexpr TensorCoreShape kMfmaK32 = make_shape(16, 16, 32, 8, 8, kMfmaOpts,
    {"u0 u1 l4 l5 r3 r4", "r1 r2", "l0 l1 l2 l3 r0"}, {"l0 l1 l2 l3 r3 r4", "r1 r2", "l4 l5 u0 u1 r0"});

inline constexpr TensorCoreShape kMetalSimdgroup = make_shape(8, 8, 8, 2, 2, "u0 l0 l1 l1 l0 l1",
    {"r1 l1 l2 r2 l4", "r0", "u0 l0 l3"}, {"l0 r0 r1 l3 r2", "u0", "l1 l2 l4"});
inline constexpr TensorCoreShape kIntelDpas = make_shape(8, 8, 16, 16, 16, "l0 l0 l0 u1 u1 u1",
    {"r1 r2 r3", "u0 u1 u2", "l0 l1 l2 r0"}, {"l0 l1 l2", "r1 r2 r3", "u0 u1 u2 r0"});

// clang-format on

/// Apple's AMX: one thread adds the outer product of two vectors of `side` values.
TW_HOST_DEVICE constexpr TensorCoreShape apple_amx_shape(int side) {
    const int bits = index_bits(side);
    AxisList opts;
    for (int j = 0; j < 2 * bits; ++j) opts.push(kUpcast, j / bits);
    const AxisList n_then_m = numbered_axes(kUpcast, 2 * bits);
    AxisList m_then_n = n_then_m.slice(bits, 2 * bits);
    m_then_n.append(n_then_m.slice(0, bits));
    return make_shape(side, side, 1, side, side, opts, {"", n_then_m, ""}, {"", m_then_n, ""});
}

inline constexpr int kWgmmaColumnStep = 8;
inline constexpr int kWgmmaMaxColumns = 256;

/// sm90's wgmma m64nNkK with A in registers and B in shared memory. n is a multiple of 8 up to 256; k is 16 for 16-bit
/// inputs and 32 for 8-bit ones. Each of the four warps holds 16 rows just as mma.sync does, and C repeats every 8
/// columns. The top bits of the column are the top bits of the element index, so n need not be a power of two.
TW_HOST_DEVICE constexpr TensorCoreShape wgmma_shape(int n, int k = 16) {
    AxisList opts = "u0 l0 l0 l1 l1 l1 u1 l1 l1";
    AxisList outside_lane = "l0 l1 u0";
    for (int j = 0; j < index_bits(n / kWgmmaColumnStep); ++j) {
        outside_lane.push(kUpcast, opts.count(kUpcast));
        opts.push(kUpcast, static_cast<int>(Dimension::kN));
    }
    outside_lane.append(k == 16 ? "r0 u1 r3" : "r0 r1 u1 r4");
    const Swizzle a{k == 16 ? "r1 r2 l2 l3 l4 l5 l6" : "r2 r3 l2 l3 l4 l5 l6",
                    outside_lane.slice(index_bits(k), outside_lane.size), outside_lane.slice(0, index_bits(k))};
    return make_shape(64, n, k, k / 2, 0, opts, a, {});
}

}  // namespace tw

// The product in f32 multiply-adds, on exactly decoded weights and unrounded X of any type and alignment.
//
// Each warp has a strip. A lane multiplies the weights of its A fragments, and the lanes of a row meet at the end.
#pragma once

#include "base/half.hpp"
#include "gpu/kernels/work.cuh"

namespace tw::gpu {

/// By token, and by the rows that a lane's A fragment has.
using ExactSums = float[kExactShape.tokens][kUnitRows];
using ExactX = float[kExactShape.tokens][kStepDepth];

/// A k-step is summed apart from those before it, which keeps rounding small however deep the product.
template <class Codec>
TW_DEVICE void add_exact_step(ExactSums& sums, const typename Codec::Unit& unit, const ExactX& x, int lane) {
    constexpr FragmentMap a = Atom::kA;
    const auto header = Codec::load_header(unit, lane);
    ExactSums step = {};
#pragma unroll
    for (int index = 0; index < kStepSlices; ++index) {
        const auto slice = Codec::load_slice(unit, index, lane);
#pragma unroll
        for (int pair = 0; pair < kSliceFragments * kFragmentPairs; ++pair) {
            const int element = pair % kFragmentPairs * 2;
            const int depth = index * kSliceDepth + pair / kFragmentPairs * Atom::kDepth + a.column(lane, element);
            float weights[2];
            Codec::decode_exactly(weights, slice, index, pair, header, lane);
#pragma unroll
            for (int token = 0; token < kExactShape.tokens; ++token) {
                const float2 values = *reinterpret_cast<const float2*>(&x[token][depth]);
                float& sum = step[token][a.row.of_element(element)];
                sum = fmaf(weights[1], values.y, fmaf(weights[0], values.x, sum));
            }
        }
    }
#pragma unroll
    for (int i = 0; i < kExactShape.tokens * kUnitRows; ++i)
        sums[i / kUnitRows][i % kUnitRows] += step[i / kUnitRows][i % kUnitRows];
}

/// Adds the lanes that share a row, and leaves the strip's totals in `totals`, by row of the strip.
TW_DEVICE void gather_exact_sums(ExactSums& totals, const ExactSums& sums, int lane) {
    constexpr FragmentMap a = Atom::kA;
#pragma unroll
    for (int row = 0; row < kUnitRows; ++row) {
        if ((row & ~a.row.of_element(~0)) != 0) continue;
#pragma unroll
        for (int token = 0; token < kExactShape.tokens; ++token) {
            float sum = sums[token][row];
#pragma unroll
            for (int bit = 1; bit < kLanes; bit *= 2) {
                if (a.column.of_lane(bit) != 0) sum += float_from_bits(read_lane(float_bits(sum), lane ^ bit));
            }
            if (lane < kOwners && a.column.of_lane(lane) == 0)
                totals[token][Atom::strip_row(a.row.of_lane(lane) + row)] = sum;
        }
    }
}

template <class Codec>
__global__ void __launch_bounds__(kExactShape.warps* kLanes, 2) multiply_exact(TW_KERNEL_ARGUMENT Product product) {
    alignas(kVectorBytes) __shared__ ExactX x;
    __shared__ ExactSums totals[kExactShape.warps];
    const int lane = lane_index();
    const int warp = warp_index();
    wait_for_previous_kernel();
    for_each_segment(product.schedule, [&](const Segment& segment, const TileBounds& bounds) {
        const auto* units = first_unit<Codec>(product, segment, bounds, warp);
        ExactSums sums = {};
#pragma unroll 1
        for (int step = 0; step < segment.steps; ++step) {
            sync_block();
#pragma unroll 8
            for (int i = thread_index(); i < kExactShape.tokens * kStepDepth; i += kExactShape.warps * kLanes) {
                const int token = bounds.first_token + lesser(i / kStepDepth, bounds.tokens - 1);
                x[i / kStepDepth][i % kStepDepth] =
                    load_activation(product.x, token, int64_t{segment.first_step + step} * kStepDepth + i % kStepDepth);
            }
            sync_block();
            add_exact_step<Codec>(sums, units[step], x, lane);
        }
        gather_exact_sums(totals[warp], sums, lane);
        sync_warp();
        write_sums(product.y, Destination::of(product, segment, bounds), bounds, [&](const auto& store) {
            for (int i = 2 * lane; i < kExactShape.tokens * kUnitRows; i += 2 * kLanes) {
                const float* pair = &totals[warp][i / kUnitRows][i % kUnitRows];
                store(i / kUnitRows, warp * kUnitRows + i % kUnitRows, pair[0], pair[1]);
            }
        });
    });
}

}  // namespace tw::gpu

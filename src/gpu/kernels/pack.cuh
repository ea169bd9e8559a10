// Packs GGUF blocks into units, and measures how far the sizes of the blocks range.
#pragma once

#include "base/half.hpp"
#include "gpu/arguments.hpp"
#include "gpu/kernels/fragments.cuh"

namespace tw::gpu {

/// Gathers a unit's blocks, `Word` by `Word`. Rows past the matrix repeat its last one.
template <class Word, class Block>
TW_DEVICE void gather_blocks(Block (&rows)[kUnitRows], const Packing& packing, int64_t strip, int64_t step, int lane) {
    constexpr int kBlockWords = sizeof(Block) / sizeof(Word);
    const auto* blocks = reinterpret_cast<const Block*>(packing.blocks);
    for (int i = lane; i < kUnitRows * kBlockWords; i += kLanes) {
        const int64_t row = lesser(strip * kUnitRows + i / kBlockWords, packing.rows - 1);
        reinterpret_cast<Word*>(rows)[i] =
            reinterpret_cast<const Word*>(blocks + row * packing.steps + step)[i % kBlockWords];
    }
}

template <class Codec>
__global__ void __launch_bounds__(kHelperThreads) pack_units(TW_KERNEL_ARGUMENT Packing packing) {
    using Block = typename Codec::Block;
    constexpr int kWarps = kHelperThreads / kLanes;
    alignas(kVectorBytes) __shared__ Block blocks[kWarps][kUnitRows];
    const int lane = lane_index();
    Block(&rows)[kUnitRows] = blocks[warp_index()];
    const bool aligned = (reinterpret_cast<uintptr_t>(packing.blocks) | sizeof(Block)) % kVectorBytes == 0;
    const int64_t units = ceil_div(packing.rows, kUnitRows) * packing.steps;

    BlockSizes sizes;
    for (int64_t unit = int64_t{block_index()} * kWarps + warp_index(); unit < units; unit += block_count() * kWarps) {
        if (aligned) {
            gather_blocks<Vector>(rows, packing, unit / packing.steps, unit % packing.steps, lane);
        } else {
            gather_blocks<std::byte>(rows, packing, unit / packing.steps, unit % packing.steps, lane);
        }
        sync_warp();
        if (packing.units != nullptr)
            Codec::pack(reinterpret_cast<typename Codec::Unit*>(packing.units)[unit], rows, lane);
        if (packing.sizes != nullptr) {
            const uint32_t size = float_bits(Codec::size(rows[lane % kUnitRows]));
            if (size == 0) {
                sizes.has_zero = 1;
            } else if (size < kFloatInfinity) {
                sizes = {lesser(sizes.smallest, size), greater(sizes.largest, size), sizes.has_zero};
            }
        }
        sync_warp();
    }
    if (packing.sizes != nullptr && lane < kUnitRows) {
        atomicMin(&packing.sizes->smallest, sizes.smallest);
        atomicMax(&packing.sizes->largest, sizes.largest);
        atomicMax(&packing.sizes->has_zero, sizes.has_zero);
    }
}

}  // namespace tw::gpu

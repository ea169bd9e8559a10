// Packs rows of GGUF blocks into strips, and measures what their range and precision ask of the operands.
#pragma once

#include "base/half.hpp"
#include "gpu/arguments.hpp"
#include "gpu/codecs/codecs.cuh"

namespace tw::gpu {

/// No codec's Block is larger.
inline constexpr int kMostBlockBytes = 224;

/// Gathers a block of each of a strip's rows, `Word` by `Word`. Rows past the matrix repeat its last one, and floats
/// past the end of a row are zeros.
template <class Word, int BlockBytes>
TW_DEVICE void gather_words(std::byte* to, const BlockRows& from, int64_t strip, int64_t block, int lane) {
    constexpr int kBlockWords = ceil_div<int>(BlockBytes, sizeof(Word));
#pragma unroll 4
    for (unsigned i = lane; i < kUnitRows * kBlockWords; i += kLanes) {
        const int64_t row = lesser(strip * kUnitRows + i / kBlockWords, from.rows - 1);
        const int64_t at = block * BlockBytes + i % kBlockWords * int64_t{sizeof(Word)};
        if (at < from.row_bytes) {
            reinterpret_cast<Word*>(to)[i] = *reinterpret_cast<const Word*>(from.bytes + row * from.stride + at);
        } else {
            reinterpret_cast<Word*>(to)[i] = {};
        }
    }
}

/// Likewise with the widest words that the alignment allows. Gives the blocks.
template <class Block>
TW_DEVICE auto& gather_blocks(std::byte* to, const BlockRows& from, int64_t strip, int64_t block, int lane) {
    static_assert(sizeof(Block) <= kMostBlockBytes);
    using Widest = std::conditional_t<sizeof(Block) % kVectorBytes == 0, Vector,
                                      std::conditional_t<sizeof(Block) % 2 == 0, uint16_t, std::byte>>;
    sync_warp();
    if ((reinterpret_cast<uintptr_t>(from.bytes) | from.stride | from.row_bytes) % sizeof(Widest) == 0) {
        gather_words<Widest, sizeof(Block)>(to, from, strip, block, lane);
    } else {
        gather_words<std::byte, sizeof(Block)>(to, from, strip, block, lane);
    }
    sync_warp();
    return *reinterpret_cast<const Block(*)[kUnitRows]>(to);
}

inline constexpr int kHelperWarps = kHelperThreads / kLanes;

/// Shared memory for a warp's blocks.
TW_DEVICE std::byte* gathering_room(int warp) {
    alignas(kVectorBytes) __shared__ std::byte bytes[kHelperWarps][kUnitRows * kMostBlockBytes];
    return bytes[warp];
}

template <Group Formats>
__global__ void __launch_bounds__(kHelperThreads) pack_strips(TW_KERNEL_ARGUMENT BlockRows from, std::byte* to) {
    const int warp = warp_index();
    with_codec<Formats>(from.format, [&]<class Codec>(Codec) {
        using Block = typename Codec::Block;
        const int lane = opaque(lane_index());
        const int64_t blocks = ceil_div(from.row_bytes, sizeof(Block));
        const int64_t pieces = ceil_div(from.rows, kUnitRows) * blocks;
#pragma unroll 1
        for (int64_t i = int64_t{block_index()} * kHelperWarps + warp; i < pieces; i += block_count() * kHelperWarps) {
            Codec::pack(reinterpret_cast<typename Codec::Piece*>(to)[i],
                        gather_blocks<Block>(gathering_room(warp), from, i / blocks, i % blocks, lane), lane);
        }
    });
}

/// A block of threads measures one strip, and adds in a fixed order so that a matrix always gets the same verdict.
/// Blocks that are not finite make their rows so whatever the operands, and are passed over.
template <Group Formats>
__global__ void __launch_bounds__(kHelperThreads)
    measure_strips(TW_KERNEL_ARGUMENT BlockRows from, MatrixMeasures* matrix) {
    __shared__ float totals[kHelperThreads][3];
    const int warp = warp_index();
    const int lane = lane_index();
    MatrixMeasures own;
    Squares squares;
    with_codec<Formats>(from.format, [&]<class Codec>(Codec) {
        using Block = typename Codec::Block;
#pragma unroll 1
        for (int64_t block = warp; block < ceil_div(from.row_bytes, sizeof(Block)); block += kHelperWarps) {
            const auto& rows = gather_blocks<Block>(gathering_room(warp), from, block_index(), block, lane);
            if (lane >= lesser<int64_t>(kUnitRows, from.rows - int64_t{block_index()} * kUnitRows)) continue;
            const BlockMeasures found = Codec::measure(rows[lane]);
            const uint32_t largest = float_bits(found.largest);
            if (largest >= kFloatInfinity) continue;
            own.span = greater(own.span, float_bits(fmaxf(found.span, found.largest)));
            own.largest = greater(own.largest, largest);
            if (largest != 0) own.smallest_block = lesser(own.smallest_block, largest);
            if (found.squares.bf16 + found.squares.weights < float_from_bits(kFloatInfinity))
                squares.add(found.squares);
        }
    });
    if (own.span != 0) {
        atomicMax(&matrix->span, own.span);
        atomicMax(&matrix->largest, own.largest);
        atomicMin(&matrix->smallest_block, own.smallest_block);
    }
    float(&total)[3] = totals[thread_index()];
    total[0] = squares.weights;
    total[1] = squares.f16;
    total[2] = squares.bf16;
    sync_block();
    if (thread_index() != 0) return;
#pragma unroll 1
    for (int i = 1; i < kHelperThreads; ++i) squares.add({totals[i][0], totals[i][1], totals[i][2]});
    if (squares.f16 > 0) atomicMax(&matrix->f16_error, float_bits(squares.f16 / squares.weights));
    if (squares.bf16 > 0) atomicMax(&matrix->bf16_error, float_bits(squares.bf16 / squares.weights));
}

}  // namespace tw::gpu

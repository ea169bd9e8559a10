// The packed layout of weights: panels of rows, transposed in 32-bit words, so that each lane of a vector is one row.
//
//     plain:  row 0: w0 w1 w2 ... w35        packed:  vector 0:  w0 of rows 0, 1, 2, ...
//             row 1: w0 w1 w2 ... w35                 vector 1:  w1 of rows 0, 1, 2, ...
//
// Nothing is decoded or lost, and a row's sum never leaves its lane. A panel's blocks follow each other in
// order of depth, so a kernel reads the whole matrix as one stream. Rows that were not packed ahead of time go through
// the same transposition as they are needed, and so give the same bits.
#pragma once

#include "cpu/kernels/vector.hpp"

namespace tw::cpu {

template <class Isa>
inline constexpr int kPanelRows = Isa::kPanelVectors * Isa::kLanes;

/// Requests the weights ahead of a kernel, which ticks it at even intervals all through its work. Requests in bursts
/// would fill the core's miss queue, and then leave it empty.
template <class Isa>
struct Prefetcher {
    uintptr_t next;  ///< A prefetch never faults, so this may run past the end of the weights.
    uintptr_t step;  ///< At most a cache line.

    TW_ALWAYS_INLINE void tick() {
        __builtin_prefetch(reinterpret_cast<const void*>(next));  // NOLINT(performance-no-int-to-ptr)
        next += step;
    }

    /// Its share of `Ticks` for one of `Turns` turns of an unrolled loop.
    template <int Ticks, int Turns>
    TW_ALWAYS_INLINE void spread(int turn) {
        TW_UNROLL for (int i = turn * Ticks / Turns; i < (turn + 1) * Ticks / Turns; ++i) tick();
    }
};

/// A kernel takes this much depth at a time, whatever the format: one block of a K format, or eight small ones.
inline constexpr int kBlockDepth = 256;
inline constexpr int kSubBlockDepth = 32;
inline constexpr int kSubBlocks = kBlockDepth / kSubBlockDepth;
inline constexpr int kSubBlockWords = kSubBlockDepth / 4;

/// One stored block of each of a panel's rows. A block that is not whole words has a half, its scale d, at one end.
template <class Isa, class Block>
struct PanelBlock {
    using U32 = typename Isa::U32;
    static constexpr int kWordBytes = sizeof(uint32_t);
    static constexpr int kWords = sizeof(Block) / kWordBytes;
    static constexpr bool kHasHalf = sizeof(Block) % kWordBytes != 0;
    static constexpr int kQuads = kWords / 4;
    static constexpr int kTicksPerQuad = Isa::kLanes / 4;  // one for each cache line
    static constexpr int kTicks = Isa::kPanelVectors * kQuads * kTicksPerQuad;
    static_assert(Isa::kPanelVectors % 2 == 0);

    /// The words, and then the halves of two vectors' rows in each vector.
    U32 vectors[kWords * Isa::kPanelVectors + (kHasHalf ? Isa::kPanelVectors / 2 : 0)];

    /// Word `index` of the field that lies `offset` bytes into the block.
    TW_ALWAYS_INLINE U32 word(size_t offset, size_t index, int v) const {
        return vectors[((offset - words_at()) / kWordBytes + index) * Isa::kPanelVectors + v];
    }

    TW_ALWAYS_INLINE typename Isa::F32 half(int v) const {
        return Isa::widen_halves(Simd<Isa>::half(vectors[kWords * Isa::kPanelVectors + v / 2], v % 2));
    }

    /// From one block of each row, `stride` bytes apart.
    TW_ALWAYS_INLINE void transpose(const std::byte* rows, int64_t stride, Prefetcher<Isa>& prefetcher) {
        TW_KEEP_LOOP for (int v = 0; v < Isa::kPanelVectors; ++v) {
            typename Isa::QuadAddresses from;
            TW_UNROLL for (int i = 0; i < Isa::kLanes / 4; ++i) from[i] = rows + (v * Isa::kLanes + 4 * i) * stride;
            if constexpr (kHasHalf) transpose_half(from, stride, v);
            if constexpr (kWords % 4 != 0)
                transpose_quad(from, words_at() + (kWords - 4) * kWordBytes, stride, kWords - 4, v);
            TW_KEEP_LOOP for (int quad = 0; quad < kQuads; ++quad) {
                TW_UNROLL for (int i = 0; i < kTicksPerQuad; ++i) prefetcher.tick();
                transpose_quad(from, words_at(), stride, 4 * quad, v);
                TW_UNROLL for (const std::byte*& address : from) {
                    address += 4 * kWordBytes;
                    asm("" : "+r"(address));  // Or the compiler gives every row a register, and runs out.
                }
            }
        }
    }

    /// The reverse, for one row.
    void restore(int64_t row, std::byte* block) const {
        const int64_t v = row / Isa::kLanes;
        const int64_t lane = row % Isa::kLanes;
        for (int index = 0; index < kWords; ++index) {
            Simd<Isa>::store(block + words_at() + index * kWordBytes, vectors[index * Isa::kPanelVectors + v][lane]);
        }
        if constexpr (kHasHalf) {
            const uint32_t both = vectors[kWords * Isa::kPanelVectors + v / 2][lane];
            Simd<Isa>::store(block + offsetof(Block, d), static_cast<uint16_t>(both >> (v % 2 * 16)));
        }
    }

private:
    static constexpr size_t words_at() {
        if constexpr (kHasHalf) return offsetof(Block, d) == 0 ? sizeof(uint16_t) : 0;
        return 0;
    }

    static TW_ALWAYS_INLINE void load_square(U32 (&square)[4], const typename Isa::QuadAddresses& from, int64_t offset,
                                             int64_t stride) {
        TW_UNROLL for (int i = 0; i < 4; ++i) square[i] = Isa::load_quads(from, offset + i * stride);
        Simd<Isa>::transpose_quads(square);
    }

    TW_ALWAYS_INLINE void transpose_quad(const typename Isa::QuadAddresses& from, int64_t offset, int64_t stride,
                                         int first_word, int v) {
        U32 square[4];
        load_square(square, from, offset, stride);
        TW_UNROLL for (int i = 0; i < 4; ++i) vectors[(first_word + i) * Isa::kPanelVectors + v] = square[i];
    }

    /// Through the 16 bytes at that end of the block, so that nothing outside it is read.
    TW_ALWAYS_INLINE void transpose_half(const typename Isa::QuadAddresses& from, int64_t stride, int v) {
        constexpr bool kIsFirst = words_at() != 0;
        U32 square[4];
        load_square(square, from, kIsFirst ? 0 : sizeof(Block) - 4 * kWordBytes, stride);
        const U32 halves = kIsFirst ? square[0] & 0xFFFF : square[3] >> 16;
        U32& both = vectors[kWords * Isa::kPanelVectors + v / 2];
        both = v % 2 == 0 ? halves : both | halves << 16;
    }
};

/// Gives one panel kBlockDepth at a time, whether or not it was packed.
template <class Isa, class Block>
class PanelReader {
public:
    using Packed = PanelBlock<Isa, Block>;
    static constexpr int kStoredBlocks = kBlockDepth / Block::kWeights;
    static constexpr int64_t kRowBytes = kStoredBlocks * sizeof(Block);
    static constexpr int64_t kBytes = kPanelRows<Isa> * kRowBytes;
    static_assert(kStoredBlocks * sizeof(Packed) == kBytes);

    PanelReader(const WeightsView& weights, int64_t panel)
        : row_bytes_(weights.row_bytes),
          stride_(panel < weights.panel_count ? weights.row_bytes : weights.plain_stride),
          rows_(lesser<int64_t>(kPanelRows<Isa>, weights.n - panel * kPanelRows<Isa>)),
          is_packed_(panel < weights.panel_count),
          distance_(is_packed_ ? kPackedDistance : ((panel + 1) * kPanelRows<Isa> < weights.n ? panel_bytes() : 0)),
          start_(is_packed_ ? weights.panels + panel * panel_bytes()
                            : weights.plain_rows + (panel - weights.panel_count) * panel_bytes()) {}

    /// kStoredBlocks of them, or fewer at the end of a row. Valid until the next call.
    TW_ALWAYS_INLINE const Packed* block(int64_t index, Prefetcher<Isa>& prefetcher) {
        if (is_packed_) return reinterpret_cast<const Packed*>(start_) + index * kStoredBlocks;
        const int64_t bytes = lesser(kRowBytes, row_bytes_ - index * kRowBytes);
        transpose(start_ + index * kRowBytes, bytes, stride_, rows_, transposed_, prefetcher);
        return transposed_;
    }

    /// How often block() ticks its prefetcher.
    [[nodiscard]] int ticks() const { return is_packed_ ? 0 : kStoredBlocks * Packed::kTicks; }

    /// Where to prefetch kBytes from during block `index`. Plain rows are read as many short streams, which no
    /// hardware prefetcher follows, so for them this walks the whole of the next panel, if any, in the order of memory.
    [[nodiscard]] uintptr_t ahead_of(int64_t index) const {
        return reinterpret_cast<uintptr_t>(start_) + index * kBytes + distance_;
    }

    static void pack(const std::byte* rows, int64_t count, int64_t row_bytes, int64_t stride, std::byte* panel) {
        Prefetcher<Isa> next_panel{reinterpret_cast<uintptr_t>(rows) + kPanelRows<Isa> * stride, kCacheLine};
        transpose(rows, row_bytes, stride, count, reinterpret_cast<Packed*>(panel), next_panel);
    }

    static void unpack(const std::byte* blocks, int64_t row, int64_t bytes, std::byte* out) {
        const auto* packed = reinterpret_cast<const Packed*>(blocks);
        for (int64_t at = 0; at < bytes; at += sizeof(Block)) (packed++)->restore(row, out + at);
    }

private:
    /// The block that is being read, and beyond it what a core has in flight at full bandwidth.
    static constexpr int64_t kPackedDistance = lesser<int64_t>(kBytes, 8192) + 4608;

    [[nodiscard]] int64_t panel_bytes() const { return kPanelRows<Isa> * stride_; }

    /// From `bytes` of each of `rows` rows. Missing rows, and the rest of a block that is cut short, become zeros.
    [[gnu::noinline]] static void transpose(const std::byte* from, int64_t bytes, int64_t stride, int64_t rows,
                                            Packed* out, Prefetcher<Isa>& prefetcher) {
        constexpr int64_t kSize = sizeof(Block);
        Prefetcher<Isa> ahead = prefetcher;
        for (int64_t at = 0; at < bytes; at += kSize, ++out) {
            Block padded[kPanelRows<Isa>];
            const bool is_whole = rows == kPanelRows<Isa> && at + kSize <= bytes;
            if (!is_whole) {
                std::memset(padded, 0, sizeof padded);
                for (int64_t row = 0; row < rows; ++row) {
                    std::memcpy(&padded[row], from + row * stride + at, lesser(kSize, bytes - at));
                }
            }
            out->transpose(is_whole ? from + at : reinterpret_cast<const std::byte*>(padded), is_whole ? stride : kSize,
                           ahead);
        }
        prefetcher = ahead;
    }

    int64_t row_bytes_;
    int64_t stride_;
    int64_t rows_;
    bool is_packed_;
    int64_t distance_;
    const std::byte* start_;
    Packed transposed_[kStoredBlocks];
};

}  // namespace tw::cpu

// The packed layout of weights: panels of rows, transposed in 32-bit words, so that each lane of a vector is one row.
//
//     plain:  row 0: w0 w1 w2 ... w35        packed:  vector 0:  w0 of rows 0, 1, 2, ...
//             row 1: w0 w1 w2 ... w35                 vector 1:  w1 of rows 0, 1, 2, ...
//
// Nothing is decoded, lost or added, and a row's sum never leaves its lane. A panel's blocks follow each other in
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
};

/// One block of each of a panel's rows.
template <class Isa, class Block>
struct PanelBlock {
    using U32 = typename Isa::U32;
    static constexpr int kWords = sizeof(Block) / sizeof(uint32_t);
    static constexpr int kQuadBytes = 4 * sizeof(uint32_t);
    static_assert(sizeof(Block) % kQuadBytes == 0);

    static constexpr int kQuads = kWords / 4;
    static constexpr int kTicksPerQuad = Isa::kLanes / 4;  // one for each cache line
    static constexpr int kTicks = Isa::kPanelVectors * kQuads * kTicksPerQuad;

    U32 words[kWords][Isa::kPanelVectors];

    /// From one block of each of `rows` rows, `stride` bytes apart. The other lanes get zero weights.
    [[gnu::noinline]] void load(const std::byte* blocks, int64_t stride, int64_t rows, Prefetcher<Isa>& prefetcher) {
        Block padded[kPanelRows<Isa>];
        if (rows < kPanelRows<Isa>) {
            std::memset(padded, 0, sizeof padded);
            for (int64_t row = 0; row < rows; ++row) std::memcpy(&padded[row], blocks + row * stride, sizeof(Block));
            blocks = reinterpret_cast<const std::byte*>(padded);
            stride = sizeof(Block);
        }
        Prefetcher<Isa> ahead = prefetcher;
        TW_KEEP_LOOP for (int v = 0; v < Isa::kPanelVectors; ++v) {
            transpose(blocks + v * Isa::kLanes * stride, stride, v, ahead);
        }
        prefetcher = ahead;
    }

private:
    TW_ALWAYS_INLINE void transpose(const std::byte* rows, int64_t stride, int v, Prefetcher<Isa>& prefetcher) {
        typename Isa::QuadAddresses from;
        TW_UNROLL for (int i = 0; i < Isa::kLanes / 4; ++i) from[i] = rows + 4 * i * stride;
        TW_KEEP_LOOP for (int quad = 0; quad < kQuads; ++quad) {
            TW_UNROLL for (int i = 0; i < kTicksPerQuad; ++i) prefetcher.tick();
            U32 square[4];
            TW_UNROLL for (int i = 0; i < 4; ++i) square[i] = Isa::load_quads(from, i * stride);
            Simd<Isa>::transpose_quads(square);
            TW_UNROLL for (int i = 0; i < 4; ++i) words[4 * quad + i][v] = square[i];
            TW_UNROLL for (const std::byte*& address : from) {
                address += kQuadBytes;
                asm("" : "+r"(address));  // Or the compiler gives every row a register, and runs out.
            }
        }
    }
};

/// The blocks of one panel, whether or not it was packed.
template <class Isa, class Block>
class PanelReader {
public:
    using Packed = PanelBlock<Isa, Block>;

    PanelReader(const WeightsView& weights, int64_t panel)
        : row_bytes_(weights.blocks_per_row * int64_t{sizeof(Block)}),
          rows_(lesser<int64_t>(kPanelRows<Isa>, weights.n - panel * kPanelRows<Isa>)),
          is_packed_(panel < weights.panel_count),
          start_(is_packed_ ? weights.panels + panel * panel_bytes()
                            : weights.plain_rows + (panel - weights.panel_count) * panel_bytes()) {}

    /// Valid until the next call.
    TW_ALWAYS_INLINE const Packed& block(int64_t index, Prefetcher<Isa>& prefetcher) {
        if (is_packed_) return reinterpret_cast<const Packed*>(start_)[index];
        transposed_.load(start_ + index * sizeof(Block), row_bytes_, rows_, prefetcher);
        return transposed_;
    }

    /// How often block() ticks its prefetcher.
    [[nodiscard]] int ticks() const { return is_packed_ ? 0 : Packed::kTicks; }

    /// Where to prefetch sizeof(Packed) bytes from during block `index`. Plain rows are read as many short streams,
    /// which no hardware prefetcher follows, so for them this walks the whole of the next panel in the order of memory.
    [[nodiscard]] uintptr_t ahead_of(int64_t index) const {
        return reinterpret_cast<uintptr_t>(start_) + index * sizeof(Packed) +
               (is_packed_ ? kPackedDistance : panel_bytes());
    }

    static void pack(const std::byte* rows, int64_t blocks_per_row, std::byte* panel) {
        const int64_t stride = blocks_per_row * int64_t{sizeof(Block)};
        Prefetcher<Isa> next_panel{reinterpret_cast<uintptr_t>(rows) + kPanelRows<Isa> * stride, kCacheLine};
        for (int64_t b = 0; b < blocks_per_row; ++b) {
            reinterpret_cast<Packed*>(panel)[b].load(rows + b * sizeof(Block), stride, kPanelRows<Isa>, next_panel);
        }
    }

private:
    /// The block that is being read, and beyond it what a core has in flight at full bandwidth.
    static constexpr int64_t kPackedDistance = sizeof(Packed) + 6144;

    [[nodiscard]] int64_t panel_bytes() const { return kPanelRows<Isa> * row_bytes_; }

    int64_t row_bytes_;
    int64_t rows_;
    bool is_packed_;
    const std::byte* start_;
    Packed transposed_;
};

}  // namespace tw::cpu

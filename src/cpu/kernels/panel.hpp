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

/// One block of each of a panel's rows.
template <class Isa, class Block>
struct PanelBlock {
    using U32 = typename Isa::U32;
    static constexpr int kWords = sizeof(Block) / sizeof(uint32_t);
    static constexpr int kQuadBytes = 4 * sizeof(uint32_t);
    static_assert(sizeof(Block) % kQuadBytes == 0);

    U32 words[kWords][Isa::kPanelVectors];

    /// From one block of each of kPanelRows rows, `stride` bytes apart.
    TW_ALWAYS_INLINE void transpose(const std::byte* blocks, int64_t stride) {
        TW_KEEP_LOOP for (int v = 0; v < Isa::kPanelVectors; ++v) {
            const std::byte* rows = blocks + v * Isa::kLanes * stride;
            TW_UNROLL for (int quad = 0; quad < kWords / 4; ++quad) {
                U32 square[4];
                TW_UNROLL for (int i = 0; i < 4; ++i) {
                    square[i] = Isa::load_quads(rows + i * stride + quad * kQuadBytes, 4 * stride);
                }
                Simd<Isa>::transpose_quads(square);
                TW_UNROLL for (int i = 0; i < 4; ++i) words[4 * quad + i][v] = square[i];
            }
        }
    }

    /// Likewise, from `rows` rows; the other lanes get zero weights.
    [[gnu::noinline]] void load(const std::byte* blocks, int64_t stride, int64_t rows) {
        Block padded[kPanelRows<Isa>];
        if (rows < kPanelRows<Isa>) {
            std::memset(padded, 0, sizeof padded);
            for (int64_t row = 0; row < rows; ++row) std::memcpy(&padded[row], blocks + row * stride, sizeof(Block));
            blocks = reinterpret_cast<const std::byte*>(padded);
            stride = sizeof(Block);
        }
        transpose(blocks, stride);
    }
};

/// Requests the cache lines of the weights ahead of a kernel, a few at a time. A burst of a whole block's lines would
/// fill the core's miss queue and stall the arithmetic behind it.
template <class Isa>
class Prefetcher {
public:
    explicit Prefetcher(const std::byte* from, int64_t ahead) : next_(reinterpret_cast<uintptr_t>(from) + ahead) {}

    /// A prefetch never faults, so it may run past the end of the weights.
    template <int Lines>
    TW_ALWAYS_INLINE void advance() {
        constexpr int kToSecondLevel = 2;
        TW_UNROLL for (int line = 0; line < Lines; ++line) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            __builtin_prefetch(reinterpret_cast<const void*>(next_ + line * kCacheLine), 0, kToSecondLevel);
        }
        next_ += Lines * kCacheLine;
    }

private:
    uintptr_t next_;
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
    TW_ALWAYS_INLINE const Packed& block(int64_t index) {
        if (is_packed_) return reinterpret_cast<const Packed*>(start_)[index];
        transposed_.load(start_ + index * sizeof(Block), row_bytes_, rows_);
        return transposed_;
    }

    /// To be advanced by sizeof(Packed) during block `index`. Plain rows are read as many short streams, which no
    /// hardware prefetcher follows, so for them it walks the whole of the next panel in the order of memory.
    [[nodiscard]] Prefetcher<Isa> prefetcher(int64_t index) const {
        return Prefetcher<Isa>(start_ + index * sizeof(Packed), is_packed_ ? kPackedDistance : panel_bytes());
    }

    static void pack(const std::byte* rows, int64_t blocks_per_row, std::byte* panel) {
        for (int64_t b = 0; b < blocks_per_row; ++b) {
            reinterpret_cast<Packed*>(panel)[b].load(rows + b * sizeof(Block), blocks_per_row * int64_t{sizeof(Block)},
                                                     kPanelRows<Isa>);
        }
    }

private:
    /// About what a core has in flight at full bandwidth, and never inside the block that is being read.
    static constexpr int64_t kPackedDistance = greater<int64_t>(4096, sizeof(Packed));

    [[nodiscard]] int64_t panel_bytes() const { return kPanelRows<Isa> * row_bytes_; }

    int64_t row_bytes_;
    int64_t rows_;
    bool is_packed_;
    const std::byte* start_;
    Packed transposed_;
};

}  // namespace tw::cpu

// The formats of 32 weights a block, read from a packed panel. formats/blocks32.hpp and codebook.hpp define them.
#pragma once

#include "cpu/kernels/decoded.hpp"

namespace tw::cpu {

/// The low nibbles of 16 bytes are a sub-block's first 16 weights, and the high ones the rest.
template <class Packed>
TW_ALWAYS_INLINE auto split_nibbles(const Packed& block, size_t offset, size_t sub_block, int word, int v) {
    constexpr int kWords = kSubBlockWords / 2;
    return byte_field<4>(block.word(offset, sub_block * kWords + word % kWords, v), word / kWords);
}

template <class Isa, class Stored, int32_t Id, Grouping Groups>
struct SmallBlocks {
    using Block = Stored;
    using Packed = PanelBlock<Isa, Block>;
    using U32 = typename Isa::U32;
    static constexpr int32_t kId = Id;
    static constexpr Grouping kGrouping = Groups;

    static TW_ALWAYS_INLINE void groups(const Packed& block, GroupScales<Isa>* out) {
        TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v) {
            if constexpr (Groups.has_offsets) {
                const U32 d_and_m = block.word(offsetof(Block, d), 0, v);
                out->scale[v] = Isa::widen_halves(d_and_m & 0xFFFF);
                out->offset[v] = -Isa::widen_halves(d_and_m >> 16);
            } else {
                out->scale[v] = block.half(v);
            }
        }
    }

    static TW_ALWAYS_INLINE U32 quants(const Packed& block, size_t /*sub_block*/, int word, int v) {
        constexpr size_t kQuants = offsetof(Block, quants);
        if constexpr (Id == TW_FORMAT_Q8_0) {
            return block.word(kQuants, word, v) ^ (kByteCentre * kEveryByte);
        } else if constexpr (requires { Block::fifth_bits; }) {
            const U32 bits = (block.word(offsetof(Block, fifth_bits), 0, v) >> (4 * word)) & 15;
            // Opaque, or GCC turns one multiplication into five shifts and additions.
            const U32 spread = bits * Isa::opaque(Simd<Isa>::repeat(kBitToEachByte));
            return split_nibbles(block, kQuants, 0, word, v) | (spread & (16 * kEveryByte));
        } else {
            return split_nibbles(block, kQuants, 0, word, v);
        }
    }

private:
    /// Copies four bits to 4, 11, 18 and 25, which puts bit i of them at bit 4 of byte i.
    static constexpr uint32_t kBitToEachByte = 0x02040810;
};

template <class Isa>
using Q40 = SmallBlocks<Isa, BlockQ40, TW_FORMAT_Q4_0, Grouping{32, 15, 8}>;
template <class Isa>
using Q41 = SmallBlocks<Isa, BlockQ41, TW_FORMAT_Q4_1, Grouping{32, 15, 0, true}>;
template <class Isa>
using Q50 = SmallBlocks<Isa, BlockQ50, TW_FORMAT_Q5_0, Grouping{32, 31, 16}>;
template <class Isa>
using Q51 = SmallBlocks<Isa, BlockQ51, TW_FORMAT_Q5_1, Grouping{32, 31, 0, true}>;
template <class Isa>
using Q80 = SmallBlocks<Isa, BlockQ80, TW_FORMAT_Q8_0, Grouping{32, 255, kByteCentre}>;
template <class Isa>
struct IQ4NL : SmallBlocks<Isa, BlockIQ4NL, TW_FORMAT_IQ4_NL, Grouping{32, 255, kByteCentre}> {
    static constexpr Codebook kLevels = kNonLinearLevels;
};

}  // namespace tw::cpu

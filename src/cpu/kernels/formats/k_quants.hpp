// The other formats of 256 weights a block, read from a packed panel. formats/k_quants.hpp and codebook.hpp define
// them.
#pragma once

#include "cpu/kernels/formats/blocks32.hpp"

namespace tw::cpu {

template <class Isa, class Stored, int32_t Id, Grouping Groups>
struct SuperBlocks {
    using Block = Stored;
    using Packed = PanelBlock<Isa, Block>;
    using F32 = typename Isa::F32;
    using I32 = typename Isa::I32;
    using U32 = typename Isa::U32;
    static constexpr int32_t kId = Id;
    static constexpr Grouping kGrouping = Groups;
    static constexpr int kGroups = kBlockDepth / Groups.depth;

protected:
    /// `Bits` bits from `bit` on, in the bytes at `offset`.
    template <int Bits>
    static TW_ALWAYS_INLINE U32 field(const Packed& block, size_t offset, int bit, int v) {
        return (block.word(offset, bit / 32, v) >> (bit % 32)) & ((1 << Bits) - 1);
    }

    /// A 6-bit scale that is stored plus 32, as a nibble and two high bits.
    static TW_ALWAYS_INLINE F32 centred_scale(U32 low, U32 high) { return Simd<Isa>::to_float((low | high << 4) - 32); }
};

template <class Isa>
struct Q2K : SuperBlocks<Isa, BlockQ2K, TW_FORMAT_Q2_K, Grouping{16, 3, 0, true}> {
    static constexpr int kPeriod = 4;

    static TW_ALWAYS_INLINE void groups(const typename Q2K::Packed& block, GroupScales<Isa>* out) {
        constexpr size_t kScales = offsetof(BlockQ2K, scales);
        TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v) {
            const auto d = Isa::widen_halves(block.word(offsetof(BlockQ2K, d), 0, v) & 0xFFFF);
            const auto dmin = Isa::widen_halves(block.word(offsetof(BlockQ2K, d), 0, v) >> 16);
            TW_UNROLL for (int g = 0; g < Q2K::kGroups; ++g) {
                out[g].scale[v] = d * Simd<Isa>::to_float(Q2K::template field<4>(block, kScales, 8 * g, v));
                out[g].offset[v] = dmin * Simd<Isa>::to_float(Q2K::template field<4>(block, kScales, 8 * g + 4, v));
            }
        }
    }

    static TW_ALWAYS_INLINE auto quants(const typename Q2K::Packed& block, size_t j, int word, int v) {
        return run_field<2>(block, offsetof(BlockQ2K, quants), j, word, v);
    }
};

template <class Isa>
struct Q3K : SuperBlocks<Isa, BlockQ3K, TW_FORMAT_Q3_K, Grouping{16, 7, 4}> {
    static TW_ALWAYS_INLINE void groups(const typename Q3K::Packed& block, GroupScales<Isa>* out) {
        TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v) {
            const auto d = block.half(v);
            TW_UNROLL for (int g = 0; g < Q3K::kGroups; ++g) {
                const auto low =
                    Q3K::template field<4>(block, offsetof(BlockQ3K, scale_nibbles), g % 8 * 8 + g / 8 * 4, v);
                const auto high =
                    Q3K::template field<2>(block, offsetof(BlockQ3K, scale_high_bits), g % 4 * 8 + g / 4 * 2, v);
                out[g].scale[v] = d * Q3K::centred_scale(low, high);
            }
        }
    }

    static TW_ALWAYS_INLINE auto quants(const typename Q3K::Packed& block, size_t j, int word, int v) {
        return run_field<2>(block, offsetof(BlockQ3K, quants), j, word, v) |
               run_field<1, 2>(block, offsetof(BlockQ3K, third_bits), j, word, v);
    }
};

template <class Isa>
struct Q6K : SuperBlocks<Isa, BlockQ6K, TW_FORMAT_Q6_K, Grouping{16, 63, 32}> {
    static TW_ALWAYS_INLINE void groups(const typename Q6K::Packed& block, GroupScales<Isa>* out) {
        TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v) {
            const auto d = block.half(v);
            TW_UNROLL for (int g = 0; g < Q6K::kGroups; ++g) {
                const auto on_top = block.word(offsetof(BlockQ6K, scales), g / 4, v) << (24 - g % 4 * 8);
                out[g].scale[v] = d * Simd<Isa>::to_float((typename Isa::U32)((typename Isa::I32)on_top >> 24));
            }
        }
    }

    /// Sub-blocks 0 and 1 of each four take the low nibbles of two runs, and 2 and 3 the high ones.
    static TW_ALWAYS_INLINE auto quants(const typename Q6K::Packed& block, size_t j, int word, int v) {
        return run_field<4>(block, offsetof(BlockQ6K, quants), j / 4 * 4 + j % 2 * 2 + j / 2 % 2, word, v) |
               run_field<2, 4>(block, offsetof(BlockQ6K, high_bits), j, word, v);
    }
};

template <class Isa>
struct IQ4XS : SuperBlocks<Isa, BlockIQ4XS, TW_FORMAT_IQ4_XS, Grouping{32, 255, kByteCentre}> {
    static constexpr Codebook kLevels = kNonLinearLevels;
    static constexpr int kPeriod = 1;

    static TW_ALWAYS_INLINE void groups(const typename IQ4XS::Packed& block, GroupScales<Isa>* out) {
        constexpr int kHighBitsAt = 8 * offsetof(BlockIQ4XS, scale_high_bits);
        TW_UNROLL for (int v = 0; v < Isa::kPanelVectors; ++v) {
            const auto d = Isa::widen_halves(block.word(offsetof(BlockIQ4XS, d), 0, v) & 0xFFFF);
            TW_UNROLL for (int g = 0; g < IQ4XS::kGroups; ++g) {
                const auto low = IQ4XS::template field<4>(block, offsetof(BlockIQ4XS, scale_nibbles), 4 * g, v);
                const auto high = IQ4XS::template field<2>(block, 0, kHighBitsAt + 2 * g, v);
                out[g].scale[v] = d * IQ4XS::centred_scale(low, high);
            }
        }
    }

    static TW_ALWAYS_INLINE auto quants(const typename IQ4XS::Packed& block, size_t j, int word, int v) {
        return split_nibbles(block, offsetof(BlockIQ4XS, quants), j, word, v);
    }
};

}  // namespace tw::cpu

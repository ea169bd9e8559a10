// F32, F16 and BF16 weights, which the exact kernel reads straight from a packed panel. That panel has the layout of
// TW_LAYOUT_PANEL_B. BF16 keeps two steps of depth to an element, since either is then one shift or mask from a float.
#pragma once

#include "cpu/kernels/panel.hpp"

namespace tw::cpu {

template <class Isa, int32_t Id>
class Floats {
    static constexpr int kBytes = Id == TW_FORMAT_F32 ? 4 : 2;

public:
    /// Rows are cut into sub-blocks, as if that were the format's block.
    struct Block {
        static constexpr int kWeights = kSubBlockDepth;
        static constexpr bool kIsHalves = Id == TW_FORMAT_F16;
        uint8_t bytes[kWeights * kBytes];
    };
    using Packed = PanelBlock<Isa, Block>;
    static constexpr int32_t kId = Id;

    // The rest makes it a source of weights for ExactKernel.

    static constexpr int kTicksPerWord = ceil_div<int>(sizeof(Packed) / kCacheLine, kSubBlockWords);

    template <class>
    static constexpr int kLoadTicks = 0;

    template <class>
    TW_ALWAYS_INLINE void load(const Packed* blocks, int /*sub_blocks*/, Prefetcher<Isa>& /*prefetcher*/) {
        blocks_ = blocks;
    }

    TW_ALWAYS_INLINE typename Isa::F32 weight(size_t j, size_t word, int i, int v) const {
        using F32 = typename Isa::F32;
        if constexpr (Id == TW_FORMAT_F16)
            return Simd<Isa>::load_as_floats(blocks_[j].elements(word * 4 + i, v), TW_TYPE_F16);
        const auto bits = blocks_[j].word(0, word * kBytes + i * kBytes / 4, v);
        if constexpr (Id == TW_FORMAT_F32) return (F32)bits;
        return (F32)(i % 2 == 0 ? bits << 16 : bits & 0xFFFF0000);
    }

private:
    const Packed* blocks_;
};

}  // namespace tw::cpu

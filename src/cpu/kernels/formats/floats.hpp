// F32, F16 and BF16 weights, which the exact kernel reads straight from a packed panel. For F32 that panel is the
// layout of TW_LAYOUT_PANEL_B; the 16-bit types keep two steps of depth to a word.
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
        const auto bits = blocks_[j].word(0, word * kBytes + i * kBytes / 4, v);
        if constexpr (Id == TW_FORMAT_F32) return (F32)bits;
        if constexpr (Id == TW_FORMAT_BF16) return (F32)(i % 2 == 0 ? bits << 16 : bits & 0xFFFF0000);
        return Isa::widen_halves(Simd<Isa>::half(bits, i % 2));
    }

private:
    const Packed* blocks_;
};

}  // namespace tw::cpu

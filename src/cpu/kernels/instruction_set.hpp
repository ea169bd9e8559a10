// Instantiates every kernel for one vector layer. A new format is a row of kFormats.
#pragma once

#include "cpu/kernels/epilogue.hpp"
#include "cpu/kernels/exact_kernel.hpp"
#include "cpu/kernels/formats/blocks32.hpp"
#include "cpu/kernels/formats/floats.hpp"
#include "cpu/kernels/formats/k_quants.hpp"
#include "cpu/kernels/formats/mxfp4.hpp"
#include "cpu/kernels/group_kernel.hpp"
#include "cpu/kernels/probes.hpp"
#include "cpu/kernels/tile_loops.hpp"
#include "cpu/kernels/zipped_kernel.hpp"

namespace tw::cpu {

template <class Isa>
class KernelsOf {
    static_assert(kPanelRows<Isa> <= kMostPanelRows);

    template <class Format, class Micro>
    static constexpr Kernel kernel(const char* name, double products_per_cycle) {
        using Activations = typename Micro::Activations;
        const Tile micro{Micro::kTokens, kPanelRows<Isa>, kBlockDepth};
        return {{name, micro, PanelReader<Isa, typename Format::Block>::kRowBytes, sizeof(Activations),
                 products_per_cycle, PairsTokens<Activations>},
                prepare_activations<Isa, Activations>,
                TileLoops<Isa, Format, Micro>::multiply};
    }

    template <class Format>
    static constexpr FormatKernels row(Kernel rounded, Kernel exact) {
        using Block = typename Format::Block;
        return {Format::kId, Block::kWeights, PanelReader<Isa, Block>::pack, PanelReader<Isa, Block>::unpack, rounded,
                exact};
    }

    using Exact = ExactKernel<Isa, DecodedFloats<Isa>>;

    template <class Format, class Rounded = GroupKernel<Isa, Format>, class Unrounded = Exact>
    static constexpr FormatKernels quantised() {
        return row<Format>(kernel<Format, Rounded>(Isa::kRoundedName, Isa::kRoundedProductsPerCycle),
                           kernel<Format, Unrounded>(Isa::kExactName, Isa::kLanes));
    }

    static constexpr FormatKernels q4_k() {
        if constexpr (!Isa::kDotFillsLane && !requires { typename Isa::Dots; }) {
            return quantised<UnzippedQ4K<Isa>, ZippedKernel<Isa>>();
        } else {
            return quantised<Q4K<Isa>, RoundedKernel<Isa, Q4K<Isa>>>();
        }
    }

    /// Float weights are multiplied in f32 in either mode.
    template <class Format>
    static constexpr FormatKernels floats() {
        const Kernel exact = kernel<Format, ExactKernel<Isa, Format>>(Isa::kExactName, Isa::kLanes);
        return row<Format>(exact, exact);
    }

    static constexpr std::array kFormats{
        floats<Floats<Isa, TW_FORMAT_F32>>(),
        floats<Floats<Isa, TW_FORMAT_F16>>(),
        quantised<Q40<Isa>>(),
        quantised<Q41<Isa>>(),
        quantised<Q50<Isa>>(),
        quantised<Q51<Isa>>(),
        quantised<Q80<Isa>>(),
        quantised<Q2K<Isa>>(),
        quantised<Q3K<Isa>>(),
        q4_k(),
        quantised<Q5K<Isa>>(),
        quantised<Q6K<Isa>>(),
        quantised<IQ4NL<Isa>>(),
        quantised<IQ4XS<Isa>>(),
        floats<Floats<Isa, TW_FORMAT_BF16>>(),
        quantised<MXFP4<Isa>, HugeScalesApart<Isa, GroupKernel<Isa, MXFP4<Isa>>>, HugeScalesApart<Isa, Exact>>(),
    };

public:
    static constexpr InstructionSet kAll{Isa::kName, kFormats, Epilogue<Isa>::finish, Probes<Isa>::read,
                                         Probes<Isa>::multiply};
};

}  // namespace tw::cpu

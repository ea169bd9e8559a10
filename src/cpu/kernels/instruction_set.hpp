// Instantiates every kernel for one vector layer. A new format is a row of kFormats.
#pragma once

#include "cpu/kernels/exact_kernel.hpp"
#include "cpu/kernels/probes.hpp"
#include "cpu/kernels/rounded_kernel.hpp"
#include "cpu/kernels/tile_loops.hpp"

namespace tw::cpu {

template <class Isa>
class KernelsOf {
    template <class Format, class Micro>
    static constexpr Kernel kernel(const char* name, double products_per_cycle) {
        using Loops = TileLoops<Isa, Format, Micro>;
        const Tile micro{Micro::kTokens, kPanelRows<Isa>, Format::Block::kWeights};
        return {{name, micro, sizeof(typename Format::Block), sizeof(typename Micro::Activations), products_per_cycle},
                Loops::prepare,
                Loops::multiply};
    }

    template <class Format>
    static constexpr FormatKernels format() {
        return {Format::kId, PanelReader<Isa, typename Format::Block>::pack,
                kernel<Format, RoundedKernel<Isa, Format>>(Isa::kRoundedName, Isa::kRoundedProductsPerCycle),
                kernel<Format, ExactKernel<Isa, Format>>(Isa::kExactName, Isa::kLanes)};
    }

    static void sum_rows(const float* rows, int64_t count, int64_t stride, int64_t columns, OutputRows out) {
        constexpr int64_t kChunk = 64;
        for (int64_t first = 0; first < columns; first += kChunk) {
            const int64_t size = lesser(kChunk, columns - first);
            float sums[kChunk] = {};
            for (int64_t row = 0; row < count; ++row) {
                for (int64_t i = 0; i < size; ++i) sums[i] += rows[row * stride + first + i];
            }
            Simd<Isa>::store_floats(out.at(0, first).data, out.type, sums, size);
        }
    }

    static constexpr std::array kFormats{format<Q4K<Isa>>()};

public:
    static constexpr InstructionSet kAll{Isa::kName, kFormats, sum_rows, Probes<Isa>::read, Probes<Isa>::multiply};
};

}  // namespace tw::cpu

// Weights times f32 activations. Each weight is decoded in a register to the very float that tw_dequantize() gives.
// A block is summed from zero before it joins the result, which keeps the rounding error flat as k grows.
#pragma once

#include "cpu/kernels/q4_k.hpp"

namespace tw::cpu {

template <class Isa, class Format>
class ExactKernel {
public:
    using V = Simd<Isa>;
    using F32 = typename Isa::F32;
    using U32 = typename Isa::U32;
    using Packed = typename Format::Packed;
    static constexpr int kVectors = Isa::kPanelVectors;
    static constexpr int kTokens = Isa::kExactTokens;

    struct Activations {
        F32 vectors[kBlockDepth / Isa::kLanes];

        TW_ALWAYS_INLINE void prepare(const std::byte* x, tw_type type) {
            for (F32& vector : vectors) {
                vector = V::load_as_floats(x, type);
                x += Isa::kLanes * type_bytes(type);
            }
        }

        TW_ALWAYS_INLINE float at(int depth) const { return reinterpret_cast<const float*>(vectors)[depth]; }
    };

    TW_ALWAYS_INLINE void load(const Packed& block, int64_t /*tokens*/) {
        block_ = &block;
        typename Format::Scales fields;
        Format::decode_scales(block, fields);
        TW_UNROLL for (int pair = 0; pair < kPairs; ++pair) {
            TW_UNROLL for (int half = 0; half < 2; ++half) {
                const int j = low_sub_block(pair) + half * kPairDistance;
                TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                    scales_[j][v] = fields.d[v] * V::to_float((fields.scale_pairs[pair][v] >> (16 * half)) & 0xFFFF);
                    offsets_[j][v] = -fields.dmin[v] * V::to_float((fields.min_pairs[pair][v] >> (16 * half)) & 0xFFFF);
                }
            }
        }
    }

    template <int Tokens>
    [[gnu::noinline]] void add(const Activations* x, F32 (*sums)[kVectors], Prefetcher<Isa>* prefetcher) const {
        constexpr int kLinesPerSubBlock = ceil_div<int>(sizeof(Packed) / kCacheLine, kSubBlocks);
        F32 totals[Tokens][kVectors] = {};
        TW_KEEP_LOOP for (int j = 0; j < kSubBlocks; ++j) {
            if (prefetcher != nullptr) prefetcher->template advance<kLinesPerSubBlock>();
            TW_KEEP_LOOP for (int word = 0; word < kSubBlockWords; ++word) add_word(totals, x, j, word);
        }
        TW_UNROLL for (int t = 0; t < Tokens; ++t) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) sums[t][v] += totals[t][v];
        }
    }

private:
    template <int Tokens>
    TW_ALWAYS_INLINE void add_word(F32 (&totals)[Tokens][kVectors], const Activations* x, int j, int word) const {
        U32 quants[kVectors];
        TW_UNROLL for (int v = 0; v < kVectors; ++v) quants[v] = Format::quants(*block_, j, word, v);
        TW_UNROLL for (int byte = 0; byte < 4; ++byte) {
            F32 weights[kVectors];
            TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                weights[v] = Isa::fma(V::to_float((quants[v] >> (8 * byte)) & 0xFF), scales_[j][v], offsets_[j][v]);
            }
            TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                const F32 value = V::repeat(x[t].at(j * kSubBlockDepth + 4 * word + byte));
                TW_UNROLL for (int v = 0; v < kVectors; ++v) totals[t][v] = Isa::fma(weights[v], value, totals[t][v]);
            }
        }
    }

    F32 scales_[kSubBlocks][kVectors];
    F32 offsets_[kSubBlocks][kVectors];
    const Packed* block_;
};

}  // namespace tw::cpu

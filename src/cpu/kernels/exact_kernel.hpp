// Weights times f32 activations. Each weight is decoded in a register to the very float that tw_dequantize() gives.
// Each sub-block is summed from zero and then added to the result, in order, so every tile shape gives the same bits.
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

    struct alignas(kCacheLine) Activations {
        float values[kSubBlocks][kSubBlockWords][4];

        TW_ALWAYS_INLINE void prepare(const std::byte* x, tw_type type) {
            for (int i = 0; i < kBlockDepth; i += Isa::kLanes) {
                V::store(reinterpret_cast<float*>(values) + i, V::load_as_floats(x + i * type_bytes(type), type));
            }
        }
    };

    static constexpr int ticks(int micro_tiles) { return micro_tiles * kSubBlocks * (kSubBlockWords + 1); }

    TW_ALWAYS_INLINE void load(const Packed& block) {
        block_ = &block;
        typename Format::Scales fields;
        Format::decode_scales(block, fields);
        TW_UNROLL for (unsigned j = 0; j < kSubBlocks; ++j) {
            TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                scales_[j][v] = fields.d[v] * V::to_float(V::half(fields.scale_pairs[pair_of(j)][v], half_of(j)));
                offsets_[j][v] = -fields.dmin[v] * V::to_float(V::half(fields.min_pairs[pair_of(j)][v], half_of(j)));
            }
        }
    }

    template <int Tokens>
    [[gnu::noinline]] void add(const Activations* x, F32 (*sums)[kVectors], Prefetcher<Isa>& prefetcher) const {
        // A few tokens are too few sums to hide an addition's latency, so they take several sub-blocks at once.
        constexpr int kWays = 4 * Tokens <= kTokens ? 4 : (2 * Tokens <= kTokens ? 2 : 1);
        Prefetcher<Isa> ahead = prefetcher;
        TW_KEEP_LOOP for (unsigned first = 0; first < kSubBlocks; first += kWays) {
            F32 totals[kWays][Tokens][kVectors] = {};
            TW_KEEP_LOOP for (int word = 0; word < kSubBlockWords; ++word) {
                TW_UNROLL for (int way = 0; way < kWays; ++way) {
                    ahead.tick();
                    add_word(totals[way], x, first + way, word);
                }
            }
            TW_UNROLL for (int way = 0; way < kWays; ++way) {
                ahead.tick();
                TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                    TW_UNROLL for (int v = 0; v < kVectors; ++v) sums[t][v] += totals[way][t][v];
                }
            }
        }
        prefetcher = ahead;
    }

private:
    template <int Tokens>
    TW_ALWAYS_INLINE void add_word(F32 (&totals)[Tokens][kVectors], const Activations* x, unsigned j, int word) const {
        U32 quants[kVectors];
        TW_UNROLL for (int v = 0; v < kVectors; ++v) quants[v] = Format::quants(*block_, j, word, v);
        TW_UNROLL for (int byte = 0; byte < 4; ++byte) {
            F32 weights[kVectors];
            TW_UNROLL for (int v = 0; v < kVectors; ++v) {
                weights[v] = Isa::fma(V::to_float((quants[v] >> (8 * byte)) & 0xFF), scales_[j][v], offsets_[j][v]);
            }
            TW_UNROLL for (int t = 0; t < Tokens; ++t) {
                const F32 value = V::repeat(x[t].values[j][word][byte]);
                TW_UNROLL for (int v = 0; v < kVectors; ++v) totals[t][v] = Isa::fma(weights[v], value, totals[t][v]);
            }
        }
    }

    F32 scales_[kSubBlocks][kVectors];
    F32 offsets_[kSubBlocks][kVectors];
    const Packed* block_;
};

}  // namespace tw::cpu

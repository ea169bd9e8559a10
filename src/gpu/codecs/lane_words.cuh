// Packed bits, laid out so that a warp loads them in the widest pieces and without conflicts between banks.
#pragma once

#include "gpu/codecs/unit.cuh"

namespace tw::gpu {

/// `Count` words for each of `Lanes` lanes.
template <int Count, int Lanes>
class LaneWords {
    static constexpr int kChunkWords = lesser<int>(Count, kVectorBytes / sizeof(uint32_t));

    struct alignas(kChunkWords * sizeof(uint32_t)) Chunk {
        uint32_t words[kChunkWords];
    };

public:
    /// One lane's.
    struct Held {
        uint32_t words[Count];
    };

    TW_DEVICE Held load(unsigned lane) const {
        Held held;
#pragma unroll
        for (int first = 0; first < Count; first += kChunkWords) {
            const Chunk chunk = chunks_[first / kChunkWords][lane];
#pragma unroll
            for (int i = 0; i < kChunkWords; ++i) held.words[first + i] = chunk.words[i];
        }
        return held;
    }

    TW_DEVICE void store(unsigned lane, const Held& held) {
#pragma unroll
        for (int first = 0; first < Count; first += kChunkWords) {
            Chunk chunk;
#pragma unroll
            for (int i = 0; i < kChunkWords; ++i) chunk.words[i] = held.words[first + i];
            chunks_[first / kChunkWords][lane] = chunk;
        }
    }

private:
    Chunk chunks_[Count / kChunkWords][Lanes];
};

/// `Bits` bits for each of a lane's `Values`. Four values make a quad, which takes the same field of a word's four
/// bytes; fields run from the top of a byte down. Lanes that have less than a word share one.
template <int Bits, int Values>
class Plane {
    static constexpr int kQuads = Values / 4;
    static constexpr int kFields = 8 / Bits;
    static constexpr int kSharers = ceil_div(kFields, kQuads);
    using Words = LaneWords<ceil_div(kQuads, kFields), kOwners / kSharers>;

public:
    using Held = typename Words::Held;

    static TW_DEVICE constexpr int word_of(int quad) { return quad / kFields; }

    /// The shift that brings a quad's fields to the top of their bytes.
    static TW_DEVICE constexpr int lift(int quad) { return quad % kFields * Bits; }

    TW_DEVICE Held load(unsigned lane) const {
        Held held = words_.load(lane % kOwners / kSharers);
        if constexpr (kSharers > 1) held.words[0] <<= lift(lane % kSharers * kQuads);
        return held;
    }

    /// Takes the top `Bits` of each byte of `tops`.
    static TW_DEVICE void add(Held& held, int quad, uint32_t tops) {
        constexpr uint32_t kMask = (0xFF00U >> Bits & 0xFF) * 0x01010101;
        held.words[word_of(quad)] |= (tops & kMask) >> lift(quad);
    }

    /// The whole warp must call it.
    TW_DEVICE void store(unsigned lane, Held held) {
        if constexpr (kSharers > 1) held.words[0] >>= lift(lane % kSharers * kQuads);
#pragma unroll
        for (int bit = 1; bit < kSharers; bit *= 2) held.words[0] |= read_lane(held.words[0], lane ^ bit);
        if (lane < kOwners && lane % kSharers == 0) words_.store(lane / kSharers, held);
    }

private:
    Words words_;
};

}  // namespace tw::gpu

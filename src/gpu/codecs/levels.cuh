// How quants are packed so that a few instructions turn two of them into a pair of "levels".
//
// The low eight bits of f16 and of bf16 both count linearly from 0, through the subnormals. So a small integer that is
// masked into them is already an exact operand of either type, in units of kF16Lowest or kBf16Lowest.
//
// Each kind has:
//   kBits          the levels span 2^kBits, and fill those eight bits from the top
//   level(code)    what a format's code becomes
//   Run<Values>    the codes of `Values` values of each lane: store() packs them, load() and pair() decode them
#pragma once

#include "gpu/codecs/lane_words.cuh"

namespace tw::gpu {

inline constexpr uint32_t kEachByte = 0x01010101;
inline constexpr uint32_t kEachHalf = 0x00010001;

/// byte(value) of a quad's values: the even pair's in bytes 0 and 2, and the odd pair's in bytes 1 and 3.
template <class Byte>
TW_DEVICE uint32_t quad_bytes(int quad, const Byte& byte) {
    return byte(4 * quad) | byte(4 * quad + 2) << 8 | byte(4 * quad + 1) << 16 | byte(4 * quad + 3) << 24;
}

/// One pair of such a quad, with zeros above each byte.
TW_DEVICE uint32_t pair_of_bytes(uint32_t bytes, int pair) {
    constexpr uint32_t kEvenBytes = 0x4240;
    constexpr uint32_t kOddBytes = 0x4341;
    return permute_bytes(bytes, 0, pair % 2 == 0 ? kEvenBytes : kOddBytes);
}

/// Codes of 2 to 6 bits, as the sign and magnitude of their distance from the middle of the range. Around the middle,
/// the offset of a format with minimums is small, so little cancels after rounding.
///
/// A byte has a magnitude and, above it, the sign of the byte below. So one mask leaves a pair, and a rotation brings
/// the other. The top 2 or 4 bits of the bytes are one plane, and any others a second.
template <int Bits>
struct CentredLevels {
    static constexpr int kBits = Bits;

    static TW_HOST_DEVICE constexpr float level(int code) {
        return static_cast<float>(code) - ((1 << Bits) - 1) / 2.0F;
    }

    template <int Values>
    class Run {
        static constexpr int kUpperBits = Bits < 4 ? 2 : 4;
        static constexpr int kLowerBits = Bits - kUpperBits;
        static constexpr int kSpareBits = 8 - Bits;
        static constexpr uint32_t kSigns = 0x80 * kEachByte;
        using Upper = Plane<kUpperBits, Values>;
        using Lower = Plane<greater(kLowerBits, 1), Values>;

        struct OnePlane {
            Upper upper;
        };
        struct TwoPlanes {
            Upper upper;
            Lower lower;
        };

    public:
        struct Held {
            typename Upper::Held upper;
            typename Lower::Held lower;
        };

        TW_DEVICE Held load(int lane) const {
            if constexpr (kLowerBits > 0) return {planes_.upper.load(lane), planes_.lower.load(lane)};
            return {planes_.upper.load(lane), {}};
        }

        static TW_DEVICE uint32_t pair(const Held& held, int index) {
            constexpr uint32_t kMask = (0x8000 | (0x7F >> kSpareBits << kSpareBits)) * kEachHalf;
            constexpr uint32_t kOneHalf = (1 << (kSpareBits - 1)) * kEachHalf;
            const int quad = index / 2;
            const int rotation = index % 2 * 8;
            const uint32_t upper = held.upper.words[Upper::word_of(quad)];
            // Shifting last spares rotations. A left shift can run as a multiplication, beside the integer unit.
            if (kLowerBits == 0)
                return mask_and_set(rotate_right(upper, rotation) << Upper::lift(quad), kMask, kOneHalf);
            const uint32_t lower = held.lower.words[Lower::word_of(quad)];
            const int lift = Lower::lift(quad) - kUpperBits;
            const uint32_t bytes = blend_bits((0xFF >> kUpperBits) * kEachByte,
                                              lift < 0 ? lower >> -lift : lower << lift, upper << Upper::lift(quad));
            return mask_and_set(rotate_right(bytes, rotation), kMask, kOneHalf);
        }

        template <class Code>
        TW_DEVICE void store(int lane, const Code& code) {
            Held held{};
#pragma unroll
            for (int quad = 0; quad < Values / 4; ++quad) {
                const uint32_t codes = quad_bytes(quad, code) << kSpareBits;
                const uint32_t signs = ~codes & kSigns;
                const uint32_t magnitudes = (codes ^ (signs >> 7) * 0xFF) & ~kSigns;
                const uint32_t bytes = magnitudes | rotate_right(signs, 24);
                Upper::add(held.upper, quad, bytes);
                Lower::add(held.lower, quad, bytes << kUpperBits);
            }
            planes_.upper.store(lane, held.upper);
            if constexpr (kLowerBits > 0) planes_.lower.store(lane, held.lower);
        }

    private:
        std::conditional_t<(kLowerBits > 0), TwoPlanes, OnePlane> planes_;
    };
};

/// Unsigned bytes, as they are.
struct ByteLevels {
    static constexpr int kBits = 8;

    static TW_HOST_DEVICE constexpr float level(int code) { return static_cast<float>(code); }

    template <int Values>
    struct Run : Plane<kBits, Values> {
        using Held = typename Plane<kBits, Values>::Held;

        static TW_DEVICE uint32_t pair(const Held& held, int index) {
            return pair_of_bytes(held.words[index / 2], index);
        }

        template <class Code>
        TW_DEVICE void store(int lane, const Code& code) {
            Held held;
#pragma unroll
            for (int quad = 0; quad < Values / 4; ++quad) held.words[quad] = quad_bytes(quad, code);
            Plane<kBits, Values>::store(lane, held);
        }
    };
};

/// Nibbles that index a table. Codes 0 to 7 are 128 plus a byte of `Above`, and the others 128 less a byte of `Below`.
/// Every such byte is under 128, so each half of the table gives 0 for the other's codes.
template <uint64_t Above, uint64_t Below>
struct TableLevels {
    static constexpr int kBits = 8;

    static TW_HOST_DEVICE constexpr float level(int code) {
        const auto size = static_cast<int>((code < 8 ? Above : Below) >> code % 8 * 8 & 0xFF);
        return static_cast<float>(code < 8 ? 128 + size : 128 - size);
    }

    template <int Values>
    struct Run : Plane<4, Values> {
        using Held = typename Plane<4, Values>::Held;

        static TW_DEVICE uint32_t pair(const Held& held, int index) {
            constexpr uint32_t kOtherHalf = 0x88888888;
            const uint32_t word = held.words[index / 4];
            const int shift = index / 2 % 2 * 16;
            const uint32_t above = look_up_bytes(Above, word >> shift);
            const uint32_t below = look_up_bytes(Below, (word >> shift) ^ kOtherHalf);
            return pair_of_bytes(128 * kEachByte + above - below, index);
        }

        template <class Code>
        TW_DEVICE void store(int lane, const Code& code) {
            Held held{};
#pragma unroll
            for (int quad = 0; quad < Values / 4; ++quad) {
                const uint32_t bytes = quad_bytes(quad, code);
                const uint32_t nibbles = permute_bytes(bytes | bytes >> 4, 0, 0x4420);
                held.words[quad / 2] |= nibbles << quad % 2 * 16;
            }
            Plane<4, Values>::store(lane, held);
        }
    };
};

}  // namespace tw::gpu

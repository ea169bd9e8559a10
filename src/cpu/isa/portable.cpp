// For any CPU: 128-bit vectors in the compiler's own vector extensions.
#include "cpu/isa/select.hpp"
#include "cpu/kernels/instruction_set.hpp"

namespace tw::cpu {
namespace {

struct Portable : Vectors<4> {
    static constexpr const char* kName = "portable";
    static constexpr const char* kRoundedName = "portable-int8";
    static constexpr const char* kExactName = "portable-f32";
    static constexpr int kPanelVectors = 2;
    static constexpr int kRoundedTokens = 3;
    static constexpr int kExactTokens = 4;
    static constexpr double kRoundedProductsPerCycle = 8;
    static constexpr bool kDotFillsLane = false;
    static constexpr int kPackedTiles = 0;  // Every build compiles this fallback, so it goes without those loops.

    template <class V>
    static TW_ALWAYS_INLINE V opaque(V value) {
#if defined(__x86_64__)
        asm("" : "+x"(value));
#elif defined(__aarch64__)
        asm("" : "+w"(value));
#else
        asm("" : "+m"(value));
#endif
        return value;
    }

    /// Rounds twice: without the instruction, a fused multiply-add would be a library call for each lane.
    static TW_ALWAYS_INLINE F32 fma(F32 a, F32 b, F32 c) { return a * b + c; }

    static TW_ALWAYS_INLINE U32 add_dot(U32 sum, U32 weights, U32 x) {
        const U16 even = ((U16)weights & 0xFF) * (U16)((I16)((U16)x << 8) >> 8);
        const U16 odd = ((U16)weights >> 8) * (U16)((I16)x >> 8);
        return opaque((U32)((U16)sum + even + odd));
    }

    static TW_ALWAYS_INLINE U32 add_pair_products(U32 sum, U32 a, U32 b) {
#if defined(__SSE2__)  // which has no 32-bit multiplication
        return sum + (U32)__builtin_ia32_pmaddwd128((I16)a, (I16)b);
#else
        return sum + (U32)(((I32)(a << 16) >> 16) * ((I32)(b << 16) >> 16)) + (U32)(((I32)a >> 16) * ((I32)b >> 16));
#endif
    }

    [[gnu::noinline]] static U32 look_up(U32 table, U32 indices) {
        using Bytes = std::array<uint8_t, sizeof(U32)>;
        const auto entries = __builtin_bit_cast(Bytes, table);
        auto bytes = __builtin_bit_cast(Bytes, indices);
        for (uint8_t& byte : bytes) byte = entries[byte];
        return __builtin_bit_cast(U32, bytes);
    }

    [[gnu::noinline]] static F32 widen_halves(U32 halves) {
        F32 values{};
        for (int i = 0; i < kLanes; ++i) values[i] = half_to_float(static_cast<uint16_t>(halves[i]));
        return values;
    }

    static TW_ALWAYS_INLINE U32 narrow_to_halves(F32 values) {
        U32 halves{};
        for (int i = 0; i < kLanes; ++i) halves[i] = float_to_half(values[i]);
        return halves;
    }

    static TW_ALWAYS_INLINE void store_bytes(std::byte* to, const I32 (&v)[4]) {
        for (int i = 0; i < 4 * kLanes; ++i) to[i] = static_cast<std::byte>(v[i / kLanes][i % kLanes]);
    }

    static TW_ALWAYS_INLINE U32 load_quads(const QuadAddresses& from, int64_t offset) {
        return Simd<Portable>::load<U32>(from[0] + offset);
    }
};

}  // namespace

constinit const InstructionSet kPortable = KernelsOf<Portable>::kAll;

}  // namespace tw::cpu

#if defined(__aarch64__)
#include <arm_neon.h>

#include "cpu/isa/select.hpp"
#include "cpu/isa/target.hpp"

TW_BEGIN_TARGET(TW_ARM_LEVEL "+dotprod")
#include "cpu/isa/neon_dots.hpp"
#include "cpu/kernels/instruction_set.hpp"

namespace tw::cpu {
namespace {

struct NeonDotprod : DotprodVectors<NeonDotprod> {
    static constexpr const char* kName = "neon-dotprod";
    static constexpr const char* kRoundedName = "neon-dotprod-int8";
    static constexpr const char* kExactName = "neon-dotprod-f32";
    static constexpr double kRoundedProductsPerCycle = 20;

    using Dots = NarrowedDots<NeonDotprod>;
    template <int Tokens>
    using Tile = LaneTile<NeonDotprod, Tokens>;
};

}  // namespace

constinit const InstructionSet kNeonDotprod = KernelsOf<NeonDotprod>::kAll;

}  // namespace tw::cpu
TW_END_TARGET
#endif

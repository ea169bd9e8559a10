#include "simulator/card.hpp"

#include <cstdio>
#include <cstdlib>

#include "layout/tensor_core_shapes.hpp"

namespace tw::simulator {
namespace {

constexpr int kKibibyte = 1024;

/// RDNA4's instruction, had its B been in another order of depth than the kernels believe.
constexpr TensorCoreShape miswired_wmma() {
    TensorCoreShape shape = kRdna4Wmma;
    shape.swizzle_b = kRdna4WmmaInt8.swizzle_b;
    return shape;
}

constexpr Card kCards[] = {
    {"gfx90a", "gfx90a:sramecc+:xnack-", kMfmaK16, 64 * kKibibyte, true},
    {"gfx942", "gfx942:sramecc+:xnack-", kMfmaK16, 64 * kKibibyte},
    {"gfx950", "gfx950:sramecc+:xnack-", kMfmaK16, 160 * kKibibyte},
    {"gfx1100", "gfx1100", kRdna3Wmma, 64 * kKibibyte},
    {"gfx1201", "gfx1201", kRdna4Wmma, 64 * kKibibyte},
    // NVIDIA's instruction and Ada's shared memory, under a name that the HIP host code accepts.
    {"nvidia", "gfx1201", kMmaM16N8K16, 99 * kKibibyte},
    {"miswired", "gfx1201", miswired_wmma(), 64 * kKibibyte},
    {"gfx1030", "gfx1030", kRdna3Wmma, 64 * kKibibyte},
};

const Card& named_card() {
    const char* name = std::getenv("TILEWRIGHT_SIMULATED_CARD");
    for (const Card& known : kCards) {
        if (name != nullptr && known.name == name) return known;
    }
    fault("TILEWRIGHT_SIMULATED_CARD names no card");
}

}  // namespace

const Card& card() {
    static const Card& chosen = named_card();
    return chosen;
}

void fault(std::string_view what) {
    std::fprintf(stderr, "The simulated card has faulted: %.*s\n", static_cast<int>(what.size()), what.data());
    std::_Exit(EXIT_FAILURE);
}

}  // namespace tw::simulator

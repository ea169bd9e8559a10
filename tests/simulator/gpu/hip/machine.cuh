// Takes the place of src/gpu/hip/machine.cuh, the one header that a host compiler cannot build, by coming first on the
// include path. TW_INSTRUCTION names the shape that the Atom is made from.
#pragma once

#include <map>
#include <mutex>
#include <tuple>

#include "base/arithmetic.hpp"
#include "base/half.hpp"
#include "layout/tensor_core_shapes.hpp"
#include "simulator/block.hpp"

#define __global__ inline
#define __shared__ static
#define __launch_bounds__(...)
#define TW_DEVICE inline

namespace tw::gpu {

inline constexpr TensorCoreShape kInstruction = TW_INSTRUCTION;

using simulator::block_count;
using simulator::block_index;
using simulator::dynamic_shared;
using simulator::read_lane;
using simulator::sync_block;
using simulator::sync_warp;
using simulator::thread_index;

inline int warp_index() {
    return thread_index() / kInstruction.threads;
}

inline int opaque(int value) {
    return value;
}

template <class T>
void atomicAdd(T* to, T value) {
    *to += value;
}

inline void atomicMin(uint32_t* to, uint32_t value) {
    *to = lesser(*to, value);
}

inline void atomicMax(uint32_t* to, uint32_t value) {
    *to = greater(*to, value);
}

// Out of line, or their many copies would double the time to compile.

[[gnu::noinline]] inline uint32_t select_bytes(uint32_t low, uint32_t high, uint32_t selectors) {
    const uint64_t bytes = uint64_t{high} << 32 | low;
    uint32_t result = 0;
    for (int at = 0; at < 32; at += 8) {
        const uint32_t selector = selectors >> at & 0xFF;
        const uint64_t byte = selector < 8    ? bytes >> 8 * selector
                              : selector < 12 ? -(bytes >> (16 * (selector - 8) + 15) & 1)
                                              : -uint64_t{selector > 12};
        result |= (byte & 0xFF) << at;
    }
    return result;
}

[[gnu::noinline]] inline float widen_half(uint16_t half) {
    return half_to_float(half);
}

[[gnu::noinline]] inline uint16_t round_to_half(float value) {
    return float_to_half(value);
}

[[gnu::noinline]] inline uint32_t apply_half_line(uint32_t pair, uint32_t line) {
    const auto apply = [&](uint32_t half) -> uint32_t {
        return round_to_half(widen_half(half) * widen_half(line) + widen_half(line >> 16));
    };
    return apply(pair) | apply(pair >> 16) << 16;
}

template <tw_type Type>
void run_instruction(float* c, const uint32_t* a, const uint32_t* b) {
    simulator::run_instruction(Type, c, a, b);
}

/// More specialised than the entry() of kernels/entry.cuh, and so chosen instead: a bare address would lose the
/// arguments' types.
template <class First, class... Rest>
const void* entry(void (*kernel)(First, Rest...)) {
    static std::mutex lock;
    static std::map<decltype(kernel), simulator::Kernel> kernels;
    const auto bind = [kernel](void** arguments) -> simulator::ThreadBody {
        const auto next = [&] { return *arguments++; };
        const std::tuple<First, Rest...> copies{*static_cast<First*>(next()), *static_cast<Rest*>(next())...};
        return [=] { std::apply(kernel, copies); };
    };
    const std::scoped_lock held(lock);
    return &kernels.try_emplace(kernel, bind).first->second;
}

}  // namespace tw::gpu

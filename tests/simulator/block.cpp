#include "simulator/block.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <span>
#include <vector>

#include "base/half.hpp"
#include "layout/instruction_model.hpp"
#include "simulator/card.hpp"
#include "simulator/fiber.hpp"
#include "simulator/memory.hpp"

namespace tw::simulator {
namespace {

/// Why a thread has stopped.
enum class Stop { kEnd, kBlockBarrier, kWarpBarrier, kShuffle, kF16Instruction, kBf16Instruction };

void run_thread();

struct Thread {
    Fiber fiber{run_thread};
    Stop stop = Stop::kEnd;
    int source = 0;
    uint32_t offered = 0;
    uint32_t received = 0;
    float* c = nullptr;
    const uint32_t* a = nullptr;
    const uint32_t* b = nullptr;
};

/// Kernels keep their shared memory in static variables, so one block runs at a time.
struct Processor {
    std::mutex busy;
    Fiber scheduler;
    std::vector<Thread> threads;
    const ThreadBody* body = nullptr;
    std::byte* shared = nullptr;
    int thread = 0;
    int block = 0;
    int blocks = 0;
} processor;

Thread& self() {
    return processor.threads[processor.thread];
}

void stop_for(Stop reason) {
    self().stop = reason;
    self().fiber.switch_to(processor.scheduler);
}

void run_thread() {
    for (;;) {
        (*processor.body)();
        stop_for(Stop::kEnd);
    }
}

void widen_pairs(std::vector<float>& values, std::span<const uint32_t> pairs, bool is_f16) {
    const float smallest = !card().flushes_subnormals ? 0 : is_f16 ? 0x1p-14F : 0x1p-126F;
    for (const uint32_t pair : pairs) {
        for (const uint16_t bits : {static_cast<uint16_t>(pair), static_cast<uint16_t>(pair >> 16)}) {
            const float value = is_f16 ? half_to_float(bits) : bfloat_to_float(bits);
            values.push_back(std::abs(value) < smallest ? 0 : value);
        }
    }
}

void multiply(std::span<Thread> warp, bool is_f16) {
    const TensorCoreShape& shape = card().instruction;
    static const InstructionModel model(shape);
    static std::vector<float> a, b, c;
    for (std::vector<float>* operand : {&a, &b, &c}) operand->clear();
    for (const Thread& lane : warp) {
        widen_pairs(a, {lane.a, lane.a + shape.a_elements / 2}, is_f16);
        widen_pairs(b, {lane.b, lane.b + shape.b_elements / 2}, is_f16);
        c.insert(c.end(), lane.c, lane.c + shape.c_elements);
    }
    try {
        model.execute<float, float>(a, b, c);
    } catch (const Error& error) {
        fault(error.what());
    }
    for (size_t i = 0; i < warp.size(); ++i) std::copy_n(&c[i * shape.c_elements], shape.c_elements, warp[i].c);
}

/// Up to the warp's next block barrier, or its end.
Stop run_warp(int first_thread, int lanes) {
    const std::span warp(&processor.threads[first_thread], lanes);
    for (;;) {
        for (processor.thread = first_thread; processor.thread < first_thread + lanes; ++processor.thread) {
            processor.scheduler.switch_to(self().fiber);
            if (self().stop != warp[0].stop) fault("the lanes of a warp went different ways to a joint operation");
        }
        const Stop stop = warp[0].stop;
        if (stop == Stop::kEnd || stop == Stop::kBlockBarrier) return stop;
        if (stop == Stop::kShuffle) {
            for (Thread& lane : warp) lane.received = warp[lane.source].offered;
        } else if (stop != Stop::kWarpBarrier) {
            multiply(warp, stop == Stop::kF16Instruction);
        }
    }
}

void run_block(int threads) {
    const int lanes = card().instruction.threads;
    for (Stop stop = Stop::kBlockBarrier; stop != Stop::kEnd;) {
        stop = run_warp(0, lanes);
        for (int first = lanes; first < threads; first += lanes) {
            if (run_warp(first, lanes) != stop) fault("a warp ended while another waited at a barrier");
        }
    }
}

}  // namespace

void run_grid(const ThreadBody& body, int blocks, int threads, size_t shared_bytes) {
    const std::scoped_lock lock(processor.busy);
    if (std::ssize(processor.threads) < threads) processor.threads.resize(threads);
    processor.body = &body;
    processor.blocks = blocks;
    // Last to first, because nothing may depend on the order.
    for (processor.block = blocks - 1; processor.block >= 0; --processor.block) {
        const Memory shared = poisoned_memory(shared_bytes);
        processor.shared = shared.get();
        run_block(threads);
    }
}

int thread_index() {
    return processor.thread;
}

int block_index() {
    return processor.block;
}

int block_count() {
    return processor.blocks;
}

std::byte* dynamic_shared() {
    return processor.shared;
}

void sync_block() {
    stop_for(Stop::kBlockBarrier);
}

void sync_warp() {
    stop_for(Stop::kWarpBarrier);
}

uint32_t read_lane(uint32_t value, int lane) {
    if (lane < 0 || lane >= card().instruction.threads) fault("a shuffle names a lane outside the warp");
    self().offered = value;
    self().source = lane;
    stop_for(Stop::kShuffle);
    return self().received;
}

void run_instruction(tw_type type, float* c, const uint32_t* a, const uint32_t* b) {
    self().c = c;
    self().a = a;
    self().b = b;
    stop_for(type == TW_TYPE_F16 ? Stop::kF16Instruction : Stop::kBf16Instruction);
}

}  // namespace tw::simulator

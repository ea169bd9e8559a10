// Runs a grid on the CPU, a block at a time, with a stack for each thread.
//
// The lanes of a warp run one after the other up to their next joint operation, and a warp runs as far as it can before
// the next one starts. So a missing barrier of either kind shows as a wrong answer, and always the same one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "tilewright/base.h"

namespace tw::simulator {

using ThreadBody = std::function<void()>;

/// What a kernel's address points to here. It copies a launch's arguments.
using Kernel = std::function<ThreadBody(void** arguments)>;

void run_grid(const ThreadBody& body, int blocks, int threads, size_t shared_bytes);

// For the running thread.

int thread_index();
int block_index();
int block_count();
std::byte* dynamic_shared();

// Every lane of the warp must make the same one of these calls.

void sync_block();
void sync_warp();
uint32_t read_lane(uint32_t value, int lane);
void run_instruction(tw_type type, float* c, const uint32_t* a, const uint32_t* b);

}  // namespace tw::simulator

// Kernels that do nothing. They stand in for the real ones, which are slow to compile, where only the host code around
// them is under test.
#include "gpu/entries.hpp"
#include "gpu/hip/known_answer.hpp"
#include "simulator/block.hpp"

namespace tw::gpu {
namespace {

const simulator::Kernel idle = [](void** /*arguments*/) { return simulator::ThreadBody(); };

}  // namespace

const void* portable_entry(int32_t /*format*/, int /*variant*/, tw_type /*x_type*/) {
    return &idle;
}
const void* pack_entry(int32_t /*format*/) {
    return &idle;
}
const void* measure_entry(int32_t /*format*/) {
    return &idle;
}
const void* staging_entry(StagingKind /*kind*/) {
    return &idle;
}
const void* fix_up_entry() {
    return &idle;
}
const void* look_up_entry(int32_t /*format*/) {
    return &idle;
}
const void* route_entry() {
    return &idle;
}
const void* finish_entry() {
    return &idle;
}
const void* limit_entry(tw_limit /*limit*/) {
    return &idle;
}

void require_known_answer(const runtime::Gpu& /*gpu*/) {}

}  // namespace tw::gpu

void tw::simulator::run_grid(const ThreadBody& /*body*/, int /*blocks*/, int /*threads*/, size_t /*shared_bytes*/) {}

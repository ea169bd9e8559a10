// The calls of the HIP runtime that the module and the tests make. Work runs as it is queued, unless it is captured.
#include <hip/hip_runtime_api.h>

#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "simulator/block.hpp"
#include "simulator/card.hpp"
#include "simulator/memory.hpp"
#include "simulator/refusals.hpp"

using namespace tw::simulator;

// HIP leaves these types for a runtime to define.
struct ihipStream_t {};
struct ihipMemPoolHandle_t {};
struct ihipEvent_t {
    std::chrono::steady_clock::time_point time;
};
struct ihipGraph {
    hipStream_t stream;
    std::vector<std::function<void()>> work;
};

namespace {

constexpr size_t kMemoryBytes = size_t{4} << 30;

struct Allocation {
    Memory memory;
    size_t bytes;
};

std::mutex allocations_lock;
std::map<const std::byte*, Allocation, std::greater<>> allocations;

thread_local hipGraph_t capturing = nullptr;

constexpr hipError_t kRefused = hipErrorUnknown;
bool (*is_refused)() = [] { return false; };

hipError_t succeed() {
    return is_refused() ? kRefused : hipSuccess;
}

hipError_t queue(hipStream_t stream, std::function<void()> work) {
    if (is_refused()) return kRefused;
    if (capturing == nullptr) {
        work();
    } else {
        if (capturing->stream != stream) return hipErrorStreamCaptureImplicit;
        capturing->work.push_back(std::move(work));
    }
    return hipSuccess;
}

template <class T>
hipError_t give(T* out, std::type_identity_t<T> value) {
    if (is_refused()) return kRefused;
    *out = value;
    return hipSuccess;
}

template <class T, class... Fields>
hipError_t create(T** out, const Fields&... fields) {
    if (is_refused()) return kRefused;
    *out = new T{fields...};
    return hipSuccess;
}

template <class T>
hipError_t destroy(T* handle) {
    delete handle;
    return hipSuccess;
}

}  // namespace

void tw::simulator::refuse_calls_when(bool (*refuses)()) {
    is_refused = refuses;
}

int64_t tw::simulator::held_allocations() {
    const std::scoped_lock lock(allocations_lock);
    return std::ssize(allocations);
}

// The device.

hipError_t hipGetDeviceCount(int* count) {
    return give(count, 1);
}
hipError_t hipGetDevice(int* device) {
    return give(device, 0);
}
hipError_t hipSetDevice(int device) {
    return device == 0 ? succeed() : hipErrorInvalidDevice;
}
hipError_t hipGetLastError() {
    return hipSuccess;
}

const char* hipGetErrorString(hipError_t error) {
    return error == hipErrorOutOfMemory ? "out of memory" : "the simulator refuses the call";
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int /*device*/) {
    *properties = {};
    std::snprintf(properties->name, sizeof properties->name, "Simulator");
    std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", card().target);
    properties->warpSize = card().instruction.threads;
    properties->sharedMemPerBlock = card().shared_bytes;
    // Few multiprocessors, so that small products already take several waves.
    properties->multiProcessorCount = 5;
    properties->regsPerBlock = 65536;
    properties->l2CacheSize = 1 << 20;
    properties->clockRate = 2'000'000;
    properties->memoryClockRate = 1'000'000;
    properties->memoryBusWidth = 128;
    return succeed();
}

// Memory.

hipError_t hipMalloc(void** address, size_t bytes) {
    if (capturing != nullptr) return hipErrorStreamCaptureUnsupported;
    if (bytes > kMemoryBytes || is_refused()) return hipErrorOutOfMemory;
    Memory memory = poisoned_memory(bytes);
    std::byte* first = memory.get();
    if (first == nullptr) return hipErrorOutOfMemory;
    const std::scoped_lock lock(allocations_lock);
    allocations.emplace(first, Allocation{std::move(memory), bytes});
    *address = first;
    return hipSuccess;
}

hipError_t hipFree(void* address) {
    const std::scoped_lock lock(allocations_lock);
    if (allocations.erase(static_cast<std::byte*>(address)) == 0) fault("memory was freed that is not the card's");
    return hipSuccess;
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* address) {
    const auto* byte = static_cast<const std::byte*>(address);
    const std::scoped_lock lock(allocations_lock);
    const auto below = allocations.lower_bound(byte);
    if (below == allocations.end() || byte >= below->first + below->second.bytes) return hipErrorInvalidValue;
    return give(&attributes->devicePointer, const_cast<void*>(address));
}

hipError_t hipMemPoolCreate(hipMemPool_t* pool, const hipMemPoolProps* /*properties*/) {
    return create(pool);
}
hipError_t hipMemPoolSetAttribute(hipMemPool_t /*pool*/, hipMemPoolAttr /*which*/, void* /*value*/) {
    return succeed();
}
hipError_t hipMemPoolDestroy(hipMemPool_t pool) {
    return destroy(pool);
}
hipError_t hipMallocFromPoolAsync(void** address, size_t bytes, hipMemPool_t /*pool*/, hipStream_t /*stream*/) {
    return hipMalloc(address, bytes);
}
hipError_t hipFreeAsync(void* address, hipStream_t /*stream*/) {
    return hipFree(address);
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind /*kind*/, hipStream_t stream) {
    return queue(stream, [=] { std::memcpy(to, from, bytes); });
}

hipError_t hipMemcpy2DAsync(void* to, size_t to_stride, const void* from, size_t from_stride, size_t bytes, size_t rows,
                            hipMemcpyKind /*kind*/, hipStream_t stream) {
    return queue(stream, [=] {
        for (size_t row = 0; row < rows; ++row)
            std::memcpy(static_cast<std::byte*>(to) + row * to_stride,
                        static_cast<const std::byte*>(from) + row * from_stride, bytes);
    });
}

hipError_t hipMemsetAsync(void* to, int byte, size_t bytes, hipStream_t stream) {
    return queue(stream, [=] { std::memset(to, byte, bytes); });
}

// Kernels.

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void* /*kernel*/) {
    return give(attributes, {});
}

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                           hipStream_t stream) {
    constexpr uint32_t kMostThreads = 1024;
    const bool is_valid =
        grid.x > 0 && block.x > 0 && block.x <= kMostThreads && block.x % card().instruction.threads == 0;
    if (!is_valid || std::cmp_greater(shared_bytes, card().shared_bytes)) return hipErrorInvalidConfiguration;
    return queue(stream, [=, body = (*static_cast<const Kernel*>(kernel))(arguments)] {
        run_grid(body, static_cast<int>(grid.x), static_cast<int>(block.x), shared_bytes);
    });
}

// Streams, graphs and events.

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned /*flags*/) {
    return create(stream);
}
hipError_t hipStreamDestroy(hipStream_t stream) {
    return destroy(stream);
}
hipError_t hipStreamSynchronize(hipStream_t /*stream*/) {
    return capturing == nullptr ? succeed() : hipErrorStreamCaptureUnsupported;
}
hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode /*mode*/) {
    return create(&capturing, stream, std::vector<std::function<void()>>());
}
hipError_t hipStreamEndCapture(hipStream_t /*stream*/, hipGraph_t* graph) {
    // A capture that has gone wrong ends too, and gives no graph.
    *graph = std::exchange(capturing, nullptr);
    if (!is_refused()) return hipSuccess;
    delete std::exchange(*graph, nullptr);
    return kRefused;
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* runnable, hipGraph_t graph, unsigned long long /*flags*/) {
    return create(reinterpret_cast<hipGraph_t*>(runnable), graph->stream, graph->work);
}

hipError_t hipGraphLaunch(hipGraphExec_t runnable, hipStream_t /*stream*/) {
    if (is_refused()) return kRefused;
    for (const auto& work : reinterpret_cast<hipGraph_t>(runnable)->work) work();
    return hipSuccess;
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
    return destroy(graph);
}
hipError_t hipGraphExecDestroy(hipGraphExec_t runnable) {
    return destroy(reinterpret_cast<hipGraph_t>(runnable));
}
hipError_t hipEventCreate(hipEvent_t* event) {
    return create(event);
}
hipError_t hipEventDestroy(hipEvent_t event) {
    return destroy(event);
}
hipError_t hipEventRecord(hipEvent_t event, hipStream_t /*stream*/) {
    return give(&event->time, std::chrono::steady_clock::now());
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
    return give(milliseconds, std::chrono::duration<float, std::milli>(stop->time - start->time).count());
}

// The part of runtime.hpp that is the same for every vendor.
#include "gpu/runtime.hpp"

#include <type_traits>

#include "gpu/vendor_api.hpp"

namespace tw::gpu::runtime {

std::shared_ptr<void> make_pool(int index) {
    uint64_t kept_bytes = uint64_t{128} << 20;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, index};
    cudaMemPool_t pool = nullptr;
    check(cudaMemPoolCreate(&pool, &properties), "to make a memory pool");
    std::shared_ptr<void> owner(pool, cudaMemPoolDestroy);
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes), "to make a memory pool");
    return owner;
}

Scope::Scope(const Gpu& gpu) : index_(gpu.index) {
    check(cudaGetDevice(&previous_), "to find the current device");
    check(cudaSetDevice(index_), "to select ", kDevicePrefix, index_);
}

Scope::~Scope() {
    if (previous_ != index_) static_cast<void>(cudaSetDevice(previous_));
}

void* own_stream() {
    return cudaStreamPerThread;
}

void synchronise(void* stream) {
    check(cudaStreamSynchronize(native(stream)), "while running queued work");
}

Allocation allocate(const Gpu& gpu, size_t bytes, const char* what) {
    void* address = nullptr;
    check(cudaMalloc(&address, bytes), "to allocate ", bytes, " bytes on ", kDevicePrefix, gpu.index, " for ", what);
    return {static_cast<std::byte*>(address), cudaFree};
}

Allocation allocate_scratch(const Gpu& gpu, size_t bytes, const char* what) {
    if (bytes == 0) return nullptr;
    void* address = nullptr;
    check(cudaMallocFromPoolAsync(&address, bytes, static_cast<cudaMemPool_t>(gpu.scratch_pool.get()),
                                  cudaStreamPerThread),
          "to allocate ", bytes, " bytes on ", kDevicePrefix, gpu.index, " for ", what);
    return {static_cast<std::byte*>(address),
            [](void* held) { static_cast<void>(cudaFreeAsync(held, cudaStreamPerThread)); }};
}

void copy(void* to, const void* from, size_t bytes, void* stream) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, native(stream)), "to copy ", bytes, " bytes");
}

void copy_rows(void* to, const BlockRows& from, void* stream) {
    const auto [bytes, stride, row_bytes, rows, format] = from;
    // A copy by rows has a limit on its pitch that a plain one has not.
    if (stride == row_bytes || rows == 1) return copy(to, bytes, rows * row_bytes, stream);
    check(cudaMemcpy2DAsync(to, row_bytes, bytes, stride, row_bytes, rows, cudaMemcpyDefault, native(stream)),
          "to copy ", rows, " rows");
}

void fill(void* to, int byte, size_t bytes, void* stream) {
    check(cudaMemsetAsync(to, byte, bytes, native(stream)), "to fill ", bytes, " bytes");
}

double time_queued(const std::function<void()>& queue) {
    constexpr const char* kDoing = "to time a plan";
    const auto end_capture = [](cudaGraph_t* graph) { return cudaStreamEndCapture(cudaStreamPerThread, graph); };
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal), kDoing);
    try {
        queue();
    } catch (...) {
        if (end_capture(&graph) == cudaSuccess) static_cast<void>(cudaGraphDestroy(graph));
        throw;
    }
    check(end_capture(&graph), kDoing);
    const std::shared_ptr<void> graph_owner(graph, cudaGraphDestroy);
    cudaGraphExec_t runnable = nullptr;
    check(cudaGraphInstantiateWithFlags(&runnable, graph, 0), kDoing);
    const std::shared_ptr<void> runnable_owner(runnable, cudaGraphExecDestroy);

    // The first replay warms up, and keeps the card busy while the second is queued.
    std::shared_ptr<std::remove_pointer_t<cudaEvent_t>> marks[2];
    for (auto& mark : marks) {
        cudaEvent_t event = nullptr;
        check(cudaEventCreate(&event), kDoing);
        mark.reset(event, cudaEventDestroy);
        check(cudaGraphLaunch(runnable, cudaStreamPerThread), kDoing);
        check(cudaEventRecord(event, cudaStreamPerThread), kDoing);
    }
    synchronise(cudaStreamPerThread);
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, marks[0].get(), marks[1].get()), kDoing);
    return milliseconds / 1e3;
}

}  // namespace tw::gpu::runtime

// Streams and graphs of an application's own, made with the vendor's runtime.
#pragma once

#include <functional>
#include <memory>

#include "gpu/vendor_api.hpp"
#include "support/check.hpp"

#define assert_cuda(call) tw::test::check_cuda((call), __FILE__, __LINE__)

namespace tw::test {

inline void check_cuda(cudaError_t error, const char* file, int line) {
    if (error != cudaSuccess) fail_at(file, line, "%s", cudaGetErrorString(error));
}

class Stream {
public:
    Stream() {
        cudaStream_t stream = nullptr;
        assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        stream_.reset(stream, cudaStreamDestroy);
    }

    operator cudaStream_t() const { return stream_.get(); }
    void wait() const { assert_cuda(cudaStreamSynchronize(*this)); }

private:
    std::shared_ptr<std::remove_pointer_t<cudaStream_t>> stream_;
};

class Graph {
public:
    /// Captures in the strictest mode, under which an allocation or a synchronisation fails.
    Graph(const Stream& stream, const std::function<void()>& queue) {
        cudaGraph_t graph = nullptr;
        cudaGraphExec_t runnable = nullptr;
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        queue();
        assert_cuda(cudaStreamEndCapture(stream, &graph));
        assert_cuda(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
        assert_cuda(cudaGraphDestroy(graph));
        runnable_.reset(runnable, cudaGraphExecDestroy);
    }

    void queue(const Stream& stream) const { assert_cuda(cudaGraphLaunch(runnable_.get(), stream)); }

private:
    std::shared_ptr<std::remove_pointer_t<cudaGraphExec_t>> runnable_;
};

}  // namespace tw::test

#include "bench/layers/workload.hpp"
#include "gpu/rig.hpp"
#include "gpu/streams.hpp"

namespace tw::bench {

tw_context* bench_context() {
    if (test::test_gpu() == nullptr) test::open_gpu_or_skip();
    return test::test_gpu();
}

std::function<void()> make_replay(const std::function<void(void* stream)>& queue) {
    const auto stream = std::make_shared<test::Stream>();
    const auto graph = std::make_shared<test::Graph>(*stream, [&] { queue(*stream); });
    return [stream, graph] {
        graph->queue(*stream);
        stream->wait();
    };
}

}  // namespace tw::bench

#include "bench/layers/workload.hpp"
#include "support/product.hpp"

namespace tw::bench {

tw_context* bench_context() {
    static const test::Context context = test::open_context("cpu", 0);
    return context;
}

std::function<void()> make_replay(const std::function<void(void* stream)>& queue) {
    return [queue] { queue(nullptr); };
}

}  // namespace tw::bench

// Parts of a model, as both tilewright and ggml run them.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tilewright/tilewright.h"

namespace tw::bench {

/// One fused call: Q4_K matrices side by side, or a gate and an up matrix.
struct Step {
    std::vector<int64_t> rows;
    int64_t k;
    bool is_gated = false;
    bool adds_to_y = false;
    std::vector<std::vector<uint8_t>> weights{};
    std::vector<float> x{};
};

/// Its steps run in order, `calls` times, each time with the next copy of the weights and with other ids.
struct Workload {
    std::vector<Step> steps;
    int64_t experts = 0;
    int64_t experts_per_token = 1;
    int64_t m = 0;
    int64_t copies = 0;
    int64_t calls = 0;
    std::vector<int32_t> ids{};

    [[nodiscard]] int64_t y_rows() const { return m * experts_per_token; }
};

class Runner {
public:
    virtual ~Runner() = default;

    /// All the calls, to their end.
    virtual void run() = 0;

    /// The start of the last call's Y, for a step that does not add to it.
    [[nodiscard]] virtual std::vector<float> result(size_t step, int64_t count) const = 0;

    [[nodiscard]] virtual std::string detail() const { return ""; }
};

/// `setting` is a type, and may go on with ":KERNEL" and then ":MxN" for a tile.
std::unique_ptr<Runner> make_tilewright(const std::string& setting, const Workload& workload);

/// `library` is a libggml-cuda.so, or for the CPU a libggml.so.
std::unique_ptr<Runner> make_ggml(const std::string& library, bool repacks, const Workload& workload);

// What differs between the benchmark for the CPU and that for CUDA.

tw_context* bench_context();

/// Gives a function that does what `queue` does to its stream, and waits. A GPU replays a graph.
std::function<void()> make_replay(const std::function<void(void* stream)>& queue);

}  // namespace tw::bench

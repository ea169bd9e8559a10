// Times experts and a whole layer's fused calls beside ggml, and prints CSV. docs/operations.md describes the method.
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <numeric>

#include "bench/layers/workload.hpp"
#include "cli/support/random_blocks.hpp"
#include "cli/workload.hpp"
#include "support/query.hpp"
#include "support/reference.hpp"

using namespace tw;
using namespace tw::bench;

namespace {

constexpr const char* kUsage = R"(usage: layer_peers WORKLOAD TOKENS CONTENDER...
  WORKLOAD   experts or gated-experts: 128 of 768x2048, 8 a token; layer: the seven matrices of a layer of Llama 8B
  CONTENDER  f32 or f16, with :KERNEL and :MxN if wanted; ggml=LIBRARY, or repack=LIBRARY for ggml's CPU_REPACK
)";

Workload describe(const std::string& name) {
    if (name == "experts") return {{{{768}, 2048}}, 128, 8};
    if (name == "gated-experts") return {{{{768, 768}, 2048, true}}, 128, 8};
    if (name != "layer") throw std::invalid_argument(name + " is no workload");
    return {{{{4096, 1024, 1024}, 4096},
             {{4096}, 4096, false, true},
             {{14336, 14336}, 4096, true},
             {{4096}, 14336, false, true}}};
}

Workload make_workload(const std::string& name, int64_t m) {
    Workload load = describe(name);
    load.m = m;
    int64_t bytes = 0;
    for (Step& step : load.steps) {
        for (const int64_t rows : step.rows) {
            bytes += std::ssize(step.weights.emplace_back(
                cli::random_blocks(TW_FORMAT_Q4_K, rows * std::max<int64_t>(load.experts, 1), step.k)));
        }
        step.x = test::gaussian(m * step.k, 1);
    }
    load.copies = cli::rotation_copies(bytes);
    // Enough to read every copy, and on a GPU to hide the gap between replays.
    const bool is_gpu = test::query(tw_context_get, bench_context(), TW_CONTEXT_IS_GPU) != 0;
    load.calls = load.copies * std::max<int64_t>(load.experts / load.y_rows(), 1) * (is_gpu ? 8 : 1);
    std::mt19937_64 random(1);
    std::vector<int32_t> experts(load.experts);
    std::iota(experts.begin(), experts.end(), 0);
    // A router gives a token different experts, and ggml needs that.
    for (int64_t token = 0; load.experts > 0 && token < load.calls * m; ++token) {
        std::ranges::shuffle(experts, random);
        load.ids.insert(load.ids.end(), experts.begin(), experts.begin() + load.experts_per_token);
    }
    return load;
}

/// Against float64, over the first columns of the first row of each step that does not add to Y.
double error_of(const Runner& runner, const Workload& load) {
    constexpr int64_t kColumns = 512;
    const int64_t expert = load.experts == 0 ? 0 : load.ids[(load.calls - 1) * load.y_rows()];
    double worst = 0;
    for (size_t index = 0; index < load.steps.size(); ++index) {
        const Step& step = load.steps[index];
        if (step.adds_to_y) continue;
        const int64_t row_bytes = step.k / test::kQ4KWeights * test::kQ4KBytes;
        const auto product = [&](size_t i) {
            return test::reference_q4k(
                std::span(step.weights[i]).subspan(expert * step.rows[i] * row_bytes, kColumns * row_bytes),
                std::span(step.x).first(step.k), step.k);
        };
        std::vector<double> y = product(0);
        if (step.is_gated)
            std::ranges::transform(y, product(1), y.begin(),
                                   [](double g, double u) { return g / (1 + std::exp(-g)) * u; });
        worst = std::max(worst, test::relative_error(runner.result(index, kColumns), y));
    }
    return worst;
}

void run(const std::string& name, int64_t m, std::span<char*> contenders) {
    constexpr int kWarmUps = 3;  // ggml captures a CUDA graph once it has seen the same graph twice.
    constexpr int kRounds = 5;
    const Workload load = make_workload(name, m);
    std::vector<std::unique_ptr<Runner>> runners;
    for (const std::string contender : contenders) {
        const size_t equals = contender.find('=');
        runners.push_back(equals == std::string::npos
                              ? make_tilewright(contender, load)
                              : make_ggml(contender.substr(equals + 1), contender.starts_with("repack"), load));
    }
    const int warm_ups = test::query(tw_context_get, bench_context(), TW_CONTEXT_IS_GPU) != 0 ? kWarmUps : 0;
    std::vector<std::vector<double>> seconds(runners.size());
    for (int round = 0; round < kRounds; ++round) {
        for (size_t i = 0; i < runners.size(); ++i) {
            for (int turn = 0; turn < warm_ups; ++turn) runners[i]->run();
            const auto start = std::chrono::steady_clock::now();
            runners[i]->run();
            seconds[i].push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        }
    }
    for (size_t i = 0; i < runners.size(); ++i) {
        const std::string contender = contenders[i];
        std::printf("%s,%" PRId64 ",%s,%.2f,%.2g,%s\n", name.c_str(), m,
                    contender.substr(0, contender.find('=')).c_str(),
                    cli::median(seconds[i]) / static_cast<double>(load.calls) * 1e6, error_of(*runners[i], load),
                    runners[i]->detail().c_str());
    }
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 4 || std::stoll(argv[2]) < 1)
        throw std::invalid_argument("a workload, tokens and contenders are needed");
    run(argv[1], std::stoll(argv[2]), {argv + 3, argv + argc});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "layer_peers: %s\n%s", error.what(), kUsage);
    return 1;
}

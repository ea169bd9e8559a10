// The module's one export, and the Device behind it.
#include "backend/module.hpp"

#include <algorithm>

#include "gpu/entries.hpp"
#include "gpu/execute.hpp"
#include "gpu/planner.hpp"
#include "gpu/runtime.hpp"

namespace tw::gpu {
namespace {

class GpuMemory final : public Memory {
public:
    GpuMemory(const runtime::Gpu& gpu, size_t bytes) : gpu_(gpu) {
        if (bytes == 0) return;
        const runtime::Scope scope(gpu);
        bytes_ = runtime::allocate(gpu, bytes, "a buffer");
        runtime::fill(bytes_.get(), 0, bytes, runtime::own_stream());
        runtime::synchronise(runtime::own_stream());
    }

    [[nodiscard]] std::byte* address() const override { return bytes_.get(); }

    void copy(void* to, const void* from, size_t bytes) const override {
        const runtime::Scope scope(gpu_);
        runtime::copy(to, from, bytes, runtime::own_stream());
        runtime::synchronise(runtime::own_stream());
    }

private:
    const runtime::Gpu& gpu_;
    runtime::Allocation bytes_;
};

double time_launch(const runtime::Gpu& gpu, const void* kernel, int unit_blocks,
                   std::initializer_list<const void*> arguments) {
    return runtime::time_queued([&] {
        runtime::launch({kernel, gpu.card.units * unit_blocks, kLimitThreads, 0, false, runtime::own_stream()},
                        arguments);
    });
}

double measure_reads(const runtime::Gpu& gpu) {
    constexpr int64_t kBytes = int64_t{512} << 20;
    constexpr int64_t kVectors = kBytes / kVectorBytes;
    const runtime::Allocation memory = runtime::allocate(gpu, kBytes, "measuring");
    const auto address = reinterpret_cast<uintptr_t>(memory.get());
    return kBytes /
           time_launch(gpu, limit_entry(TW_LIMIT_READ), 2 * kReadBlocksPerUnit, {&address, &kVectors, &address});
}

double measure_operations(const runtime::Gpu& gpu, tw_limit limit) {
    constexpr int kRounds = 4000;
    constexpr int kAtomDepth = 16;
    const bool is_exact = limit == TW_LIMIT_EXACT_MULTIPLY;
    const runtime::Allocation memory = runtime::allocate_scratch(gpu, sizeof(float), "measuring");
    const auto sink = reinterpret_cast<uintptr_t>(memory.get());
    const double seconds =
        time_launch(gpu, is_exact ? limit_entry(limit) : runtime::multiply_limit_entry(gpu), 1, {&kRounds, &sink});
    return 2.0 * gpu.card.units * kLimitThreads * kRounds * kLimitRoundSums * (is_exact ? 1 : kAtomDepth) / seconds;
}

class GpuDevice final : public Device {
public:
    explicit GpuDevice(int index) : gpu_(runtime::open(index)) {}

    [[nodiscard]] const DeviceDescription& description() const override { return gpu_.description; }

    [[nodiscard]] std::unique_ptr<Weights> load(const WeightsDescription& weights,
                                                const SourceRows& source) const override {
        return load_weights(gpu_, weights, source);
    }

    void execute(const Plan& plan, Parts parts, const Operands& operands) const override {
        gpu::execute(gpu_, plan, parts, operands);
    }

    void execute_on_host(const Plan& plan, Parts parts, const Operands& operands) const override {
        gpu::execute_on_host(gpu_, plan, parts, operands);
    }

    [[nodiscard]] double measure(const Plan& plan, Parts parts) const override {
        return gpu::measure(gpu_, plan, parts);
    }

    [[nodiscard]] std::unique_ptr<Memory> allocate(size_t bytes) const override {
        return std::make_unique<GpuMemory>(gpu_, bytes);
    }

    [[nodiscard]] Plan plan(const Problem& problem, const PlanChoices& choices) const override {
        return ranked_plans(gpu_.card, problem, choices).front();
    }

    [[nodiscard]] std::string explain(const Plan& plan) const override { return explain_plan(gpu_.card, plan); }

    [[nodiscard]] std::vector<Plan> candidates(const Problem& problem, const PlanChoices& choices) const override {
        constexpr size_t kMostCandidates = 12;
        std::vector<Plan> plans = ranked_plans(gpu_.card, problem, choices);
        plans.resize(std::min(plans.size(), kMostCandidates));
        return plans;
    }

    [[nodiscard]] double measure_limit(tw_limit limit) const override {
        const runtime::Scope scope(gpu_);
        return limit == TW_LIMIT_READ ? measure_reads(gpu_) : measure_operations(gpu_, limit);
    }

private:
    runtime::Gpu gpu_;
};

std::shared_ptr<const Device> open_device(int index) {
    return std::make_shared<GpuDevice>(index);
}

}  // namespace
}  // namespace tw::gpu

extern "C" TW_API const tw::Module tw_module{.open_device = tw::gpu::open_device};

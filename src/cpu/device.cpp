#include "cpu/device.hpp"

#include <cstring>

#include "cpu/driver.hpp"
#include "cpu/isa/select.hpp"
#include "cpu/machine.hpp"
#include "cpu/pages.hpp"
#include "cpu/timing.hpp"
#include "formats/table.hpp"
#include "schedule/make_schedule.hpp"

namespace tw::cpu {
namespace {

const Kernel& kernel_for(const FormatKernels& kernels, const Problem& problem) {
    return problem.exact ? kernels.exact : kernels.rounded;
}

class CpuWeights final : public Weights {
public:
    CpuWeights(const InstructionSet& isa, const FormatKernels& kernels, Team& team, int32_t threads,
               const WeightsDescription& description, std::span<const std::byte> bytes)
        : isa_(isa),
          kernels_(kernels),
          team_(team),
          view_{nullptr, 0, bytes.data(), description.n, description.k, std::ssize(bytes) / description.n} {
        if (!description.borrowed) pack(bytes, threads);
    }

    [[nodiscard]] size_t held_bytes() const override { return copy_.size(); }

    void execute(const Plan& plan, const Operands& operands) const override {
        run_plan(plan, isa_, kernel_for(kernels_, plan.problem), view_, operands, team_);
    }

    void execute_on_host(const Plan& plan, const float* x, float* y) const override {
        const auto workspace = std::make_unique_for_overwrite<std::byte[]>(plan.workspace_bytes);
        execute(plan, {.x = x, .y = y, .workspace = workspace.get()});
    }

    [[nodiscard]] double measure(const Plan& plan) const override {
        // The byte 0x3B makes a small normal number of every element type; alternating signs make it typical.
        const Problem& problem = plan.problem;
        std::vector<uint16_t> x(problem.m * problem.x_stride * type_bytes(problem.x_type) / sizeof(uint16_t));
        for (size_t i = 0; i < x.size(); ++i) x[i] = i / 2 % 2 == 0 ? 0x3B3B : 0xBB3B;
        std::vector<std::byte> y(problem.m * problem.y_stride * type_bytes(problem.y_type));
        std::vector<std::byte> workspace(plan.workspace_bytes);
        return least_seconds([&] { execute(plan, {.x = x.data(), .y = y.data(), .workspace = workspace.data()}); });
    }

private:
    /// Threads pack the panels that they will later read, which puts the pages on their own memory nodes.
    void pack(std::span<const std::byte> bytes, int32_t threads) {
        constexpr int64_t kBytesWorthAThread = 1 << 18;
        const int64_t panel_rows = kernels_.rounded.description.micro.n;
        const auto size = static_cast<int64_t>(bytes.size());
        const int64_t panel_bytes = view_.row_bytes * panel_rows;
        const int64_t panels = lesser(panels_to_pack(panel_rows), kMaxScheduleCount);
        const int64_t packed_bytes = panels * panel_bytes;

        copy_ = Pages(greater(packed_bytes, size));
        team_.for_each(static_cast<int32_t>(lesser<int64_t>(threads, size / kBytesWorthAThread)),
                       static_cast<int32_t>(panels), [&](int32_t panel) {
                           kernels_.pack_panel(&bytes[panel * panel_bytes],
                                               lesser(panel_rows, view_.n - panel * panel_rows), view_.row_bytes,
                                               copy_.data() + panel * panel_bytes);
                       });
        view_.panels = copy_.data();
        view_.panel_count = panels;
        view_.plain_rows = copy_.data() + packed_bytes;
        if (packed_bytes < size) std::memcpy(copy_.data() + packed_bytes, &bytes[packed_bytes], size - packed_bytes);
    }

    /// Plain rows are slow to start reading, so the last panel is padded unless that adds more than a twentieth.
    [[nodiscard]] int64_t panels_to_pack(int64_t panel_rows) const {
        constexpr int64_t kRowsPerPaddingRow = 20;
        if (view_.k % kernels_.packed_depth != 0) return 0;
        const bool can_pad = round_up(view_.n, panel_rows) - view_.n <= view_.n / kRowsPerPaddingRow;
        return can_pad ? ceil_div(view_.n, panel_rows) : view_.n / panel_rows;
    }

    const InstructionSet& isa_;
    const FormatKernels& kernels_;
    Team& team_;
    Pages copy_;
    WeightsView view_;
};

class CpuDevice final : public Device {
public:
    CpuDevice(const InstructionSet& isa, int32_t threads) : isa_(isa), description_(describe_machine()) {
        description_.isa = isa.name;
        description_.units = lesser(threads > 0 ? threads : description_.units, kMostThreads);
    }

    [[nodiscard]] const DeviceDescription& description() const override { return description_; }

    [[nodiscard]] std::unique_ptr<Weights> load(const WeightsDescription& weights,
                                                std::span<const std::byte> bytes) const override {
        return std::make_unique<CpuWeights>(isa_, kernels_for(weights.format), team_, description_.units, weights,
                                            bytes);
    }

    [[nodiscard]] Plan plan(const Problem& problem, const PlanChoices& choices) const override {
        return plan_for_cpu(problem, choices, description_, describe_kernel(problem, choices.kernel));
    }

    [[nodiscard]] std::string explain(const Plan& plan) const override {
        return explain_cpu_plan(plan, description_, describe_kernel(plan.problem, {}));
    }

    [[nodiscard]] std::vector<Plan> candidates(const Problem& problem, const PlanChoices& choices) const override {
        return cpu_candidates(problem, choices, description_, describe_kernel(problem, choices.kernel));
    }

    [[nodiscard]] double measure_limit(tw_limit limit) const override {
        return cpu::measure_limit(limit, isa_, team_, description_.units);
    }

private:
    [[nodiscard]] const FormatKernels& kernels_for(int32_t format) const {
        for (const FormatKernels& kernels : isa_.formats) {
            if (kernels.format == format) return kernels;
        }
        std::string names;
        for (const FormatKernels& kernels : isa_.formats) {
            names += concat(names.empty() ? "" : ", ", format_traits(kernels.format).name);
        }
        fail(TW_ERR_UNSUPPORTED, "weights of type ", format_traits(format).name,
             " cannot be multiplied on the CPU, which runs ", names);
    }

    /// The context's instruction set and the mode leave no choice of kernel, so a name can only confirm it.
    [[nodiscard]] const CpuKernelDescription& describe_kernel(const Problem& problem, std::string_view name) const {
        const CpuKernelDescription& kernel = kernel_for(kernels_for(problem.weights.format), problem).description;
        if (!name.empty() && name != kernel.name) {
            fail(TW_ERR_NOT_FOUND, "this context runs the kernel ", kernel.name, ", not \"", name,
                 "\"; a device such as \"cpu:portable\" picks another instruction set");
        }
        return kernel;
    }

    const InstructionSet& isa_;
    DeviceDescription description_;
    mutable Team team_;
};

}  // namespace

std::shared_ptr<const Device> open_cpu(std::string_view isa_cap, int32_t threads) {
    return std::make_shared<CpuDevice>(select_instruction_set(isa_cap), threads);
}

}  // namespace tw::cpu

#include "cpu/device.hpp"

#include <algorithm>

#include "cpu/driver.hpp"
#include "cpu/expert_plan.hpp"
#include "cpu/isa/select.hpp"
#include "cpu/machine.hpp"
#include "cpu/timing.hpp"
#include "formats/table.hpp"

namespace tw::cpu {
namespace {

class CpuDevice final : public Device {
public:
    CpuDevice(const InstructionSet& isa, int32_t threads) : isa_(isa), description_(describe_machine()) {
        description_.isa = isa.name;
        description_.units = lesser(threads > 0 ? threads : description_.units, kMostThreads);
    }

    [[nodiscard]] const DeviceDescription& description() const override { return description_; }

    [[nodiscard]] std::unique_ptr<Weights> load(const WeightsDescription& weights,
                                                const SourceRows& source) const override {
        return std::make_unique<CpuWeights>(cores(), kernels_for(weights.format), weights, source);
    }

    void execute(const Plan& plan, Parts parts, const Operands& operands) const override {
        run_plan(plan, parts, operands, cores());
    }

    void execute_on_host(const Plan& plan, Parts parts, const Operands& operands) const override {
        const auto workspace = std::make_unique_for_overwrite<std::byte[]>(plan.workspace_bytes);
        execute(plan, parts, {.x = operands.x, .y = operands.y, .workspace = workspace.get(), .ids = operands.ids});
    }

    void execute_tasks(const Plan& plan, Parts parts, const Operands& operands, int64_t phase,
                       IndexRange tasks) const override {
        run_tasks(plan, parts, operands, cores(), phase, tasks);
    }

    [[nodiscard]] double measure(const Plan& plan, Parts parts) const override {
        // The byte 0x3B makes a small normal number of every element type; alternating signs make it typical.
        std::vector<uint16_t> x(x_bytes(plan.problem) / sizeof(uint16_t));
        for (size_t i = 0; i < x.size(); ++i) x[i] = i / 2 % 2 == 0 ? 0x3B3B : 0xBB3B;
        std::vector<std::byte> y(y_bytes(plan.problem));
        std::vector<std::byte> workspace(plan.workspace_bytes);
        const std::vector<int32_t> ids = even_ids(plan.problem);
        const Operands operands{.x = x.data(), .y = y.data(), .workspace = workspace.data(), .ids = ids.data()};
        return least_seconds([&] { execute(plan, parts, operands); });
    }

    [[nodiscard]] Plan plan(const Problem& problem, const PlanChoices& choices) const override {
        const auto planner = problem.has_experts() ? plan_experts : plan_for_cpu;
        return planner(problem, choices, description_, describe_kernel(problem, choices.kernel));
    }

    [[nodiscard]] std::string explain(const Plan& plan) const override {
        if (plan.problem.has_experts()) return explain_experts(plan);
        return explain_cpu_plan(plan, description_, describe_kernel(plan.problem, {}));
    }

    [[nodiscard]] std::vector<Plan> candidates(const Problem& problem, const PlanChoices& choices) const override {
        if (problem.has_experts()) return {plan(problem, choices)};
        return cpu_candidates(problem, choices, description_, describe_kernel(problem, choices.kernel));
    }

    [[nodiscard]] double measure_limit(tw_limit limit) const override {
        return cpu::measure_limit(limit, isa_, team_, description_.units);
    }

private:
    [[nodiscard]] Cores cores() const { return {isa_, team_, description_.units}; }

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

    /// The one kernel that several matrices amount to: the mean cost of a column of Y, and room for each form of X.
    [[nodiscard]] CpuKernelDescription describe_fused_kernel(const Problem& problem) const {
        CpuKernelDescription fused = kernels_for(problem.weights.format).kernel(problem.exact).description;
        fused.activation_block_bytes = 0;
        double weight_bytes = 0;
        double cycles = 0;
        std::array<decltype(Kernel::prepare), Fusion::kMostParts> forms{};
        for (int32_t part = 0; part < problem.fusion.count; ++part) {
            const WeightsDescription& matrix = problem.fusion.parts[part];
            const Kernel& kernel = kernels_for(matrix.format).kernel(problem.exact);
            const double share = static_cast<double>(matrix.n) / static_cast<double>(problem.weights.n);
            weight_bytes += share * static_cast<double>(kernel.description.weight_block_bytes);
            cycles += share / kernel.description.products_per_cycle;
            if (std::find(forms.begin(), forms.end(), kernel.prepare) == forms.end()) {
                fused.activation_block_bytes +=
                    round_up(kernel.description.activation_block_bytes, kCpuWorkspaceAlignment);
            }
            forms[part] = kernel.prepare;
        }
        fused.weight_block_bytes = static_cast<int64_t>(weight_bytes);
        fused.products_per_cycle = 1 / cycles;
        return fused;
    }

    /// The context's instruction set and the mode leave no choice of kernel, so a name can only confirm it.
    [[nodiscard]] CpuKernelDescription describe_kernel(const Problem& problem, std::string_view name) const {
        const CpuKernelDescription kernel = problem.fusion.count > 1
                                                ? describe_fused_kernel(problem)
                                                : kernels_for(problem.weights.format).kernel(problem.exact).description;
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

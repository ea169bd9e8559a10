// A weight matrix on the CPU: packed into panels, or borrowed.
#pragma once

#include "backend/backend.hpp"
#include "cpu/kernel.hpp"
#include "cpu/pages.hpp"
#include "cpu/team.hpp"

namespace tw::cpu {

/// What a context lends to a call.
struct Cores {
    const InstructionSet& isa;
    Team& team;
    int32_t threads;
};

class CpuWeights final : public Weights {
public:
    CpuWeights(const Cores& cores, const FormatKernels& kernels, const WeightsDescription& description,
               const SourceRows& source);

    [[nodiscard]] size_t held_bytes() const override { return copy_.size(); }
    void look_up(const Lookup& lookup) const override;
    void look_up_on_host(const Lookup& lookup) const override { look_up(lookup); }
    void read_row(int64_t row, std::byte* out) const override;

    [[nodiscard]] const Kernel& kernel(const Problem& problem) const { return kernels_.kernel(problem.exact); }
    [[nodiscard]] const WeightsView& view() const { return view_; }

private:
    void pack(const SourceRows& source);
    [[nodiscard]] int64_t panel_rows() const { return kernels_.rounded.description.micro.n; }
    [[nodiscard]] int64_t panels_to_pack() const;
    template <class Take>
    void for_each_piece(int64_t row, const Take& take) const;
    void decode_row(int64_t row, OutputRows out) const;

    Cores cores_;
    const FormatKernels& kernels_;
    Pages copy_;
    WeightsView view_;
};

}  // namespace tw::cpu

// What the API needs from a device. The CPU implements it inside the library, and each GPU in a module beside it.
//
// The API has validated handles, sizes and buffer lengths before any call here. Failures are thrown as tw::Error.
// Every method may be called from many threads at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "backend/memory.hpp"
#include "backend/trace.hpp"
#include "base/error.hpp"
#include "plan/plan.hpp"
#include "tilewright/context.h"

namespace tw {

/// Buffers in the device's memory, each long enough for the plan. x and y are aligned to their element type.
struct Operands {
    const void* x = nullptr;
    void* y = nullptr;
    void* workspace = nullptr;  ///< At any alignment, with any contents.
    void* stream = nullptr;
    Trace* trace = nullptr;        ///< Only ever set for the CPU.
    const int32_t* ids = nullptr;  ///< Of experts, one for each row of Y. Any that names none counts as -1.
};

/// Rows of weights by number, for count >= 1. An id that names no row gives zeros.
struct Lookup {
    const int32_t* ids = nullptr;
    int32_t count = 0;
    void* y = nullptr;
    tw_type y_type = TW_TYPE_F32;
    int64_t y_stride = 0;
    void* stream = nullptr;
};

/// A matrix as a GGUF file stores it. A shard's rows have gaps between them, which must not be read.
struct SourceRows {
    const std::byte* first = nullptr;
    int64_t row_bytes = 0;
    int64_t stride = 0;

    [[nodiscard]] const std::byte* row(int64_t index) const { return first + index * stride; }
};

/// One weight matrix or stack, held in the device's own layout or borrowed. Its Device outlives it.
class Weights {
public:
    virtual ~Weights() = default;

    [[nodiscard]] virtual size_t held_bytes() const = 0;

    /// It neither allocates nor synchronises.
    virtual void look_up(const Lookup& lookup) const = 0;

    /// With host ids, into dense host floats, and waits.
    virtual void look_up_on_host(const Lookup& lookup) const = 0;

    /// A row as the file stored it, into host memory.
    virtual void read_row(int64_t /*row*/, std::byte* /*out*/) const {
        fail(TW_ERR_UNSUPPORTED, "only an executor on the CPU can give back its weights");
    }
};

/// One of the matrices of Problem::fusion. Executors share them.
struct Part {
    std::shared_ptr<const void> lender;  ///< The model whose bytes it borrows, if it came from one.
    std::shared_ptr<const Weights> weights;
    std::shared_ptr<const Memory> bias = nullptr;  ///< A float for each row, or null.

    [[nodiscard]] const float* bias_values() const {
        return bias ? reinterpret_cast<const float*>(bias->address()) : nullptr;
    }
};
using Parts = std::span<const Part>;

/// The ids for timing a plan: every expert in turn.
inline std::vector<int32_t> even_ids(const Problem& problem) {
    std::vector<int32_t> ids(problem.has_experts() ? problem.y_rows() : 0);
    for (size_t i = 0; i < ids.size(); ++i) ids[i] = static_cast<int32_t>(i % problem.weights.experts);
    return ids;
}

class Device {
public:
    virtual ~Device() = default;

    [[nodiscard]] virtual const DeviceDescription& description() const = 0;

    /// Throws TW_ERR_UNSUPPORTED, naming the format, if the device cannot run it.
    [[nodiscard]] virtual std::unique_ptr<Weights> load(const WeightsDescription& weights,
                                                        const SourceRows& source) const = 0;

    /// The full call, for m >= 1, on weights that this device loaded. It neither allocates nor synchronises.
    virtual void execute(const Plan& plan, Parts parts, const Operands& operands) const = 0;

    /// The simple call, for m >= 1: finds a workspace, runs `plan` on dense host floats and ids, and waits.
    virtual void execute_on_host(const Plan& plan, Parts parts, const Operands& operands) const = 0;

    /// A part of the full call, on this thread alone; see plan/cpu_phases.hpp. Only the CPU is asked.
    virtual void execute_tasks(const Plan& /*plan*/, Parts /*parts*/, const Operands& /*operands*/, int64_t /*phase*/,
                               IndexRange /*tasks*/) const {}

    /// Seconds that one run of `plan` takes, on buffers of the back end's own.
    [[nodiscard]] virtual double measure(const Plan& plan, Parts parts) const = 0;

    [[nodiscard]] virtual std::unique_ptr<Memory> allocate(size_t bytes) const {
        return std::make_unique<HostMemory>(bytes);
    }

    [[nodiscard]] virtual Plan plan(const Problem& problem, const PlanChoices& choices) const = 0;

    /// Why plan() chose what it chose, in sentences for people.
    [[nodiscard]] virtual std::string explain(const Plan& plan) const = 0;

    /// Plans that keep `choices` and are worth measuring; plan()'s own comes first.
    [[nodiscard]] virtual std::vector<Plan> candidates(const Problem& problem, const PlanChoices& choices) const = 0;

    /// The rate that tw_context_measure() documents.
    [[nodiscard]] virtual double measure_limit(tw_limit /*limit*/) const {
        fail(TW_ERR_UNSUPPORTED, "the limits of ", description().device, " cannot be measured");
    }
};

}  // namespace tw

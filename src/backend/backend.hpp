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
    Trace* trace = nullptr;  ///< Only ever set for the CPU.
};

/// One weight matrix, held in the device's own layout or borrowed. Its Device outlives it.
class Weights {
public:
    virtual ~Weights() = default;

    [[nodiscard]] virtual size_t held_bytes() const = 0;

    /// The full call, for m >= 1. It neither allocates nor synchronises.
    virtual void execute(const Plan& plan, const Operands& operands) const = 0;

    /// The simple call, for m >= 1: finds a workspace, runs `plan` on dense host floats, and waits.
    virtual void execute_on_host(const Plan& plan, const float* x, float* y) const = 0;

    /// Seconds that one run of `plan` takes, on buffers of the back end's own.
    [[nodiscard]] virtual double measure(const Plan& plan) const = 0;
};

class Device {
public:
    virtual ~Device() = default;

    [[nodiscard]] virtual const DeviceDescription& description() const = 0;

    /// `bytes` is exactly the matrix. Throws TW_ERR_UNSUPPORTED, naming the format, if the device cannot run it.
    [[nodiscard]] virtual std::unique_ptr<Weights> load(const WeightsDescription& weights,
                                                        std::span<const std::byte> bytes) const = 0;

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

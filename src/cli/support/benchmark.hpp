// Times products through tw_execute(), on any device, with weights that come from memory rather than a cache.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cli/support/weights.hpp"

namespace tw::cli {

/// What the hardware can do at best, measured now.
struct Limits {
    double bytes_per_second;
    double operations_per_second;
};

/// Nothing if the device cannot measure them.
std::optional<Limits> measure_limits(const tw_context* context, bool exact);

/// Executors that take turns: those of `matrices`, which share a format and a shape, repeated to outgrow every cache.
class Rotation {
public:
    Rotation(tw_context* context, std::span<const Weights> matrices, uint32_t flags);

    /// The median time of one product of m tokens.
    [[nodiscard]] double seconds(int64_t m);

private:
    tw_context* context_;
    int64_t k_;
    std::vector<std::vector<uint8_t>> borrowed_copies_;
    std::vector<Executor> executors_;
    size_t next_ = 0;
};

/// Against float64, on a few tokens of Gaussian activations.
double measure_error(tw_context* context, const Weights& weights, uint32_t flags);

}  // namespace tw::cli

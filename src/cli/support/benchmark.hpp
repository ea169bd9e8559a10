// Times the full call, on any device, with weights that come from memory rather than a cache.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cli/support/operation.hpp"

namespace tw::cli {

/// What the hardware can do at best, measured now.
struct Limits {
    double bytes_per_second;
    double operations_per_second;
};

/// Nothing if the device cannot measure them.
std::optional<Limits> measure_limits(const tw_context* context, bool exact);

/// Of one call.
struct Measurement {
    double seconds;
    double bytes;  ///< The weights that it needs. For a lookup, the rows that it writes too.
    double operations;
};

/// Executors that take turns: those of `layers`, which share formats and shapes, repeated to outgrow every cache.
class Rotation {
public:
    Rotation(tw_context* context, std::span<const Layer> layers, uint32_t flags);

    /// The time is a median.
    [[nodiscard]] Measurement measure(const Operation& operation, int64_t m);

private:
    tw_context* context_;
    const Layer& layer_;
    std::vector<LoadedLayer> executors_;
    int64_t calls_ = 0;
};

/// Against float64, on a few tokens of Gaussian activations for each expert.
double measure_error(tw_context* context, const Layer& layer, const Operation& operation, uint32_t flags);

}  // namespace tw::cli

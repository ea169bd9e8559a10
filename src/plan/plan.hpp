// What a planner takes and what it gives. Planners are pure functions of these values and a device's description.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "layout/tile.hpp"
#include "schedule/schedule.hpp"
#include "tilewright/base.h"

namespace tw {

/// A weight matrix, less its bytes. A plan runs on every executor with an equal description on an equal device.
struct WeightsDescription {
    int32_t format = 0;
    int64_t n = 0;
    int64_t k = 0;
    bool borrowed = false;

    friend bool operator==(const WeightsDescription&, const WeightsDescription&) = default;
};

/// One product. The API has checked it: m >= 0, n and k >= 1, k in whole blocks, and no size overflows.
struct Problem {
    WeightsDescription weights;
    int64_t m = 0;
    tw_type x_type = TW_TYPE_F32;
    tw_type y_type = TW_TYPE_F32;
    int64_t x_stride = 0;  ///< Elements from one row to the next, at least k.
    int64_t y_stride = 0;  ///< Likewise, at least n.
    bool exact = false;
    bool batch_invariant = false;  ///< A row must have the same bits whatever m and the other rows are.

    [[nodiscard]] Tile shape() const { return {m, weights.n, weights.k}; }
    friend bool operator==(const Problem&, const Problem&) = default;
};

/// Choices that a caller, a tuner or a saved plan has made. The planner makes the others, or refuses with a reason.
struct PlanChoices {
    std::string kernel;  ///< A kernel's name, or empty.
    std::optional<TileHierarchy> tiles;
    std::optional<Policy> policy;
    std::optional<Reduction> reduction;
    std::optional<Schedule> schedule;  ///< Covers the problem's shape, and overrides `policy` and `reduction`.
};

/// Plain data, so making one allocates nothing.
struct Plan {
    Problem problem;
    TileHierarchy tiles;
    Schedule schedule;        ///< Over the whole problem, in midi tiles.
    const char* kernel = "";  ///< The kernel's name, in static storage.
    int32_t variant = 0;      ///< The back end's own index for that kernel.
    int32_t units = 1;        ///< Threads or multiprocessors that the plan keeps busy.
    size_t workspace_bytes = 0;
    double estimated_seconds = 0;  ///< Under the planner's cost model.
};

struct DeviceDescription {
    std::string device;    ///< "cpu", "cuda:0"
    std::string hardware;  ///< The maker's name for it.
    std::string isa;
    bool is_gpu = false;
    int32_t units = 1;
    int64_t micro_bytes = 0;  ///< The storage behind each level of tiles; see tw_context_key.
    int64_t midi_bytes = 0;
    int64_t macro_bytes = 0;

    friend bool operator==(const DeviceDescription&, const DeviceDescription&) = default;
};

constexpr int64_t type_bytes(tw_type type) {
    return type == TW_TYPE_F32 ? 4 : 2;
}

}  // namespace tw

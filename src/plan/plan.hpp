// What a planner takes and what it gives. Planners are pure functions of these values and a device's description.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "layout/tile.hpp"
#include "schedule/schedule.hpp"
#include "tilewright/operations.h"

namespace tw {

inline constexpr int32_t kMostExperts = 4096;

/// A weight matrix, less its bytes. A plan runs on every executor with an equal description on an equal device.
struct WeightsDescription {
    int32_t format = 0;
    int64_t n = 0;
    int64_t k = 0;
    bool borrowed = false;
    int32_t experts = 0;  ///< Matrices of n rows in a stack; 0 for a lone matrix.
    bool has_bias = false;

    [[nodiscard]] int64_t rows() const { return experts == 0 ? n : n * experts; }
    friend bool operator==(const WeightsDescription&, const WeightsDescription&) = default;
};

/// The matrices that make Y: side by side, or a gate and an up matrix. They have the same k and experts.
struct Fusion {
    static constexpr int32_t kMostParts = 4;

    std::array<WeightsDescription, kMostParts> parts{};
    int32_t count = 1;
    std::optional<tw_activation> gate = std::nullopt;

    [[nodiscard]] std::span<const WeightsDescription> matrices() const {
        return {parts.data(), static_cast<size_t>(count)};
    }
    friend bool operator==(const Fusion&, const Fusion&) = default;
};

/// One product. The API has checked it: m >= 0, n and k >= 1, k in whole blocks, and no size overflows.
struct Problem {
    WeightsDescription weights;  ///< Of several matrices, the first one's format, and the columns of Y as n.
    int64_t m = 0;
    tw_type x_type = TW_TYPE_F32;
    tw_type y_type = TW_TYPE_F32;
    int64_t x_stride = 0;  ///< Elements from one row to the next, at least k.
    int64_t y_stride = 0;  ///< Likewise, at least n.
    bool exact = false;
    bool batch_invariant = false;  ///< A row must have the same bits whatever m and the other rows are.
    bool adds_to_y = false;
    int32_t experts_per_token = 1;  ///< Y has this many rows for each row of X.
    int32_t threads = 0;            ///< Replaces a CPU's own count, if not 0.
    Fusion fusion{};

    [[nodiscard]] std::span<const WeightsDescription> matrices() const {
        return fusion.count == 1 ? std::span(&weights, 1) : fusion.matrices();
    }
    [[nodiscard]] bool has_experts() const { return weights.experts > 0; }
    [[nodiscard]] bool is_plain() const { return fusion.count == 1 && !has_experts(); }
    [[nodiscard]] int64_t y_rows() const { return m * experts_per_token; }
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

/// Plain data, so making one for the CPU allocates nothing.
struct Plan {
    Problem problem;
    TileHierarchy tiles;
    Schedule schedule;        ///< Over the whole problem, or over groups of experts' tokens, in midi tiles.
    const char* kernel = "";  ///< The kernel's name, in static storage.
    int32_t variant = 0;      ///< The back end's own index for that kernel.
    int32_t units = 1;        ///< Threads or multiprocessors that the plan keeps busy.
    size_t workspace_bytes = 0;
    double estimated_seconds = 0;  ///< Under the planner's cost model.
    /// If a GPU takes the matrices in several launches, the plan of each. The tiles above are then the first one's.
    std::vector<Plan> runs{};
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

/// From the first element to the last: the final row needs no padding.
constexpr int64_t extent_bytes(int64_t rows, int64_t stride, int64_t columns, tw_type type) {
    return rows == 0 ? 0 : ((rows - 1) * stride + columns) * type_bytes(type);
}

inline int64_t x_bytes(const Problem& problem) {
    return extent_bytes(problem.m, problem.x_stride, problem.weights.k, problem.x_type);
}

inline int64_t y_bytes(const Problem& problem) {
    return extent_bytes(problem.y_rows(), problem.y_stride, problem.weights.n, problem.y_type);
}

}  // namespace tw

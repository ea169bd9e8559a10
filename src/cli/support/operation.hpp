// What is done with a layer, and the full call that does it on any device.
#pragma once

#include <cstdint>
#include <vector>

#include "cli/support/layer.hpp"

namespace tw::cli {

struct Operation {
    int32_t x_type = TW_TYPE_F32;
    int32_t y_type = TW_TYPE_F32;
    int64_t experts_per_token = 1;
    bool adds_to_y = false;
    bool is_lookup = false;  ///< Then a token is an id, and there is no X.

    [[nodiscard]] int64_t y_columns(const Layer& layer) const { return is_lookup ? layer.k() : layer.n(); }
    [[nodiscard]] bool takes_ids(const Layer& layer) const { return is_lookup || layer.experts() > 0; }
    /// What an id must stay below.
    [[nodiscard]] int64_t choices(const Layer& layer) const;
    [[nodiscard]] PlanOptions plan_options() const;
};

/// On the host, and dense.
struct Inputs {
    int64_t m = 0;
    std::vector<float> x = {};
    std::vector<int32_t> ids = {};  ///< One for each row of Y, or several such sets for calls to take turns with.
    std::vector<float> y = {};      ///< What Y holds before.

    [[nodiscard]] int64_t y_rows(const Operation& operation) const { return m * operation.experts_per_token; }
};

/// For each token different experts, or a row, all equally likely. Empty if the operation takes none.
std::vector<int32_t> random_ids(const Layer& layer, const Operation& operation, int64_t tokens, uint64_t seed);

/// X is Gaussian. Y is NaN unless it is added to.
Inputs random_inputs(const Layer& layer, const Operation& operation, int64_t m, uint64_t seed, int64_t id_sets = 1);

/// A plan and its buffers.
class DeviceCall {
public:
    DeviceCall(const tw_context* context, const tw_executor* executor, const Operation& operation,
               const Inputs& inputs);

    /// Queues one call, with any executor of the same kind.
    void run(const tw_executor* executor, int64_t id_set = 0) const;
    void wait() const;
    [[nodiscard]] std::vector<float> result() const;

private:
    int32_t y_type_;
    size_t ids_per_call_;
    Plan plan_;  ///< Null for a lookup.
    bool has_experts_;
    Buffer x_;
    Buffer ids_;
    Buffer y_;
    Buffer workspace_;
};

}  // namespace tw::cli

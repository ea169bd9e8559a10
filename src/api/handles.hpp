// What stands behind contexts, executors and plans. Each shares its device, so they may be destroyed in any order.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "tilewright/plan.h"

struct tw_context {
    std::shared_ptr<const tw::Device> device;
};

struct tw_executor {
    std::shared_ptr<const tw::Device> device;
    tw::WeightsDescription description;
    tw::Fusion fusion;
    uint32_t flags;
    std::vector<tw::Part> parts;
};

struct tw_plan_options {
    tw_type x_type = TW_TYPE_F32;
    tw_type y_type = TW_TYPE_F32;
    int64_t x_stride = 0;
    int64_t y_stride = 0;
    std::optional<bool> exact;
    bool batch_invariant = false;
    bool adds_to_y = false;
    int32_t experts_per_token = 1;
    int32_t threads = 0;
    tw::PlanChoices choices;
};

struct tw_plan {
    tw_plan(std::shared_ptr<const tw::Device> planner, const tw::Plan& planned, tw_plan_origin how, double seconds = 0)
        : device(std::move(planner)), plan(planned), origin(how), measured_seconds(seconds) {}

    std::shared_ptr<const tw::Device> device;
    tw::Plan plan;
    tw_plan_origin origin;
    double measured_seconds;

    // Written when first asked for, which keeps making a plan quick.
    mutable std::mutex text_mutex;
    mutable std::string explanation;
    mutable std::string saved;
};

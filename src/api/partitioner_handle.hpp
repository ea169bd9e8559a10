// The object behind a tw_partitioner, for the entry points that take one or give one.
#pragma once

#include "schedule/cost.hpp"
#include "schedule/schedule.hpp"

struct tw_partitioner {
    tw::Schedule schedule;
    tw::CostWeights weights{};  ///< What its times are estimated with.
};

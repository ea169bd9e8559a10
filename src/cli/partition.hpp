// What the partition command shares with the other commands that take or show a schedule.
#pragma once

#include <span>
#include <string>

#include "cli/command.hpp"
#include "cli/support/schedule_view.hpp"

namespace tw::cli {

/// The schedule's settings, counts and estimates, without its workers.
Json describe_schedule(const ScheduleView& schedule);

/// For Option::transform(): turns a name from kPolicyNames or kReductionNames into its value.
CLI::Validator one_of(std::span<const char* const> names);

}  // namespace tw::cli

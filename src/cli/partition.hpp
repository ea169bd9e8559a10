// What the partition command shares with the other commands that take or show a schedule.
#pragma once

#include "cli/command.hpp"
#include "cli/support/schedule_view.hpp"

namespace tw::cli {

/// The schedule's settings, counts and estimates, without its workers.
Json describe_schedule(const ScheduleView& schedule);

}  // namespace tw::cli

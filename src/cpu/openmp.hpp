// OpenMP's parallel regions, and what it takes to use them inside somebody else's process.
#pragma once

#include "cpu/job.hpp"

namespace tw::cpu {

enum class Region {
    kSmooth,
    kStalled,  ///< The job is done, but most of the time went on waiting for threads that had lost their cores.
    kRefused,  ///< Nothing was done.
};

/// Runs a job on the calling thread's OpenMP team.
///
/// OpenMP ends the process when it is refused a thread or memory. So before a team changes size, this rehearses the
/// change: it takes all that OpenMP will need, and a margin, and gives it back. If that fails, so does the region.
Region run_in_region(Job& job) noexcept;

/// Whether the calling thread is inside a parallel region, whose other threads have taken the other cores.
bool is_in_region();

/// A new thread inherits the one place that OMP_PROC_BIND bound its maker to. This gives it all the places.
void leave_openmp_place();

}  // namespace tw::cpu

// A container's share of the CPUs. Threads beyond it are throttled, and a throttled thread stalls its whole team.
#pragma once

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <string>

#include "base/error.hpp"

namespace tw::cpu {

inline constexpr int64_t kNoQuota = std::numeric_limits<int64_t>::max();

/// In whole CPUs, rounded down but at least 1. Version 2 has "quota period" or "max period" in one file; version 1
/// has two files, and -1 for no limit.
inline int64_t quota_of_group(const std::string& group) {
    int64_t quota = 0;
    int64_t period = 0;
    if (std::ifstream both(group + "/cpu.max"); both.is_open()) {
        both >> quota >> period;
    } else {
        std::ifstream(group + "/cpu.cfs_quota_us") >> quota;
        std::ifstream(group + "/cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? std::max<int64_t>(quota / period, 1) : kNoQuota;
}

/// The tightest quota of this process's cgroup and its ancestors, in a file system that starts at `root`.
/// Paths are strings, because libstdc++ 12 crashes if memory runs out while it joins std::filesystem paths.
inline int64_t cpu_quota(const std::string& root = "") {
    int64_t tightest = kNoQuota;
    std::ifstream groups(root + "/proc/self/cgroup");
    for (std::string id, controllers, path;
         std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
        if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
        path += '/';
        for (size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1)) {
            const std::string group = concat(root, "/sys/fs/cgroup/", controllers, path.substr(0, end));
            tightest = std::min(tightest, quota_of_group(group));
        }
    }
    return tightest;
}

}  // namespace tw::cpu

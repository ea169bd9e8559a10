// A container's share of the CPUs. Threads beyond it are throttled, and a throttled thread stalls its whole team.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace tw::cpu {

inline constexpr int64_t kNoQuota = std::numeric_limits<int64_t>::max();

/// In whole CPUs, rounded down but at least 1. Version 2 has "quota period" or "max period" in one file; version 1
/// has two files, and -1 for no limit.
inline int64_t quota_of_group(const std::filesystem::path& group) {
    int64_t quota = 0;
    int64_t period = 0;
    if (std::ifstream both(group / "cpu.max"); both.is_open()) {
        both >> quota >> period;
    } else {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? std::max<int64_t>(quota / period, 1) : kNoQuota;
}

/// The tightest quota of this process's cgroup and its ancestors, in a file system that starts at `root`.
inline int64_t cpu_quota(const std::filesystem::path& root = "/") {
    int64_t tightest = kNoQuota;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string id, controllers, path;
         std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
        if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
        std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
        tightest = std::min(tightest, quota_of_group(group));
        for (const std::filesystem::path& name : std::filesystem::path(path).relative_path()) {
            tightest = std::min(tightest, quota_of_group(group /= name));
        }
    }
    return tightest;
}

}  // namespace tw::cpu

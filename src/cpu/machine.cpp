#include "cpu/machine.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "base/error.hpp"
#include "cpu/cpu_quota.hpp"

namespace tw::cpu {
namespace {

constexpr int64_t kKiB = 1024;

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        const size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    return "unnamed CPU";
}

/// Once OpenMP has bound this thread to one place, only it knows how many CPUs the process was given.
int allowed_cpus() {
    cpu_set_t allowed;
    const bool is_unbound = omp_get_proc_bind() == omp_proc_bind_false;
    return is_unbound && sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                             : omp_get_num_procs();
}

/// From sysfs, since sysconf() knows no caches on Arm. Where that is hidden too, `usual` is a safe guess.
int64_t data_cache_bytes(int wanted_level, int64_t usual) {
    for (int index = 0;; ++index) {
        const std::string folder = concat("/sys/devices/system/cpu/cpu0/cache/index", index, "/");
        int level = 0;
        std::string type;
        int64_t kib = 0;
        if (!(std::ifstream(folder + "level") >> level)) return usual;
        std::ifstream(folder + "type") >> type;
        std::ifstream(folder + "size") >> kib;
        if (level == wanted_level && type != "Instruction" && kib > 0) return kib * kKiB;
    }
}

}  // namespace

DeviceDescription describe_machine() {
    DeviceDescription machine;
    machine.device = "cpu";
    machine.hardware = processor_name();
    machine.units = static_cast<int32_t>(std::min<int64_t>(allowed_cpus(), cpu_quota()));
    machine.micro_bytes = data_cache_bytes(1, 32 * kKiB);
    machine.midi_bytes = data_cache_bytes(2, 512 * kKiB);
    machine.macro_bytes = data_cache_bytes(3, machine.midi_bytes);
    return machine;
}

}  // namespace tw::cpu

#include "cpu/isa/select.hpp"

#include <sys/auxv.h>

#include <string>

#include "base/error.hpp"

namespace tw::cpu {
namespace {

struct Candidate {
    const InstructionSet* kernels;
    bool (*can_run)();
};

#if defined(__x86_64__)
// __builtin_cpu_supports also asks, through XGETBV, whether the operating system saves the registers.
bool has_avx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("f16c");
}

bool has_avx_vnni() {
    return has_avx2() && __builtin_cpu_supports("avxvnni");
}

bool has_avx512_vnni() {
    return has_avx2() && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vnni");
}
#elif defined(__aarch64__)
bool has_dotprod() {
    return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
}

bool has_i8mm() {
    return has_dotprod() && (getauxval(AT_HWCAP2) & HWCAP2_I8MM) != 0;
}
#endif

constexpr Candidate kBestFirst[] = {
#if defined(__x86_64__)
    {&kAvx512Vnni, has_avx512_vnni},
    {&kAvxVnni, has_avx_vnni},
    {&kAvx2, has_avx2},
#elif defined(__aarch64__)
    {&kNeonI8mm, has_i8mm},
    {&kNeonDotprod, has_dotprod},
    {&kNeon, [] { return true; }},
#endif
    {&kPortable, [] { return true; }},
};

}  // namespace

const InstructionSet& select_instruction_set(std::string_view cap) {
    bool allowed = cap.empty();
    std::string names;
    for (const Candidate& candidate : kBestFirst) {
        allowed = allowed || cap == candidate.kernels->name;
        if (allowed && candidate.can_run()) return *candidate.kernels;
        names += concat(names.empty() ? "" : ", ", candidate.kernels->name);
    }
    fail(TW_ERR_INVALID_ARGUMENT, "\"", cap, "\" is not an instruction set of this build, which has ", names);
}

}  // namespace tw::cpu

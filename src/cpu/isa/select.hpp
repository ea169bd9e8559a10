// The instruction sets that this build has kernels for, and the choice among them.
#pragma once

#include <string_view>

#include "cpu/kernel.hpp"

namespace tw::cpu {

extern const InstructionSet kPortable;
extern const InstructionSet kAvx2;
extern const InstructionSet kAvxVnni;
extern const InstructionSet kAvx512Vnni;
extern const InstructionSet kNeon;
extern const InstructionSet kNeonDotprod;
extern const InstructionSet kNeonI8mm;

/// The best that this CPU and its operating system can run, and no better than `cap` unless that is empty.
const InstructionSet& select_instruction_set(std::string_view cap);

}  // namespace tw::cpu

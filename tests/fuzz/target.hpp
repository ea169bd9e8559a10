// What each fuzzer defines, and the checks that they share. A failed cmocka assertion ends the run as a crash does.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/check.hpp"

namespace tw::fuzz {

/// The inputs that mutation starts from.
std::vector<std::string> seeds();

void try_input(std::string_view input);

/// The C library's decoder must read it as UTF-8, and find no control character.
void check_printable(std::string_view text);

/// Whether a call worked. A refusal must have a printable message, and must not be the library's own fault.
bool succeeded(tw_status status);

/// The pieces between separators. There is always one.
std::vector<std::string> split(std::string_view text, std::string_view separator);

/// Removes the first byte and gives it, or 0 if there is none.
unsigned take_byte(std::string_view& input);

}  // namespace tw::fuzz

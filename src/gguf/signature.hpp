// The first eight bytes of a GGUF file, and what a file is instead when it lacks them.
#pragma once

#include <cstdint>
#include <string_view>

#include "gguf/cursor.hpp"

namespace tw::gguf {

/// Reads the magic and returns the version, 2 or 3. `file` is all that the cursor can read.
uint32_t read_signature(Cursor& cursor, std::string_view file);

}  // namespace tw::gguf

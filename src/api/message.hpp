// An error's message as a caller gets it.
#pragma once

#include <span>
#include <string_view>

namespace tw::api {

/// Writes the message and a zero byte, without allocating. It may quote a stranger's file and will be logged, so
/// control characters and bytes that are not UTF-8 become escapes such as \x1b. One that is too long loses its middle,
/// since the cause may follow a long path.
void write_message(std::string_view message, std::span<char> out) noexcept;

}  // namespace tw::api

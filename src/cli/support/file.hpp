// Output files.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace tw::cli {

/// Writes the parts one after another. A failure leaves an existing file as it was, and makes no new one.
/// Follows symbolic links and keeps permissions. A device or a pipe is written in place.
void write_file(const std::string& path, std::initializer_list<std::string_view> parts);

}  // namespace tw::cli

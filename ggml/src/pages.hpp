// Giving memory back to the system. Both functions touch only the whole pages within a range.
#pragma once

#include <cstddef>

namespace tw::ggml {

/// For the module's own memory. Its contents are lost.
void discard_pages(void* start, size_t bytes);

/// For anybody's memory. Only pages that mirror a file are dropped, and they come back if they are read again.
void drop_file_pages(const void* start, size_t bytes);

}  // namespace tw::ggml

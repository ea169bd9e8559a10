#include "pages.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace tw::ggml {
namespace {

struct Pages {
    Pages(const void* start, size_t bytes)
        : first((reinterpret_cast<uintptr_t>(start) + size - 1) / size),
          end(std::max(first, (reinterpret_cast<uintptr_t>(start) + bytes) / size)) {}

    void drop(size_t page, size_t count) const {
        madvise(reinterpret_cast<void*>(page * size), count * size, MADV_DONTNEED);  // NOLINT(*-no-int-to-ptr)
    }

    size_t size = sysconf(_SC_PAGESIZE);
    size_t first;
    size_t end;
};

/// Bit 61 of an entry in /proc/self/pagemap. A private page that has been written to loses it.
bool mirrors_a_file(uint64_t entry) {
    constexpr uint64_t kFileOrShared = uint64_t{1} << 61;
    return (entry & kFileOrShared) != 0;
}

}  // namespace

void discard_pages(void* start, size_t bytes) {
    const Pages pages(start, bytes);
    pages.drop(pages.first, pages.end - pages.first);
}

void drop_file_pages(const void* start, size_t bytes) {
    const int map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (map < 0) return;
    const Pages pages(start, bytes);
    std::array<uint64_t, 512> room{};
    for (size_t page = pages.first; page < pages.end; page += room.size()) {
        const auto entries = std::span(room).first(std::min(room.size(), pages.end - page));
        const ssize_t got = pread(map, entries.data(), entries.size_bytes(), static_cast<off_t>(page * sizeof room[0]));
        if (got != static_cast<ssize_t>(entries.size_bytes()) || !std::ranges::all_of(entries, mirrors_a_file)) break;
        pages.drop(page, entries.size());
    }
    close(map);
}

}  // namespace tw::ggml

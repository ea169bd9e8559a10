// A buffer that touches an inaccessible page, so that one stray byte is a crash.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>

namespace tw::test {

enum class GuardAt { kEnd, kStart };

template <class T>
class Guarded : public std::span<T> {
public:
    explicit Guarded(size_t count, GuardAt side = GuardAt::kEnd) {
        const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
        const size_t usable = (count * sizeof(T) + page - 1) / page * page;
        mapped_bytes_ = usable + 2 * page;
        mapping_ = mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapping_ == MAP_FAILED) throw std::bad_alloc();
        std::byte* first = static_cast<std::byte*>(mapping_) + page;
        mprotect(first, usable, PROT_READ | PROT_WRITE);
        if (side == GuardAt::kEnd) first += usable - count * sizeof(T);
        std::span<T>::operator=({reinterpret_cast<T*>(first), count});
    }
    explicit Guarded(std::span<const T> values, GuardAt side = GuardAt::kEnd) : Guarded(values.size(), side) {
        std::copy(values.begin(), values.end(), this->begin());
    }
    Guarded(const Guarded&) = delete;
    Guarded& operator=(const Guarded&) = delete;
    ~Guarded() { munmap(mapping_, mapped_bytes_); }

private:
    void* mapping_ = nullptr;
    size_t mapped_bytes_ = 0;
};

}  // namespace tw::test

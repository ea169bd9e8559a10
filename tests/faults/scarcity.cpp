// The sanitizer's runtime calls malloc() before it is ready, so this file is compiled without instrumentation.
#include "faults/scarcity.hpp"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <new>
#include <utility>

#include "support/process.hpp"

// dlsym() allocates, so the real allocator is named outright: the sanitizer's if there is one, else the C library's.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] decltype(malloc) __interceptor_malloc;
[[gnu::weak]] decltype(calloc) __interceptor_calloc;
decltype(malloc) __libc_malloc;
decltype(calloc) __libc_calloc;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace tw::test {
namespace {

thread_local Scarcity* current = nullptr;
std::atomic<int64_t> mapping_bytes = 0;

bool grants(size_t bytes) {
    if (bytes <= kLargestRequest && !Scarcity::refuses()) return true;
    errno = ENOMEM;
    return false;
}

}  // namespace

Scarcity::Scarcity(int64_t first, bool lasts) : first_(first), lasts_(lasts) {
    current = this;
}

Scarcity::~Scarcity() {
    current = nullptr;
}

bool Scarcity::refuses() {
    if (current == nullptr) return false;
    const int64_t request = current->requests_++;
    return request == current->first_ || (current->lasts_ && request > current->first_);
}

int64_t held_mapping_bytes() {
    return mapping_bytes;
}

}  // namespace tw::test

using namespace tw::test;

extern "C" {

/// LeakSanitizer excuses what the loader keeps, but no longer recognises it behind this malloc().
const char* __lsan_default_suppressions() {  // NOLINT(bugprone-reserved-identifier)
    return "leak:ld-linux";
}

void* malloc(size_t bytes) noexcept {
    return grants(bytes) ? (__interceptor_malloc != nullptr ? __interceptor_malloc : __libc_malloc)(bytes) : nullptr;
}

void* calloc(size_t count, size_t bytes) noexcept {
    if (!grants(count * bytes)) return nullptr;
    return (__interceptor_calloc != nullptr ? __interceptor_calloc : __libc_calloc)(count, bytes);
}

int posix_memalign(void** block, size_t alignment, size_t bytes) noexcept {
    *block = grants(bytes) ? memalign(alignment, bytes) : nullptr;
    return *block != nullptr ? 0 : ENOMEM;
}

void* mmap(void* address, size_t bytes, int protection, int flags, int file, off_t offset) noexcept {
    if (!grants(bytes)) return MAP_FAILED;
    void* mapping = std::bit_cast<void*>(syscall(SYS_mmap, address, bytes, protection, flags, file, offset));
    if (mapping != MAP_FAILED) mapping_bytes += static_cast<int64_t>(bytes);
    return mapping;
}

int munmap(void* address, size_t bytes) noexcept {
    mapping_bytes -= static_cast<int64_t>(bytes);
    return static_cast<int>(syscall(SYS_munmap, address, bytes));
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                   void* argument) noexcept {
    if (Scarcity::refuses()) return EAGAIN;
    // What the C library and the sanitizer allocate for the thread is part of that one request.
    Scarcity* const paused = std::exchange(current, nullptr);
    static const auto next = underlying<decltype(pthread_create)>("pthread_create");
    const int error = next(thread, attributes, start, argument);
    current = paused;
    return error;
}
}

// A sanitizer's own operators bypass malloc(), and end the program instead of throwing.

void* operator new(size_t bytes, const std::nothrow_t& /*unused*/) noexcept {
    return malloc(bytes);
}
void* operator new(size_t bytes, std::align_val_t alignment, const std::nothrow_t& /*unused*/) noexcept {
    void* block = nullptr;
    return posix_memalign(&block, static_cast<size_t>(alignment), bytes) == 0 ? block : nullptr;
}
void* operator new(size_t bytes) {
    if (void* block = malloc(bytes)) return block;
    throw std::bad_alloc();
}
void* operator new(size_t bytes, std::align_val_t alignment) {
    if (void* block = operator new(bytes, alignment, std::nothrow)) return block;
    throw std::bad_alloc();
}
void* operator new[](size_t bytes) {
    return operator new(bytes);
}
void operator delete(void* block) noexcept {
    free(block);
}
void operator delete(void* block, size_t /*bytes*/) noexcept {
    free(block);
}
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
    free(block);
}
void operator delete(void* block, size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    free(block);
}
void operator delete[](void* block) noexcept {
    free(block);
}
void operator delete[](void* block, size_t /*bytes*/) noexcept {
    free(block);
}

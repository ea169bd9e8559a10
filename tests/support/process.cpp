#include "support/process.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace tw::test {
namespace {

namespace fs = std::filesystem;

int64_t entries_in(const char* folder) {
    return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

}  // namespace

bool is_brief() {
    return std::getenv("TILEWRIGHT_TEST_BRIEFLY") != nullptr;
}

int64_t live_threads() {
    return entries_in("/proc/self/task");
}

int64_t open_files() {
    return entries_in("/proc/self/fd");
}

uint64_t mapped_bytes() {
    uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

uint64_t heap_bytes() {
    static void* const sanitizers = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
    return sanitizers != nullptr ? reinterpret_cast<size_t (*)()>(sanitizers)() : mallinfo2().uordblks;
}

std::string own_path() {
    return fs::read_symlink("/proc/self/exe");
}

bool holds_in_a_child(const std::function<bool()>& check) {
    constexpr unsigned kSeconds = 120;
    const pid_t child = fork();
    if (child == 0) {
        alarm(kSeconds);
        _exit(check() ? 0 : 1);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

void* underlying_symbol(const std::string& name) {
    void* sanitizers = dlsym(RTLD_DEFAULT, ("__interceptor_" + name).c_str());
    return sanitizers != nullptr ? sanitizers : dlsym(RTLD_NEXT, name.c_str());
}

}  // namespace tw::test

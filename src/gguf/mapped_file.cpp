#include "gguf/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.hpp"

namespace tw::gguf {
namespace {

[[noreturn]] void fail_with_errno(const char* action) {
    const int code = errno;
    fail(code == ENOMEM ? TW_ERR_OUT_OF_MEMORY : TW_ERR_IO, "cannot ", action,
         " the file: ", std::generic_category().message(code));
}

struct Descriptor {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    explicit Descriptor(const std::string& path) : number(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
        if (number < 0) fail_with_errno("open");
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(number); }

    int number;
};

}  // namespace

MappedFile::MappedFile(const std::string& path) {
    const Descriptor file(path);
    struct stat status{};
    if (fstat(file.number, &status) != 0) fail_with_errno("examine");
    if (S_ISDIR(status.st_mode)) fail(TW_ERR_IO, "this is a directory; name a .gguf file");
    if (!S_ISREG(status.st_mode)) fail(TW_ERR_IO, "this is a pipe or a device, and only a regular file can be mapped");
    const auto bytes = static_cast<size_t>(status.st_size);
    if (bytes == 0) return;
    void* address = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, file.number, 0);
    if (address == MAP_FAILED) fail_with_errno("map");
    mapping_ = {static_cast<char*>(address), {bytes}};
}

void MappedFile::release_pages() const {
    madvise(mapping_.get(), bytes().size(), MADV_DONTNEED);
}

void MappedFile::Unmap::operator()(char* address) const {
    munmap(address, bytes);
}

}  // namespace tw::gguf

#include "cli/support/file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "cli/support/error.hpp"

namespace tw::cli {
namespace {

namespace fs = std::filesystem;

void check_errno(bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category());
}

void write_parts(const fs::path& path, const char* mode, std::initializer_list<std::string_view> parts) {
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), mode), std::fclose);
    check_errno(file != nullptr);
    for (const std::string_view part : parts) {
        check_errno(part.empty() || std::fwrite(part.data(), 1, part.size(), file.get()) == part.size());
    }
    check_errno(std::fclose(file.release()) == 0);
}

/// Writes beside the file and renames, which replaces it in one step.
void replace(const fs::path& path, fs::file_status old, std::initializer_list<std::string_view> parts) {
    // A rename would replace a read-only file too.
    check_errno(!fs::exists(old) || access(path.c_str(), W_OK) == 0);
    const fs::path temporary = path.parent_path() / (".tilewright-" + std::to_string(getpid()) + ".tmp");
    try {
        write_parts(temporary, "wbx", parts);
        if (fs::exists(old)) fs::permissions(temporary, old.permissions());
        fs::rename(temporary, path);
    } catch (...) {
        unlink(temporary.c_str());
        throw;
    }
}

}  // namespace

void write_file(const std::string& path, std::initializer_list<std::string_view> parts) {
    try {
        const fs::file_status old = fs::status(path);
        if (fs::exists(old) && !fs::is_regular_file(old)) return write_parts(path, "wb", parts);
        replace(fs::weakly_canonical(path), old, parts);
    } catch (const std::system_error& error) {
        throw Failure("cannot write " + path + ": " + error.code().message());
    }
}

}  // namespace tw::cli

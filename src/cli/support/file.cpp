#include "cli/support/file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include "cli/support/text.hpp"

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

[[noreturn]] void cannot_write(const std::string& path, std::error_code cause) {
    throw Failure("cannot write " + path + ": " + cause.message());
}

}  // namespace

std::ifstream open_input(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw Failure("cannot open the file: " + std::generic_category().message(errno));
    if (fs::is_directory(path)) throw Failure("this is a directory; name a file");
    return file;
}

std::string read_text(const std::string& path) {
    constexpr size_t kMostBytes = 65536;
    std::string text(kMostBytes + 1, '\0');
    text.resize(open_input(path).read(text.data(), std::ssize(text)).gcount());
    if (text.find('\0') != text.npos) throw Failure("the file is binary or UTF-16; it must be text in UTF-8");
    if (text.size() > kMostBytes) throw Failure("the file passes the limit of " + byte_size(kMostBytes));
    return text;
}

OutputFiles::~OutputFiles() {
    for (const Pending& file : pending_) unlink(file.temporary.c_str());
}

void OutputFiles::add(const std::string& path, std::initializer_list<std::string_view> parts) {
    try {
        const fs::file_status old = fs::status(path);
        if (fs::exists(old) && !fs::is_regular_file(old)) return write_parts(path, "wb", parts);
        // A rename would replace a read-only file too.
        check_errno(!fs::exists(old) || access(path.c_str(), W_OK) == 0);
        const fs::path target = fs::weakly_canonical(path);
        // Not named by the process id, which containers that share a folder often have in common.
        const auto temporary = target.parent_path() / (".tilewright-" + std::to_string(std::random_device()()));
        pending_.push_back({target, temporary});
        write_parts(temporary, "wbx", parts);
        if (fs::exists(old)) fs::permissions(temporary, old.permissions());
    } catch (const std::system_error& error) {
        cannot_write(path, error.code());
    }
}

void OutputFiles::commit() {
    for (const Pending& file : pending_) {
        std::error_code error;
        fs::rename(file.temporary, file.target, error);
        if (error) cannot_write(file.target, error);
    }
    pending_.clear();
}

void write_file(const std::string& path, std::initializer_list<std::string_view> parts) {
    OutputFiles files;
    files.add(path, parts);
    files.commit();
}

}  // namespace tw::cli

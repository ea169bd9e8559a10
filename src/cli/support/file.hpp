// The files that a command reads and writes.
#pragma once

#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "cli/support/error.hpp"

namespace tw::cli {

/// Runs `body`, and puts the path before the message of any failure in it.
template <class Body>
auto about_file(const std::string& path, Body body) {
    try {
        return body();
    } catch (const Failure& failure) {
        throw Failure(path + ": " + failure.what());
    }
}

/// Opens a file or a pipe.
std::ifstream open_input(const std::string& path);

/// All of a text file of up to 64 KiB.
std::string read_text(const std::string& path);

/// Files that are replaced together, so that a failure leaves each as it was, and makes no new one.
/// Follows symbolic links and keeps permissions. A device or a pipe is written in place, at once.
class OutputFiles {
public:
    OutputFiles() = default;
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;
    ~OutputFiles();

    /// Writes the parts one after another, beside the file.
    void add(const std::string& path, std::initializer_list<std::string_view> parts);

    /// Renames what was written, which replaces each file in one step.
    void commit();

private:
    struct Pending {
        std::string target;
        std::string temporary;
    };

    std::vector<Pending> pending_;
};

/// The same for one file.
void write_file(const std::string& path, std::initializer_list<std::string_view> parts);

}  // namespace tw::cli

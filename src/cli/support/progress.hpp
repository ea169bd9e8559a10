// Says on standard error how far a long run has got.
#pragma once

#include <unistd.h>

#include <chrono>
#include <iostream>
#include <string>

namespace tw::cli {

/// On a terminal one line is rewritten. Elsewhere a line appears every few seconds, so a short run prints none.
class Progress {
public:
    explicit Progress(size_t steps) : steps_(steps) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (is_terminal_) std::cerr << kClearLine;
    }

    void start(const std::string& step) {
        const auto now = std::chrono::steady_clock::now();
        const std::string line = '[' + std::to_string(++started_) + '/' + std::to_string(steps_) + "] " + step;
        if (is_terminal_) {
            std::cerr << kClearLine << line;
        } else if (now - printed_ > std::chrono::seconds(5)) {
            std::cerr << line << '\n';
            printed_ = now;
        }
    }

private:
    static constexpr const char* kClearLine = "\r\x1b[K";

    size_t steps_;
    size_t started_ = 0;
    bool is_terminal_ = isatty(STDERR_FILENO) == 1;
    std::chrono::steady_clock::time_point printed_ = std::chrono::steady_clock::now();
};

}  // namespace tw::cli

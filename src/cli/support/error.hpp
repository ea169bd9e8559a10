// The two ways in which a command fails. main() prints the message as one line.
#pragma once

#include <stdexcept>

namespace tw::cli {

/// The command could not do what was asked: exit status 1.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The command line is wrong: exit status 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace tw::cli

#include <exception>
#include <iostream>
#include <new>

#include "cli/command.hpp"
#include "cli/support/error.hpp"
#include "cli/support/text.hpp"
#include "tilewright/base.h"

namespace tw::cli {
namespace {

constexpr int kExitFailure = 1;
constexpr int kExitUsage = 2;

int report(std::string_view message, int exit_status) {
    std::cerr << "tilewright: " << printable(message) << '\n';
    return exit_status;
}

void run(int argc, char** argv) {
    CLI::App app("Multiplies activations by GGUF-quantised weights, and shows how the work is planned.", "tilewright");
    app.footer("Example:\n  tilewright inspect model.gguf\n\n`tilewright COMMAND --help` describes a command.");
    app.set_version_flag("--version", std::string("tilewright ") + tw_version());
    app.require_subcommand(0, 1);
    add_commands(app);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return;
    } catch (const CLI::ParseError& error) {
        throw UsageError(std::string(error.what()) + " (see --help)");
    }
    // CLI11's own check would answer a misspelt command with this message too, and not name it.
    if (app.get_subcommands().empty()) throw UsageError("no command was given (see --help)");
}

}  // namespace
}  // namespace tw::cli

int main(int argc, char** argv) {
    using namespace tw::cli;
    try {
        run(argc, argv);
        return std::cout.flush() ? 0 : report("cannot write to standard output", kExitFailure);
    } catch (const UsageError& error) {
        return report(error.what(), kExitUsage);
    } catch (const std::bad_alloc&) {
        return report("out of memory", kExitFailure);
    } catch (const std::exception& error) {
        return report(error.what(), kExitFailure);
    }
}

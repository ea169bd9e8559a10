// What a command needs to declare its options and print JSON.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <limits>
#include <memory>
#include <nlohmann/json.hpp>
#include <span>
#include <string>

namespace tw::cli {

using Json = nlohmann::ordered_json;

/// Prints to standard output. Bytes that are not UTF-8 become U+FFFD, and numbers that are not finite become null.
void print_json(const Json& value);

/// For Option::transform(): takes a decimal integer in the range, and says so when it gets anything else.
CLI::Validator whole_number(int64_t least, int64_t most = std::numeric_limits<int64_t>::max());

/// For Option::transform(): turns a name into its index.
CLI::Validator one_of(std::span<const char* const> names);

/// --device and --threads, as tw_context_create() takes them.
void add_device_option(CLI::App& parser, std::string& device);
void add_threads_option(CLI::App& parser, int32_t& threads);

CLI::App& add_parser(CLI::App& app, const char* name, const char* summary, const char* example, bool& json);

template <class Options>
struct Command {
    CLI::App& parser;
    Options& options;
};

/// Adds a command with --help and --json. Options has a member `bool json`; bind the others to the parser:
///
///   auto [parser, options] = add_command(app, "info", "Show the devices", "tilewright info --json", run_info);
///   parser.add_option("--rows", options.rows, "Rows of X")->transform(whole_number(1));
///
/// `run` reports a failure by throwing: a UsageError exits with 2, and anything else with 1.
template <class Options>
Command<Options> add_command(CLI::App& app, const char* name, const char* summary, const char* example,
                             void (*run)(const Options&)) {
    auto options = std::make_shared<Options>();
    CLI::App& parser = add_parser(app, name, summary, example, options->json);
    parser.callback([options, run] { run(*options); });
    return {parser, *options};
}

/// Adds every command. The list is in commands.cpp.
void add_commands(CLI::App& app);

}  // namespace tw::cli

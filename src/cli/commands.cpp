// The list of commands, in the order that --help shows them. Each is defined in the file of its name.
#include "cli/command.hpp"

namespace tw::cli {

void add_info_command(CLI::App& app);
void add_inspect_command(CLI::App& app);
void add_matmul_command(CLI::App& app);
void add_bench_command(CLI::App& app);
void add_plan_command(CLI::App& app);
void add_partition_command(CLI::App& app);
void add_fragments_command(CLI::App& app);

void add_commands(CLI::App& app) {
    add_info_command(app);
    add_inspect_command(app);
    add_matmul_command(app);
    add_bench_command(app);
    add_plan_command(app);
    add_partition_command(app);
    add_fragments_command(app);
}

}  // namespace tw::cli

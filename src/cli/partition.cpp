#include "cli/partition.hpp"

#include <algorithm>
#include <iostream>
#include <utility>

#include "cli/support/file.hpp"
#include "cli/support/parse.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

/// About 100 MB of JSON.
constexpr int64_t kMostListed = int64_t{1} << 22;
constexpr int64_t kMostCount = std::numeric_limits<int32_t>::max();

struct PartitionOptions {
    bool json = false;
    bool summary = false;
    Mnk problem{};
    std::string tile;
    int32_t units = 0;
    /// Indexed by tw_partitioner_option and tw_cost_weight. What is not given keeps the library's default.
    std::array<std::optional<int64_t>, TW_PARTITIONER_OPTION_SPLITS + 1> numbers;
    std::array<std::optional<double>, TW_COST_LONE_STEP + 1> weights;
    std::optional<std::string> svg;
};

Partitioner make_partitioner(const PartitionOptions& options) {
    const Mnk tile = parse_mnk(options.tile, "--tile");
    const PartitionerOptions choices(call(tw_partitioner_options_create));
    for (int32_t key = 0; key < std::ssize(options.numbers); ++key) {
        if (const auto number = options.numbers[key]) check(tw_partitioner_options_set(choices, key, *number));
    }
    for (int32_t key = 0; key < std::ssize(options.weights); ++key) {
        if (const auto weight = options.weights[key]) check(tw_partitioner_options_set_weight(choices, key, *weight));
    }
    const auto [m, n, k] = options.problem;
    return Partitioner(call(tw_partitioner_create, m, n, k, tile.m, tile.n, tile.k, options.units, choices));
}

void require_listable(const ScheduleView& schedule) {
    const int64_t entries = std::max(schedule.get(TW_PARTITIONER_GRID), schedule.get(TW_PARTITIONER_SEGMENTS));
    if (entries <= kMostListed) return;
    throw Failure("the schedule has " + std::to_string(entries) + " blocks or segments, and --json lists at most " +
                  std::to_string(kMostListed) + "; add --summary to leave them out");
}

/// Written as it goes, a line for each block: a tree of millions of values would take seconds and gigabytes.
void print_json_with_workers(const Json& summary, const tw_partitioner* partitioner) {
    const ScheduleView schedule(partitioner);
    std::cout << "{\n";
    for (const auto& [key, value] : summary.items()) std::cout << "  " << Json(key) << ": " << value << ",\n";
    std::cout << "  \"workers\": [";
    std::vector<int64_t> rows;
    for (int64_t block = 0, grid = schedule.get(TW_PARTITIONER_GRID); block < grid; ++block) {
        rows.resize(schedule.worker(block, TW_WORKER_SEGMENTS) * TW_SEGMENT_COLUMNS);
        check(tw_partitioner_export_worker(partitioner, block, rows.data(), rows.size()));
        std::string line = block == 0 ? "\n    [" : ",\n    [";
        for (size_t at = 0; at < rows.size(); at += TW_SEGMENT_COLUMNS) {
            line += at == 0 ? "[" : ", [";
            line += join(std::span(&rows[at + TW_SEGMENT_TILE_ROW], &rows[at + TW_SEGMENT_SLOT]), ", ") + "]";
        }
        std::cout << line << ']';
    }
    std::cout << "\n  ]\n}\n";
}

void run_partition(const PartitionOptions& options) {
    const Partitioner partitioner = make_partitioner(options);
    const ScheduleView schedule(partitioner);
    // Whatever can be refused is, before anything is written.
    const Json summary = describe_schedule(schedule);
    if (options.json && !options.summary) require_listable(schedule);

    if (options.svg) write_file(*options.svg, {draw_timeline(schedule)});
    if (options.json) return options.summary ? print_json(summary) : print_json_with_workers(summary, partitioner);
    print_schedule_summary(std::cout, schedule);
    if (!options.summary) print_schedule_workers(std::cout << '\n', schedule);
}

}  // namespace

Json describe_schedule(const ScheduleView& schedule) {
    constexpr std::pair<const char*, tw_partitioner_key> kCounts[] = {
        {"units", TW_PARTITIONER_UNITS},
        {"occupancy", TW_PARTITIONER_OCCUPANCY},
        {"swizzle", TW_PARTITIONER_SWIZZLE},
        {"tile_rows", TW_PARTITIONER_TILE_ROWS},
        {"tile_columns", TW_PARTITIONER_TILE_COLUMNS},
        {"tiles", TW_PARTITIONER_TILES},
        {"k_steps_per_tile", TW_PARTITIONER_STEPS_PER_TILE},
        {"grid", TW_PARTITIONER_GRID},
        {"busy_workers", TW_PARTITIONER_BUSY_WORKERS},
        {"stream_k_workers", TW_PARTITIONER_STREAM_K_WORKERS},
        {"stream_k_tiles", TW_PARTITIONER_STREAM_K_TILES},
        {"first_data_parallel_worker", TW_PARTITIONER_FIRST_DATA_PARALLEL_WORKER},
        {"first_reducer", TW_PARTITIONER_WORKERS},
        {"segments", TW_PARTITIONER_SEGMENTS},
        {"slots", TW_PARTITIONER_SLOTS}};
    Json summary{{"problem", schedule.problem()},
                 {"tile", schedule.tile_shape()},
                 {"policy", schedule.policy()},
                 {"reduction", schedule.reduction()}};
    for (const auto& [name, key] : kCounts) summary[name] = schedule.get(key);
    summary["workspace_bytes"] = schedule.workspace(TW_WORKSPACE_BYTES);
    summary["counters_offset"] = schedule.workspace(TW_WORKSPACE_COUNTERS_OFFSET);
    summary["time_in_k_steps"] = schedule.estimate(TW_ESTIMATE_TIME);
    summary["efficiency"] = schedule.estimate(TW_ESTIMATE_EFFICIENCY);
    summary["waves"] = schedule.estimate(TW_ESTIMATE_WAVES);
    summary["data_parallel_waves"] = schedule.data_parallel_waves();
    return summary;
}

void add_partition_command(CLI::App& app) {
    const auto command = add_command(
        app, "partition", "Share a product's tiles among workers, with Stream-K",
        "tilewright partition --m 384 --n 384 --k 4096 --tile 128x128x32 --units 8 --svg timeline.svg", run_partition);
    CLI::App& parser = command.parser;
    PartitionOptions& options = command.options;
    parser.add_option("--m", options.problem.m, "Rows of the output")->required()->transform(whole_number(0));
    parser.add_option("--n", options.problem.n, "Columns of the output")->required()->transform(whole_number(1));
    parser.add_option("--k", options.problem.k, "Depth of the product")->required()->transform(whole_number(1));
    parser.add_option("--tile", options.tile, "A worker's tile and its k-step")->required()->type_name("MxNxK");
    parser.add_option("--units", options.units, "Multiprocessors or threads")
        ->required()
        ->transform(whole_number(1, kMostCount));

    const auto count = [&](const char* flag, tw_partitioner_option key, int64_t least, const char* help) {
        parser.add_option(flag, options.numbers[key], help)->transform(whole_number(least, kMostCount));
    };
    const auto choice = [&](const char* flag, tw_partitioner_option key, std::span<const char* const> names) {
        parser.add_option(flag, options.numbers[key], std::string("Default: ") + names.front())
            ->transform(one_of(names))
            ->type_name("NAME");
    };
    count("--occupancy", TW_PARTITIONER_OPTION_OCCUPANCY, 1, "Workers resident on each unit (default 1)");
    choice("--policy", TW_PARTITIONER_OPTION_POLICY, kPolicyNames);
    choice("--reduction", TW_PARTITIONER_OPTION_REDUCTION, kReductionNames);
    count("--swizzle", TW_PARTITIONER_OPTION_SWIZZLE, 1, "Tile rows in a band (default 8)");
    count("--sk-blocks", TW_PARTITIONER_OPTION_STREAM_K_WORKERS, -1,
          "Stream-K workers, for balanced or ck (default -1: the policy chooses)");
    count("--splits", TW_PARTITIONER_OPTION_SPLITS, 1, "Workers for each tile, for split-k (default: fill the units)");

    parser.add_option("--start-cost", options.weights[TW_COST_SEGMENT_START], "K-steps to start a segment");
    parser.add_option("--write-cost", options.weights[TW_COST_PARTIAL_WRITE], "K-steps to write a partial tile");
    parser.add_option("--read-cost", options.weights[TW_COST_PARTIAL_READ], "K-steps to read a partial tile");
    parser.add_option("--lone-step-cost", options.weights[TW_COST_LONE_STEP], "A k-step of a worker alone on its unit");
    parser.add_flag("--summary", options.summary, "Leave out the list of workers");
    parser.add_option("--svg", options.svg, "Draw the timeline beside the data-parallel one")->type_name("FILE");
}

}  // namespace tw::cli

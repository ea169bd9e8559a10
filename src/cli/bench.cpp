// tilewright bench: the speed of products, beside the hardware's limits as measured in the same run.
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <map>
#include <optional>

#include "cli/command.hpp"
#include "cli/support/benchmark.hpp"
#include "cli/support/parse.hpp"
#include "cli/support/random_blocks.hpp"
#include "cli/support/table.hpp"
#include "cli/support/text.hpp"
#include "cli/workload.hpp"

namespace tw::cli {
namespace {

constexpr std::array<int64_t, 3> kModelTokens{1, 8, 128};

struct BenchOptions {
    bool json = false;
    bool borrow = false;
    bool exact = false;
    std::optional<std::string> model;
    std::vector<std::string> shapes;
    std::vector<int64_t> tokens;
    std::string format = "Q4_K";
    std::string device = "cpu";
    int32_t threads = 0;
};

/// Matrices of one format and shape. They take turns, so they share a time; each has an error of its own.
struct Group {
    std::vector<Weights> matrices;
    std::vector<std::string> names;
};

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

class Bench {
public:
    explicit Bench(const BenchOptions& options)
        : context_(call(tw_context_create, options.device.c_str(), options.threads)),
          flags_(executor_flags(options.borrow, options.exact)) {}

    [[nodiscard]] tw_context* context() const { return context_; }

    void add(const Group& group, std::span<const int64_t> tokens, Progress& progress) {
        const Weights& shape = group.matrices.front();
        std::vector<double> errors;
        errors.reserve(group.matrices.size());
        for (const Weights& matrix : group.matrices) errors.push_back(measure_error(context_, matrix, flags_));
        const bool any_nan = std::ranges::any_of(errors, [](double error) { return std::isnan(error); });
        for (size_t i = 0; i < group.names.size(); ++i) {
            tensors_.push_back({{"name", group.names[i]}, {"relative_error", errors[i]}});
        }

        // Measured again for each group: on a shared machine the limits move from minute to minute.
        const std::optional<Limits> limits = measure_limits(context_, (flags_ & TW_EXECUTOR_EXACT) != 0);
        Rotation rotation(context_, group.matrices, flags_);
        for (const int64_t m : tokens) {
            progress.start(format_name(shape.format) + ' ' + join(std::array{m, shape.n, shape.k}, " x "));
            Json& row = results_.emplace_back(result(shape, m, rotation.seconds(m), limits));
            row["matrices"] = group.matrices.size();
            row["relative_error"] = any_nan ? NAN : std::ranges::max(errors);
        }
    }

    [[nodiscard]] Json report() const {
        Json report{{"device", call(tw_context_text, context_, TW_CONTEXT_DEVICE)},
                    {"hardware", call(tw_context_text, context_, TW_CONTEXT_HARDWARE)},
                    {"isa", call(tw_context_text, context_, TW_CONTEXT_ISA)},
                    {"units", call(tw_context_get, context_, TW_CONTEXT_UNITS)},
                    {"borrow", (flags_ & TW_EXECUTOR_BORROW) != 0},
                    {"exact", (flags_ & TW_EXECUTOR_EXACT) != 0},
                    {"results", results_}};
        if (!tensors_.empty()) report["tensors"] = tensors_;
        return report;
    }

private:
    static Json result(const Weights& shape, int64_t m, double seconds, const std::optional<Limits>& limits) {
        const double bytes = static_cast<double>(shape.bytes.size()) / seconds;
        const double operations = 2 * static_cast<double>(m) * static_cast<double>(shape.n * shape.k) / seconds;
        Json row{{"format", format_name(shape.format)},
                 {"n", shape.n},
                 {"k", shape.k},
                 {"m", m},
                 {"seconds", seconds},
                 {"gb_per_second", bytes / 1e9},
                 {"gops", operations / 1e9}};
        if (!limits) return row;
        const double read_share = bytes / limits->bytes_per_second;
        const double multiply_share = operations / limits->operations_per_second;
        row["limit_gb_per_second"] = limits->bytes_per_second / 1e9;
        row["limit_gops"] = limits->operations_per_second / 1e9;
        row["bound"] = read_share > multiply_share ? "read" : "multiply";
        row["share_of_limit"] = std::max(read_share, multiply_share);
        return row;
    }

    Context context_;
    uint32_t flags_;
    Json results_ = Json::array();
    Json tensors_ = Json::array();
};

Json bench_shapes(Bench& bench, const BenchOptions& options) {
    const bool is_gpu = call(tw_context_get, bench.context(), TW_CONTEXT_IS_GPU) != 0;
    std::vector<MatrixShape> shapes;
    for (const std::string& text : options.shapes) {
        const std::vector<int64_t> sizes = parse_sizes(text, "NxK", "--shape");
        shapes.push_back({sizes[0], sizes[1]});
    }
    if (shapes.empty()) std::ranges::copy(is_gpu ? kGpuShapes : kCpuShapes, std::back_inserter(shapes));
    std::span<const int64_t> tokens = options.tokens;
    if (tokens.empty()) tokens = is_gpu ? std::span<const int64_t>(kGpuTokens) : kCpuTokens;

    const int32_t format = call(tw_format_find, options.format.c_str());
    Progress progress(shapes.size() * tokens.size());
    for (const auto [n, k] : shapes) {
        const std::vector<uint8_t> blocks = random_blocks(format, n, k);
        bench.add({{{format, n, k, blocks}}, {}}, tokens, progress);
    }
    return bench.report();
}

void add_matrix(std::vector<Group>& groups, const Weights& weights, std::string name) {
    auto group = std::ranges::find_if(groups, [&](const Group& other) {
        const Weights& first = other.matrices.front();
        return first.format == weights.format && first.n == weights.n && first.k == weights.k;
    });
    if (group == groups.end()) group = groups.emplace(group);
    group->matrices.push_back(weights);
    group->names.push_back(std::move(name));
}

Json bench_model(Bench& bench, const std::string& path, const BenchOptions& options) {
    const Gguf gguf(call(tw_gguf_open, path.c_str()));
    const std::vector<int32_t> runnable = runnable_formats(bench.context());
    std::vector<Group> groups;
    Json skipped = Json::array();
    for (int64_t tensor = 0; tensor < call(tw_gguf_get, gguf, TW_GGUF_TENSORS); ++tensor) {
        const auto number = [&](int32_t key) { return call(tw_gguf_tensor_get, gguf, tensor, key); };
        if (number(TW_GGUF_TENSOR_RANK) < 2) continue;
        const std::string name = call(tw_gguf_tensor_name, gguf, tensor);
        if (!is_runnable(gguf, tensor, runnable)) {
            skipped.push_back(
                {{"name", name}, {"format", format_name(static_cast<int32_t>(number(TW_GGUF_TENSOR_FORMAT)))}});
            continue;
        }
        const int64_t matrices = number(TW_GGUF_TENSOR_MATRICES);
        for (int64_t matrix = 0; matrix < matrices; ++matrix) {
            add_matrix(groups, tensor_weights(gguf, tensor, matrix),
                       matrices == 1 ? name : name + '[' + std::to_string(matrix) + ']');
        }
    }
    if (groups.empty())
        throw Failure("the model has no matrix in a format that this device runs: " + format_names(runnable));

    const std::span<const int64_t> tokens =
        options.tokens.empty() ? std::span<const int64_t>(kModelTokens) : options.tokens;
    Progress progress(groups.size() * tokens.size());
    for (const Group& group : groups) bench.add(group, tokens, progress);
    Json report = bench.report();
    report["skipped"] = skipped;
    return report;
}

std::string share_text(const Json& row) {
    if (!row.contains("bound")) return "";
    const bool is_read = row["bound"] == "read";
    return fixed(100 * row["share_of_limit"].get<double>(), 0) + "% of " +
           fixed(row[is_read ? "limit_gb_per_second" : "limit_gops"], 0) + (is_read ? " GB/s" : " GOPS");
}

void print_report(const Json& report) {
    std::cout << printable(report["hardware"].get<std::string>()) << " (" << report["isa"].get<std::string>() << "), "
              << report["units"] << (report["device"] == "cpu" ? " threads, " : " multiprocessors, ")
              << (report["borrow"] ? "borrowed" : "packed") << (report["exact"] ? ", exact" : "") << "\n\n";
    Table table(
        {"format", ">n", ">k", ">matrices", ">m", ">µs", ">GB/s", ">GOPS", ">share of the limit", ">worst error"});
    for (const Json& row : report["results"]) {
        table.add({row["format"], row["n"].dump(), row["k"].dump(), row["matrices"].dump(), row["m"].dump(),
                   fixed(row["seconds"].get<double>() * 1e6, 1), fixed(row["gb_per_second"], 1), fixed(row["gops"], 0),
                   share_text(row), significant(row["relative_error"], 2)});
    }
    std::cout << table;
    std::map<std::string, int64_t> skipped;
    for (const Json& tensor : report.value("skipped", Json::array())) ++skipped[tensor["format"]];
    for (const auto& [format, count] : skipped) {
        std::cout << "\nSkipped " << counted(count, "tensor") << " of " << format
                  << ": empty, or a format that this device does not run.";
    }
    if (!skipped.empty()) std::cout << '\n';
}

void run_bench(const BenchOptions& options) {
    Bench bench(options);
    const Json report = options.model ? bench_model(bench, *options.model, options) : bench_shapes(bench, options);
    options.json ? print_json(report) : print_report(report);
}

}  // namespace

void add_bench_command(CLI::App& app) {
    auto [parser, options] =
        add_command(app, "bench", "Time the standard grid, some shapes, or every weight matrix of a model",
                    "tilewright bench --shape 4096x4096 --m 1,8,128", run_bench);
    auto* model = parser.add_option("model", options.model, "A GGUF model");
    parser.add_option("--shape", options.shapes, "Random weights of these shapes (default: the standard grid)")
        ->type_name("NxK,...")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->excludes(model);
    parser.add_option("--format", options.format, "The format of random weights")
        ->capture_default_str()
        ->excludes(model);
    parser.add_option("-m,--m", options.tokens, "Token counts (default: the grid's, or 1,8,128 for a model)")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->transform(whole_number(1));
    parser.add_flag("--borrow", options.borrow, "Run on the weights in place, without packing a copy");
    parser.add_flag("--exact", options.exact, "Keep activations in f32");
    add_device_option(parser, options.device);
    add_threads_option(parser, options.threads);
}

}  // namespace tw::cli

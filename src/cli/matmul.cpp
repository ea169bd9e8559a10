#include <chrono>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <optional>

#include "cli/command.hpp"
#include "cli/support/api.hpp"
#include "cli/support/npy.hpp"
#include "cli/support/parse.hpp"
#include "cli/support/random.hpp"
#include "cli/support/reference.hpp"
#include "cli/support/table.hpp"
#include "cli/support/text.hpp"
#include "cli/support/weights.hpp"

namespace tw::cli {
namespace {

struct MatmulOptions {
    bool json = false;
    bool check = false;
    bool borrow = false;
    bool exact = false;
    std::optional<std::string> file;
    std::optional<std::string> tensor;
    std::optional<std::string> random_shape;
    std::optional<std::string> input;
    std::optional<std::string> output;
    std::optional<int64_t> expert;
    std::string device = "cpu";
    int32_t threads = 0;
    int64_t m = 1;
    int64_t seed = 0;
};

/// Weights, and whichever of a model or a buffer holds their bytes.
struct Source {
    std::string name;
    Weights weights{};
    Gguf gguf = Gguf();
    std::vector<uint8_t> blocks = {};
};

Source quantised(std::string name, const Array& floats) {
    if (floats.shape.size() != 2) {
        throw Failure(name + ": weights need two dimensions, [n, k], but the shape is [" + join(floats.shape, ", ") +
                      "]");
    }
    const int64_t n = floats.shape[0];
    const int64_t k = floats.shape[1];
    Source source{.name = std::move(name)};
    source.blocks.resize(call(tw_format_bytes, TW_FORMAT_Q4_K, n, k));
    check(tw_quantize(TW_FORMAT_Q4_K, floats.values.data(), floats.values.size(), source.blocks.data(),
                      source.blocks.size()));
    source.weights = {TW_FORMAT_Q4_K, n, k, source.blocks};
    return source;
}

/// Q4_K comes first, or many models would give a table of positions in F32.
int64_t first_runnable(const Gguf& gguf, const Context& context) {
    const std::vector<int32_t> runnable = runnable_formats(context);
    for (const std::vector<int32_t>& formats : {std::vector<int32_t>{TW_FORMAT_Q4_K}, runnable}) {
        for (int64_t tensor = 0; tensor < call(tw_gguf_get, gguf, TW_GGUF_TENSORS); ++tensor) {
            const bool is_matrix = call(tw_gguf_tensor_get, gguf, tensor, TW_GGUF_TENSOR_RANK) > 1;
            if (is_matrix && is_runnable(gguf, tensor, formats)) return tensor;
        }
    }
    throw Failure("the model has no matrix in a format that this device runs: " + format_names(runnable));
}

Source model_tensor(const std::string& path, const MatmulOptions& options, const Context& context) {
    Gguf gguf(call(tw_gguf_open, path.c_str()));
    const int64_t tensor =
        options.tensor ? call(tw_gguf_tensor_find, gguf, options.tensor->c_str()) : first_runnable(gguf, context);
    std::string name = call(tw_gguf_tensor_name, gguf, tensor);
    const Weights weights = tensor_weights(gguf, tensor, options.expert.value_or(0));
    if (!runs_format(context, weights.format)) {
        throw Failure("tensor \"" + name + "\" is " + format_name(weights.format) + ", but " + options.device +
                      " runs only " + format_names(runnable_formats(context)));
    }
    return {std::move(name), weights, std::move(gguf)};
}

Source load_weights(const MatmulOptions& options, const Context& context) {
    if (options.file && !options.file->ends_with(".npy")) return model_tensor(*options.file, options, context);
    if (options.tensor || options.expert) throw UsageError("only a GGUF file has tensors and experts to choose from");
    if (options.file) return quantised(*options.file, read_npy(*options.file));
    if (!options.random_shape) throw UsageError("name a file of weights, or give --random NxK (see --help)");
    const std::vector<int64_t> shape = parse_sizes(*options.random_shape, "NxK", "--random");
    // The complement of the seed, or the activations would repeat the first rows of the weights.
    return quantised("random", {shape, random_matrix(shape[0], shape[1], ~static_cast<uint64_t>(options.seed))});
}

Array load_activations(const MatmulOptions& options, int64_t k) {
    if (!options.input) return {{options.m, k}, random_matrix(options.m, k, options.seed)};
    Array x = read_npy(*options.input);
    if (x.shape.empty() || x.shape.back() != k) {
        const bool is_transposed = x.shape.size() == 2 && x.shape.front() == k;
        throw Failure(*options.input + ": the shape is [" + join(x.shape, ", ") + "], but its last size must be k = " +
                      std::to_string(k) + (is_transposed ? "; transpose the array" : ""));
    }
    return x;
}

void print_table(const Json& report) {
    Table table;
    const std::string expert = report.contains("expert") ? ", expert " + report["expert"].dump() : "";
    table.add(
        {"weights", report["weights"].get<std::string>() + expert + " (" + report["format"].get<std::string>() + ")"});
    table.add({"shape", "m = " + report["m"].dump() + ", n = " + report["n"].dump() + ", k = " + report["k"].dump()});
    table.add({"device", report["device"].get<std::string>() + " (" + report["isa"].get<std::string>() + ")"});
    table.add({"mode", std::string(report["borrow"] ? "borrowed" : "packed") + (report["exact"] ? ", exact" : "")});
    table.add({"time", significant(report["seconds"].get<double>() * 1e3, 3) + " ms for one cold call"});
    if (report.contains("relative_error")) {
        const double error = report["relative_error"];
        table.add({"error", std::isnan(error) ? "none to give: the product holds a NaN or an infinity"
                                              : significant(error, 3) + " relative to float64"});
    }
    if (report.contains("output")) table.add({"output", report["output"]});
    std::cout << table;
}

void run_matmul(const MatmulOptions& options) {
    std::error_code absent;
    if (options.file && options.output && std::filesystem::equivalent(*options.file, *options.output, absent)) {
        throw Failure("--output would replace the weights in " + *options.file);
    }
    const Context context(call(tw_context_create, options.device.c_str(), options.threads));
    const Source source = load_weights(options, context);
    const Weights& weights = source.weights;
    const Executor executor = make_executor(context, weights, executor_flags(options.borrow, options.exact));
    const Array x = load_activations(options, weights.k);
    const int64_t m = std::ssize(x.values) / weights.k;
    Array y{x.shape, std::vector<float>(checked_float_count(m, weights.n))};
    y.shape.back() = weights.n;

    const auto start = std::chrono::steady_clock::now();
    check(tw_matmul(executor, m, x.values.data(), x.values.size(), y.values.data(), y.values.size()));
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    Json report{{"weights", source.name},
                {"format", format_name(weights.format)},
                {"m", m},
                {"n", weights.n},
                {"k", weights.k},
                {"device", call(tw_context_text, context, TW_CONTEXT_DEVICE)},
                {"isa", call(tw_context_text, context, TW_CONTEXT_ISA)},
                {"borrow", options.borrow},
                {"exact", options.exact},
                {"seconds", elapsed.count()}};
    if (options.expert) report["expert"] = *options.expert;
    if (options.check) report["relative_error"] = relative_error(weights, x.values, y.values);
    if (options.output) {
        write_npy(*options.output, y);
        report["output"] = *options.output;
    }
    options.json ? print_json(report) : print_table(report);
}

}  // namespace

void add_matmul_command(CLI::App& app) {
    auto [parser, options] = add_command(
        app, "matmul", "Multiply activations by a weight matrix: Y = X * transpose(W)",
        "tilewright matmul model.gguf blk.0.ffn_up.weight --input x.npy --output y.npy --check", run_matmul);
    auto* file =
        parser.add_option("file", options.file, "A GGUF model, or a .npy file of [n, k] floats to quantise to Q4_K");
    parser.add_option("name,--tensor", options.tensor,
                      "The model's tensor (default: a matrix that can run, Q4_K if any)");
    parser.add_option("--expert", options.expert, "The matrix of a tensor that has several (default: 0)")
        ->transform(whole_number(0));
    parser.add_option("--random", options.random_shape, "Instead of a file, random weights quantised to Q4_K")
        ->type_name("NxK")
        ->excludes(file);
    auto* input =
        parser.add_option("-x,--input", options.input, "A .npy file of [..., k] activations")->type_name("FILE");
    parser.add_option("-m,--m", options.m, "Instead of --input, this many rows of random activations")
        ->transform(whole_number(0))
        ->capture_default_str()
        ->excludes(input);
    parser.add_option("--seed", options.seed, "Seeds whatever is random")
        ->transform(whole_number(0))
        ->capture_default_str();
    parser.add_option("-o,--output", options.output, "Write Y as a .npy file of [..., n] float32")->type_name("FILE");
    parser.add_flag("--check", options.check, "Report the error against float64");
    parser.add_flag("--borrow", options.borrow, "Run on the weights in place, without packing a copy");
    parser.add_flag("--exact", options.exact, "Keep activations in f32");
    add_device_option(parser, options.device);
    add_threads_option(parser, options.threads);
}

}  // namespace tw::cli

#include <array>
#include <iostream>
#include <map>
#include <optional>

#include "cli/command.hpp"
#include "cli/support/api.hpp"
#include "cli/support/table.hpp"
#include "cli/support/text.hpp"
#include "cli/support/weights.hpp"

namespace tw::cli {
namespace {

struct InspectOptions {
    bool json = false;
    bool full = false;
    std::string file;
    std::string device = "cpu";
};

/// Without --full, longer arrays are cut to this many elements, and longer values in the table to this many bytes.
constexpr int64_t kShownElements = 8;
constexpr size_t kShownBytes = 72;

/// Indexed by tw_gguf_type.
constexpr std::array kTypeNames{"u8",   "i8",     "u16",   "i16", "u32", "i32", "f32",
                                "bool", "string", "array", "u64", "i64", "f64"};

std::string element_bytes(const Gguf& gguf, int64_t entry, int64_t element) {
    const void* data = nullptr;
    const size_t bytes = call(tw_gguf_entry_data, gguf, entry, element, &data);
    return {static_cast<const char*>(data), bytes};
}

Json element_value(const Gguf& gguf, int64_t entry, int64_t type, int64_t element) {
    switch (type) {
        case TW_GGUF_ARRAY: return nullptr;
        case TW_GGUF_STRING: return element_bytes(gguf, entry, element);
        case TW_GGUF_BOOL: return call(tw_gguf_entry_integer, gguf, entry, element) != 0;
        case TW_GGUF_F32: return shortest_double(static_cast<float>(call(tw_gguf_entry_real, gguf, entry, element)));
        case TW_GGUF_F64: return call(tw_gguf_entry_real, gguf, entry, element);
        case TW_GGUF_U64: {
            uint64_t value = 0;
            element_bytes(gguf, entry, element).copy(reinterpret_cast<char*>(&value), sizeof value);
            return value;
        }
        default: return call(tw_gguf_entry_integer, gguf, entry, element);
    }
}

Json describe_entry(const Gguf& gguf, int64_t entry, bool full) {
    const int64_t type = call(tw_gguf_entry_get, gguf, entry, TW_GGUF_ENTRY_TYPE);
    Json described{{"name", call(tw_gguf_entry_name, gguf, entry)}, {"type", kTypeNames.at(type)}};
    if (call(tw_gguf_entry_get, gguf, entry, TW_GGUF_ENTRY_IS_ARRAY) == 0) {
        described["value"] = element_value(gguf, entry, type, 0);
        return described;
    }
    const int64_t count = call(tw_gguf_entry_get, gguf, entry, TW_GGUF_ENTRY_COUNT);
    described["count"] = count;
    Json& elements = described["value"] = Json::array();
    for (int64_t element = 0; element < (full ? count : std::min(count, kShownElements)); ++element) {
        elements.push_back(element_value(gguf, entry, type, element));
    }
    return described;
}

/// Null if the type is unknown.
Json tensor_bytes(const Gguf& gguf, int64_t tensor) {
    int64_t bytes = 0;
    return tw_gguf_tensor_get(gguf, tensor, TW_GGUF_TENSOR_BYTES, &bytes) == TW_OK ? Json(bytes) : Json();
}

Json describe_tensor(const Gguf& gguf, int64_t tensor, const std::vector<int32_t>& runnable) {
    const auto get = [&](int32_t key) { return call(tw_gguf_tensor_get, gguf, tensor, key); };
    const auto format = static_cast<int32_t>(get(TW_GGUF_TENSOR_FORMAT));
    Json sizes = Json::array();
    for (int32_t axis = 0; axis < get(TW_GGUF_TENSOR_RANK); ++axis) {
        sizes.push_back(call(tw_gguf_tensor_size, gguf, tensor, axis));
    }
    return {{"name", call(tw_gguf_tensor_name, gguf, tensor)},
            {"format", format_name(format)},
            {"format_id", format},
            {"sizes", sizes},
            {"n", get(TW_GGUF_TENSOR_N)},
            {"k", get(TW_GGUF_TENSOR_K)},
            {"matrices", get(TW_GGUF_TENSOR_MATRICES)},
            {"bytes", tensor_bytes(gguf, tensor)},
            {"part", get(TW_GGUF_TENSOR_PART)},
            {"offset", get(TW_GGUF_TENSOR_OFFSET)},
            {"runs", is_runnable(gguf, tensor, runnable)}};
}

Json describe_model(const InspectOptions& options) {
    const Gguf gguf(call(tw_gguf_open, options.file.c_str()));
    const std::vector<int32_t> runnable = runnable_formats(Context(call(tw_context_create, options.device.c_str(), 0)));
    const auto get = [&](int32_t key) { return call(tw_gguf_get, gguf, key); };
    Json model{{"file", options.file},
               {"version", get(TW_GGUF_VERSION)},
               {"parts", get(TW_GGUF_PARTS)},
               {"file_bytes", get(TW_GGUF_FILE_BYTES)},
               {"alignment", get(TW_GGUF_ALIGNMENT)},
               {"device", options.device},
               {"metadata", Json::array()},
               {"tensors", Json::array()}};
    for (int64_t entry = 0; entry < get(TW_GGUF_ENTRIES); ++entry) {
        model["metadata"].push_back(describe_entry(gguf, entry, options.full));
    }
    for (int64_t tensor = 0; tensor < get(TW_GGUF_TENSORS); ++tensor) {
        model["tensors"].push_back(describe_tensor(gguf, tensor, runnable));
    }
    return model;
}

std::string value_text(const Json& entry, bool full) {
    const Json& value = entry["value"];
    std::string text =
        value.is_string() ? value.get<std::string>() : value.dump(-1, ' ', false, Json::error_handler_t::replace);
    if (entry.contains("count") && entry["count"] > value.size()) text.insert(text.size() - 1, ",...");
    return full ? text : shortened(text, kShownBytes);
}

Table metadata_table(const Json& model, bool full) {
    Table table({"metadata", "type", "value"});
    for (const Json& entry : model["metadata"]) {
        const std::string count = entry.contains("count") ? "[" + entry["count"].dump() + "]" : "";
        table.add({entry["name"], entry["type"].get<std::string>() + count, value_text(entry, full)});
    }
    return table;
}

Table tensor_table(const Json& model) {
    Table table(
        {"tensor", "format", ">n", ">k", ">matrices", ">size", "runs on " + model["device"].get<std::string>()});
    for (const Json& tensor : model["tensors"]) {
        table.add({tensor["name"], tensor["format"], tensor["n"].dump(), tensor["k"].dump(), tensor["matrices"].dump(),
                   tensor["bytes"].is_null() ? "?" : byte_size(tensor["bytes"]), tensor["runs"] ? "yes" : "no"});
    }
    return table;
}

Table totals_table(const Json& model) {
    struct Total {
        int64_t tensors = 0;
        std::optional<int64_t> bytes;
    };
    std::map<std::string, Total> totals;
    for (const Json& tensor : model["tensors"]) {
        Total& total = totals[tensor["format"]];
        ++total.tensors;
        if (!tensor["bytes"].is_null()) total.bytes = total.bytes.value_or(0) + tensor["bytes"].get<int64_t>();
    }
    Table table({"format", ">tensors", ">size"});
    for (const auto& [format, total] : totals) {
        table.add({format, std::to_string(total.tensors), total.bytes ? byte_size(*total.bytes) : "?"});
    }
    return table;
}

void run_inspect(const InspectOptions& options) {
    const Json model = describe_model(options);
    if (options.json) return print_json(model);
    std::cout << printable(options.file) << ": GGUF version " << model["version"] << ", "
              << byte_size(model["file_bytes"]) << (model["parts"] > 1 ? " in " + model["parts"].dump() + " parts" : "")
              << ", " << model["tensors"].size() << " tensors\n\n"
              << metadata_table(model, options.full) << '\n'
              << tensor_table(model) << '\n'
              << totals_table(model);
}

}  // namespace

void add_inspect_command(CLI::App& app) {
    auto [parser, options] = add_command(app, "inspect", "List a GGUF model's metadata and tensors",
                                         "tilewright inspect model.gguf", run_inspect);
    parser.add_option("file", options.file, "A GGUF file, or any part of a split one")->required();
    parser.add_flag("--full", options.full, "Show long arrays and texts whole");
    add_device_option(parser, options.device);
}

}  // namespace tw::cli

#include <array>
#include <iostream>
#include <optional>

#include "cli/command.hpp"
#include "cli/support/api.hpp"
#include "cli/support/file.hpp"
#include "cli/support/lane_grid.hpp"
#include "cli/support/parse.hpp"
#include "cli/support/table.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using Core = Handle<tw_tensor_core, tw_tensor_core_destroy>;
using Scales = Handle<tw_scale_distribution, tw_scale_distribution_destroy>;

/// Indices count every entry, so that they mean the same in every command line.
constexpr uint32_t kWholeList = TW_TENSOR_CORE_ALLOW_TF32;
constexpr int64_t kMostListed = int64_t{1} << 20;
constexpr int64_t kDefaultSteps = 2;
constexpr std::array kOperandNames{"A", "B", "C"};

struct FragmentsOptions {
    bool json = false;
    std::optional<std::string> architecture;
    std::optional<int64_t> index;
    std::optional<std::string> input;
    std::optional<std::string> output;
    std::optional<int64_t> wgmma_columns;
    std::optional<std::string> scales;
    std::string warps = "1x4";
    std::optional<int64_t> block;
    int64_t group = 1;
    int64_t depth_groups = 1;
    std::optional<std::string> svg;

    [[nodiscard]] bool wants_one() const { return index || input || output || wgmma_columns || scales || svg; }
};

const char* type_name(const Core& core, tw_tensor_core_key key) {
    return call(tw_element_name, static_cast<int32_t>(call(tw_tensor_core_get, core, key)));
}

Json describe(const Core& core) {
    const auto get = [&](tw_tensor_core_key key) { return call(tw_tensor_core_get, core, key); };
    const auto text = [&](tw_tensor_core_text_key key) { return call(tw_tensor_core_text, core, key); };
    Json elements = Json::array();
    for (int32_t operand = TW_OPERAND_A; operand <= TW_OPERAND_C; ++operand) {
        elements.push_back(call(tw_fragment_get, core, operand, TW_FRAGMENT_ELEMENTS));
    }
    return {{"name", text(TW_TENSOR_CORE_NAME)},
            {"input", type_name(core, TW_TENSOR_CORE_INPUT_TYPE)},
            {"output", type_name(core, TW_TENSOR_CORE_OUTPUT_TYPE)},
            {"m", get(TW_TENSOR_CORE_M)},
            {"n", get(TW_TENSOR_CORE_N)},
            {"k", get(TW_TENSOR_CORE_K)},
            {"threads", get(TW_TENSOR_CORE_THREADS)},
            {"elements", elements},
            {"opts", text(TW_TENSOR_CORE_OPTS)},
            {"swizzle_a", text(TW_TENSOR_CORE_SWIZZLE_A)},
            {"swizzle_b", text(TW_TENSOR_CORE_SWIZZLE_B)},
            {"pack_a", get(TW_TENSOR_CORE_PACK_A) == 1}};
}

void list_instructions(const FragmentsOptions& options) {
    std::vector<std::string> architectures(tw_architecture_count());
    for (int32_t i = 0; i < tw_architecture_count(); ++i) architectures[i] = call(tw_architecture_name, i);
    if (options.architecture) architectures = {*options.architecture};

    Json list = Json::array();
    Table table({"arch", ">index", "instruction", "input", "output", ">threads", "elements of A, B, C"});
    for (const std::string& architecture : architectures) {
        for (int64_t index = 0; index < call(tw_tensor_core_count, architecture.c_str(), kWholeList); ++index) {
            Json entry{{"arch", architecture}, {"index", index}};
            entry.update(describe(Core(call(tw_tensor_core_at, architecture.c_str(), kWholeList, index))));
            table.add({architecture, std::to_string(index), entry["name"], entry["input"], entry["output"],
                       entry["threads"].dump(), join(entry["elements"].get<std::vector<int64_t>>(), ", ")});
            list.push_back(entry);
        }
    }
    if (options.json) return print_json({{"instructions", list}});
    std::cout << table << "\nAdd --arch and --index, or --arch and --input, to see an instruction's lanes.\n";
}

int32_t usual_output(int32_t input) {
    if (input == TW_ELEMENT_I8) return TW_ELEMENT_I32;
    return input == TW_ELEMENT_I16 || input == TW_ELEMENT_F64 ? input : TW_ELEMENT_F32;
}

Core choose_core(const FragmentsOptions& options) {
    const int32_t input = call(tw_element_find, options.input.value_or("f16").c_str());
    const int32_t output = options.output ? call(tw_element_find, options.output->c_str()) : usual_output(input);
    if (options.wgmma_columns) return Core(call(tw_tensor_core_create_wgmma, *options.wgmma_columns, input, output));
    if (!options.architecture) throw UsageError("--arch or --wgmma is needed to choose an instruction");
    const char* architecture = options.architecture->c_str();
    if (options.index) return Core(call(tw_tensor_core_at, architecture, kWholeList, *options.index));
    return Core(call(tw_tensor_core_select, architecture, kWholeList, input, output));
}

std::string title_of(const Core& core) {
    return std::string(call(tw_tensor_core_text, core, TW_TENSOR_CORE_NAME)) + ", " +
           type_name(core, TW_TENSOR_CORE_INPUT_TYPE) + " to " + type_name(core, TW_TENSOR_CORE_OUTPUT_TYPE) + ", " +
           counted(call(tw_tensor_core_get, core, TW_TENSOR_CORE_THREADS), "lane");
}

/// Null for an operand in shared memory.
Json describe_operand(const Core& core, int32_t operand) {
    const int64_t elements = call(tw_fragment_get, core, operand, TW_FRAGMENT_ELEMENTS);
    if (elements == 0) return nullptr;
    Json lanes = Json::array();
    for (int64_t lane = 0; lane < call(tw_tensor_core_get, core, TW_TENSOR_CORE_THREADS); ++lane) {
        Json& places = lanes.emplace_back();
        for (int64_t e = 0; e < elements; ++e) {
            places.push_back(
                {call(tw_fragment_row, core, operand, lane, e), call(tw_fragment_column, core, operand, lane, e)});
        }
    }
    return {{"bits", call(tw_tensor_core_text, core, TW_TENSOR_CORE_BITS_A + operand)}, {"lanes", lanes}};
}

void show_lanes(const Core& core, const FragmentsOptions& options) {
    if (options.svg) write_file(*options.svg, {draw_lane_maps(core, title_of(core))});
    if (options.json) {
        Json json = describe(core);
        for (int32_t operand = TW_OPERAND_A; operand <= TW_OPERAND_C; ++operand) {
            json[kOperandNames[operand]] = describe_operand(core, operand);
        }
        return print_json(json);
    }
    std::cout << title_of(core) << ". A cell is lane.element.\n";
    for (int32_t operand = TW_OPERAND_A; operand <= TW_OPERAND_C; ++operand) {
        std::cout << '\n' << operand_grid(core, operand);
        const std::string bits = call(tw_tensor_core_text, core, TW_TENSOR_CORE_BITS_A + operand);
        if (!bits.empty()) std::cout << "Bits of the lane; of the element: " << bits << '\n';
    }
}

Json describe_scales(const Scales& scales) {
    const auto get = [&](tw_scale_distribution_key key) { return call(tw_scale_distribution_get, scales, key); };
    if (get(TW_SCALES_THREADS) * get(TW_SCALES_SLOTS) > kMostListed) {
        throw Failure("--json lists at most " + std::to_string(kMostListed) + " slots, and there are " +
                      counted(get(TW_SCALES_THREADS), "thread") + " of " + std::to_string(get(TW_SCALES_SLOTS)));
    }
    Json rows = Json::array();
    Json columns(get(TW_SCALES_THREADS), Json::array());
    for (int64_t slot = 0; slot < get(TW_SCALES_SLOTS); ++slot) {
        rows.push_back(call(tw_scale_distribution_row, scales, slot));
        int64_t thread = 0;
        for (Json& held : columns) held.push_back(call(tw_scale_distribution_column, scales, thread++, slot));
    }
    return {{"regime", regime_name(scales)},
            {"rows", get(TW_SCALES_ROWS)},
            {"columns", get(TW_SCALES_COLUMNS)},
            {"steps", get(TW_SCALES_STEPS)},
            {"threads_per_scale", get(TW_SCALES_THREADS_PER_SCALE)},
            {"row_by_slot", rows},
            {"column_by_thread_and_slot", columns}};
}

void show_scales(const Core& core, const FragmentsOptions& options) {
    const bool on_a = options.scales == "A";
    const std::vector<int64_t> warps = parse_sizes(options.warps, "ACROSSxALONG", "--warps");
    const int64_t extent = call(tw_tensor_core_get, core, on_a ? TW_TENSOR_CORE_M : TW_TENSOR_CORE_N);
    // The library refuses so many warps; the bound only keeps the default from overflowing first.
    const int64_t block =
        options.block.value_or(std::max(kDefaultSteps * extent * std::min(warps[1], kMostListed), options.group));
    const Scales scales(call(tw_scale_distribution_create_for, core, on_a ? TW_OPERAND_A : TW_OPERAND_B, warps[0],
                             warps[1], block, options.group, options.depth_groups));
    const std::string title = title_of(core) + ": " + counted(block, on_a ? "row" : "column") + " of " +
                              (on_a ? "A" : "B") + " in groups of " + std::to_string(options.group);
    // Whatever can be refused is, before anything is written.
    Json json = describe(core);
    if (options.json) json["scales"] = describe_scales(scales);
    if (options.svg) write_file(*options.svg, {draw_scale_map(scales, title)});
    if (options.json) return print_json(json);
    std::cout << title << ".\nLanes run across. A cell is the column of scales that the lane loads.\n\n"
              << scale_grid(scales);
}

void run_fragments(const FragmentsOptions& options) {
    if (!options.wants_one()) return list_instructions(options);
    const Core core = choose_core(options);
    options.scales ? show_scales(core, options) : show_lanes(core, options);
}

}  // namespace

void add_fragments_command(CLI::App& app) {
    auto [parser, options] =
        add_command(app, "fragments", "List tensor-core instructions, and show which lane holds what",
                    "tilewright fragments --arch sm80 --input f16 --svg lanes.svg", run_fragments);
    auto* architecture = parser.add_option("--arch", options.architecture, "Such as sm80, rdna3 or gfx942");
    auto* input = parser.add_option("--input", options.input, "Choose by the type of A and B (default f16)");
    auto* output = parser.add_option("--output", options.output, "And by the type of C (default f32; i32 for i8)");
    auto* index = parser.add_option("--index", options.index, "Choose by the place in the architecture's list");
    index->transform(whole_number(0))->excludes(input, output);
    parser.add_option("--wgmma", options.wgmma_columns, "Choose sm90's wgmma with this many columns")
        ->transform(whole_number(1))
        ->excludes(architecture, index);

    auto* scales =
        parser.add_option("--scales", options.scales, "Show the scales that each thread loads for this operand");
    scales->check(CLI::IsMember({"A", "B"}));
    parser.add_option("--warps", options.warps, "Warps across and along the scaled dimension (default 1x4)")
        ->needs(scales);
    const auto count = [](CLI::Option* option) { return option->transform(whole_number(1)); };
    count(parser.add_option("--block", options.block, "The block's rows of A or columns of B (default two steps)"))
        ->needs(scales);
    count(parser.add_option("--group", options.group, "How many of those share a scale (default 1)"))->needs(scales);
    count(parser.add_option("--depth-groups", options.depth_groups, "Scales along k (default 1)"))->needs(scales);
    parser.add_option("--svg", options.svg, "Draw the lane maps, or the scale map")->type_name("FILE");
}

}  // namespace tw::cli

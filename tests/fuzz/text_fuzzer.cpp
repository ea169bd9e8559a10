// Short strings: devices, tiles, names and descriptors, and text on its way to a terminal or an SVG.
// The first byte chooses which.
#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "cli/support/error.hpp"
#include "cli/support/parse.hpp"
#include "cli/support/svg.hpp"
#include "cli/support/text.hpp"
#include "fuzz/target.hpp"
#include "support/product.hpp"
#include "support/query.hpp"

namespace tw::fuzz {
namespace {

using namespace tw::test;
using TensorCore = Handle<tw_tensor_core, tw_tensor_core_destroy>;

void try_device(const std::string& text) {
    Context context;
    const tw_status status = tw_context_create(text.c_str(), 1, context.out());
    const std::string kind = split(text.c_str(), ":").front();
    if (succeeded(status)) {
        assert_true(kind == "cpu" && query(tw_context_get, context, TW_CONTEXT_IS_GPU) == 0);
    } else {
        assert_true(status == TW_ERR_INVALID_ARGUMENT || status == TW_ERR_OVERFLOW ||
                    (status == TW_ERR_DEVICE && (kind == "cuda" || kind == "hip")));
    }
}

void try_tile(const std::string& text) {
    cli::Mnk tile{};
    try {
        tile = cli::parse_mnk(text, "--tile");
    } catch (const cli::UsageError& error) {
        assert_true(std::string_view(error.what()).starts_with("--tile"));
        return;
    }
    char* end = nullptr;
    assert_int_equal(tile.m, std::strtoull(text.c_str(), &end, 10));
    assert_int_equal(tile.n, std::strtoull(end + 1, &end, 10));
    assert_int_equal(tile.k, std::strtoull(end + 1, &end, 10));
    assert_true(end == text.c_str() + text.size() && std::min({tile.m, tile.n, tile.k}) >= 1);
}

void try_name(const std::string& text) {
    int32_t id = 0;
    if (succeeded(tw_format_find(text.c_str(), &id))) {
        assert_int_equal(strcasecmp(query<const char*>(tw_format_name, id), text.c_str()), 0);
    }
    if (succeeded(tw_element_find(text.c_str(), &id))) {
        assert_string_equal(query<const char*>(tw_element_name, id), text.c_str());
    }
    Handle<tw_tiling, tw_tiling_destroy> tiling;
    succeeded(tw_tiling_create_preset(text.c_str(), tiling.out()));
    int64_t count = 0;
    if (succeeded(tw_tensor_core_count(text.c_str(), 0, &count)) && count > 0) {
        assert_ok(tw_tensor_core_at(text.c_str(), 0, count - 1, TensorCore().out()));
    }
}

/// A descriptor that was accepted holds every element of a matrix in its lanes.
void check_round_trip(const TensorCore& core, int32_t operand) {
    const auto get = [&](int32_t key) { return query(tw_fragment_get, core, operand, key); };
    std::vector<double> matrix(get(TW_FRAGMENT_ROWS) * get(TW_FRAGMENT_COLUMNS));
    std::iota(matrix.begin(), matrix.end(), 1);
    std::vector<double> lanes(get(TW_FRAGMENT_VALUES));
    std::vector<double> gathered(matrix.size());
    assert_ok(tw_fragment_scatter(core, operand, matrix.data(), matrix.size(), lanes.data(), lanes.size()));
    assert_ok(tw_fragment_gather(core, operand, lanes.data(), lanes.size(), gathered.data(), gathered.size()));
    assert_true(gathered == matrix);
    std::vector<int32_t> places(query(tw_tensor_core_get, core, TW_TENSOR_CORE_AXES));
    succeeded(tw_fragment_permutation(core, operand, places.data(), places.size()));
    succeeded(tw_fragment_upcast_axes(core, operand, places.data(), places.size()));
}

/// Seven numbers and three texts, as tw_tensor_core_create() takes them, with commas between.
void try_descriptor(const std::string& text) {
    std::vector<std::string> fields = split(text, ",");
    fields.resize(10);
    const auto number = [&](size_t index) { return cli::parse_integer(fields[index]).value_or(0); };
    TensorCore core;
    if (!succeeded(tw_tensor_core_create("given", number(0), number(1), number(2), number(3), number(4), number(5),
                                         number(6), TW_ELEMENT_F16, TW_ELEMENT_F32, fields[7].c_str(),
                                         fields[8].c_str(), fields[9].c_str(), 0, 1, 1, core.out()))) {
        return;
    }
    for (const int32_t operand : {TW_OPERAND_A, TW_OPERAND_B, TW_OPERAND_C}) check_round_trip(core, operand);
}

std::string descriptor_text(const TensorCore& core) {
    std::vector<int64_t> numbers;
    for (int32_t key = 0; key <= TW_TENSOR_CORE_THREADS; ++key) numbers.push_back(query(tw_tensor_core_get, core, key));
    for (int32_t operand = 0; operand <= TW_OPERAND_C; ++operand) {
        numbers.push_back(query(tw_fragment_get, core, operand, TW_FRAGMENT_ELEMENTS));
    }
    std::string text = cli::join(numbers, ",");
    for (int32_t key = TW_TENSOR_CORE_OPTS; key <= TW_TENSOR_CORE_SWIZZLE_B; ++key) {
        text += std::string(",") + query<const char*>(tw_tensor_core_text, core, key);
    }
    return text;
}

void try_shown_text(const std::string& text) {
    const std::string shown = cli::printable(text);
    check_printable(shown);
    check_printable(cli::shortened(shown, text.size() / 2));
    assert_true(cli::printable(shown) == shown && shown.find("\xE2\x80\xAE") == shown.npos);
    const auto markup = [](const std::string& title) {
        std::string document = cli::Svg(1, 1, title).document();
        std::erase_if(document, [](char c) { return c != '<' && c != '>' && c != '"' && c != '\n'; });
        return document;
    };
    assert_true(markup("a" + text) == markup("a"));
}

constexpr void (*kReaders[])(const std::string&) = {try_device, try_tile, try_name, try_descriptor, try_shown_text};

}  // namespace

std::vector<std::string> seeds() {
    std::vector<std::string> inputs;
    const auto add = [&](auto reader, const std::string& text) {
        inputs.push_back(static_cast<char>(std::ranges::find(kReaders, reader) - kReaders) + text);
    };
    for (const char* device : {"cpu", "cpu:avx2", "cpu:portable", "cuda:0", "hip:1"}) add(try_device, device);
    for (const char* tile : {"128x256x64", "1X01x9223372036854775807"}) add(try_tile, tile);
    for (const char* name : {"q4_K", "bf16", "cpu_avx2_matmul", "sm_86", "sm_90a", "gfx942"}) add(try_name, name);
    add(try_shown_text, "blk.0 \"é€😀\" <b>&\x1b[2J\n\xC0\xAF\xED\xA0\x80");
    for (int32_t index = 0; index < tw_architecture_count(); ++index) {
        const auto* architecture = query<const char*>(tw_architecture_name, index);
        TensorCore core;
        for (int64_t i = 0; tw_tensor_core_at(architecture, 0, i, core.out()) == TW_OK; ++i) {
            add(try_descriptor, descriptor_text(core));
        }
    }
    return inputs;
}

void try_input(std::string_view input) {
    const auto reader = kReaders[take_byte(input) % std::size(kReaders)];
    reader(std::string(input));
}

}  // namespace tw::fuzz

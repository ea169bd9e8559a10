#include <iostream>

#include "cli/command.hpp"
#include "cli/support/api.hpp"
#include "cli/support/table.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

struct InfoOptions {
    bool json = false;
};

Json describe_formats() {
    Json formats = Json::array();
    for (int32_t index = 0; index < tw_format_count(); ++index) {
        const int32_t format = call(tw_format_at, index);
        if (call(tw_format_get, format, TW_FORMAT_CAN_DEQUANTIZE) == 0) continue;
        formats.push_back({{"name", call(tw_format_name, format)},
                           {"id", format},
                           {"block_weights", call(tw_format_get, format, TW_FORMAT_BLOCK_WEIGHTS)},
                           {"block_bytes", call(tw_format_get, format, TW_FORMAT_BLOCK_BYTES)}});
    }
    return formats;
}

void run_info(const InfoOptions& options) {
    const Json formats = describe_formats();
    if (options.json) return print_json({{"version", tw_version()}, {"formats", formats}});
    Table table({"format", ">id", ">block weights", ">block bytes"});
    for (const Json& format : formats) {
        table.add({format["name"], format["id"].dump(), format["block_weights"].dump(), format["block_bytes"].dump()});
    }
    std::cout << "tilewright " << tw_version() << "\n\n" << table;
}

}  // namespace

void add_info_command(CLI::App& app) {
    add_command(app, "info", "Show the devices and the formats that they run", "tilewright info --json", run_info);
}

}  // namespace tw::cli

#include "support/gguf_builder.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "support/check.hpp"

namespace tw::test {
namespace {

void pad(std::string& bytes, uint64_t alignment) {
    bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
}

}  // namespace

GgufBuilder& GgufBuilder::entry(const std::string& name, uint32_t type, const std::string& value) {
    ++entry_count;
    entries += gguf_string(name) + little_endian(type) + value;
    return *this;
}

GgufBuilder& GgufBuilder::tensor(const std::string& name, const std::vector<uint64_t>& sizes, int32_t format,
                                 const std::string& bytes) {
    pad(data, alignment);
    tensor_at(name, sizes, format, data.size());
    data += bytes;
    return *this;
}

GgufBuilder& GgufBuilder::tensor_at(const std::string& name, const std::vector<uint64_t>& sizes, int32_t format,
                                    uint64_t offset) {
    ++tensor_count;
    tensors += gguf_string(name) + little_endian(static_cast<uint32_t>(sizes.size()));
    for (const uint64_t size : sizes) tensors += little_endian(size);
    tensors += little_endian(format, offset);
    return *this;
}

GgufBuilder& GgufBuilder::split(uint16_t index, uint16_t count, int32_t all_tensors) {
    return entry("split.no", TW_GGUF_U16, little_endian(index))
        .entry("split.count", TW_GGUF_U16, little_endian(count))
        .entry("split.tensors.count", TW_GGUF_I32, little_endian(all_tensors));
}

std::string GgufBuilder::bytes() const {
    std::string file = "GGUF" + little_endian(version, tensor_count, entry_count) + entries + tensors;
    if (!data.empty()) pad(file, alignment);
    return file + data;
}

TemporaryFolder::TemporaryFolder() : folder_(std::filesystem::temp_directory_path() / "tilewright tést XXXXXX") {
    assert_non_null(mkdtemp(folder_.data()));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, const std::string& bytes) {
    std::filesystem::remove(path(name));
    assert_true((std::ofstream(path(name), std::ios::binary) << bytes << std::flush).good());
    return path(name);
}

}  // namespace tw::test

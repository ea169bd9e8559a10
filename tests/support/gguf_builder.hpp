// Writes GGUF files, well formed or not, into a folder that removes itself. Shares no code with the library.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tilewright/gguf.h"

namespace tw::test {

template <class... Numbers>
std::string little_endian(Numbers... numbers) {
    return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

inline std::string gguf_string(const std::string& text) {
    return little_endian(uint64_t{text.size()}) + text;
}

/// What comes before an array's elements.
inline std::string gguf_array(uint32_t type, uint64_t count) {
    return little_endian(type, count);
}

struct GgufBuilder {
    uint32_t version = 3;
    uint64_t alignment = 32;
    uint64_t entry_count = 0;
    uint64_t tensor_count = 0;
    std::string entries = {};
    std::string tensors = {};
    std::string data = {};

    GgufBuilder& entry(const std::string& name, uint32_t type, const std::string& value);

    /// Lists a tensor and appends its bytes to the data.
    GgufBuilder& tensor(const std::string& name, const std::vector<uint64_t>& sizes, int32_t format,
                        const std::string& bytes);

    /// Only lists a tensor.
    GgufBuilder& tensor_at(const std::string& name, const std::vector<uint64_t>& sizes, int32_t format,
                           uint64_t offset);

    /// Marks the file as part `index`, from 0, of a split model.
    GgufBuilder& split(uint16_t index, uint16_t count, int32_t all_tensors);

    [[nodiscard]] std::string bytes() const;
};

class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] std::string path(const std::string& name) const { return folder_ + "/" + name; }

    /// Makes a new file, so that a mapping of an older one of the name stays whole. Returns its path.
    std::string write(const std::string& name, const std::string& bytes);

private:
    std::string folder_;
};

}  // namespace tw::test

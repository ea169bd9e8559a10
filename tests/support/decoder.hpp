// Decodes weights to float64, one at a time, from GGUF's description of each format. Shares no code with the library.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tw::test {

struct KnownFormat {
    int32_t id;
    int block_weights;
    int block_bytes;
    /// Where a block keeps the half that scales it, and the half that offsets it; -1 if it has no such half.
    int scale_at;
    int offset_at;
    double (*weight)(const uint8_t* block, int index);

    [[nodiscard]] int64_t row_bytes(int64_t k) const { return k / block_weights * block_bytes; }
    [[nodiscard]] std::vector<double> decode(std::span<const uint8_t> blocks) const;
};

std::span<const KnownFormat> known_formats();

/// Throws if the format is not among them.
const KnownFormat& known_format(int32_t id);

}  // namespace tw::test

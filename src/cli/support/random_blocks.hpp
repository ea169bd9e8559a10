// Random weights in any format that can be decoded, for benchmarks and tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "cli/support/api.hpp"

namespace tw::cli {

/// Quantised Gaussian weights, or without a quantiser random bytes whose weights are finite and of a usual size.
inline std::vector<uint8_t> random_blocks(int32_t format, int64_t n, int64_t k, uint64_t seed = 0) {
    constexpr size_t kPoolBlocks = 512;
    const auto block_bytes = static_cast<size_t>(call(tw_format_get, format, TW_FORMAT_BLOCK_BYTES));
    std::vector<float> decoded(call(tw_format_get, format, TW_FORMAT_BLOCK_WEIGHTS));
    const auto is_usual = [&](const uint8_t* block) {
        check(tw_dequantize(format, block, block_bytes, decoded.data(), decoded.size()));
        double squares = 0;
        for (const double weight : decoded) squares += weight * weight;
        const double size = std::sqrt(squares / static_cast<double>(decoded.size()));
        return size > 0.01 && size < 0.1;
    };

    std::mt19937_64 random(k + (seed << 32));
    std::normal_distribution<float> normal(0, 0.02F);
    std::vector<uint8_t> pool(kPoolBlocks * block_bytes);
    for (size_t at = 0; at < pool.size(); at += block_bytes) {
        if (call(tw_format_get, format, TW_FORMAT_CAN_QUANTIZE) != 0) {
            std::ranges::generate(decoded, [&] { return normal(random); });
            check(tw_quantize(format, decoded.data(), decoded.size(), &pool[at], block_bytes));
            continue;
        }
        do {
            std::generate_n(&pool[at], block_bytes, std::ref(random));
        } while (!is_usual(&pool[at]));
    }
    std::vector<uint8_t> blocks(call(tw_format_bytes, format, n, k));
    for (size_t at = 0; at < blocks.size(); at += block_bytes) {
        std::copy_n(&pool[random() % kPoolBlocks * block_bytes], block_bytes, &blocks[at]);
    }
    return blocks;
}

}  // namespace tw::cli

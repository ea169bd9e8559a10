// Models far larger than real ones, and the memory that opening one takes. For a test and a benchmark.
#pragma once

#include <malloc.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <utility>

#include "gguf/limits.hpp"
#include "support/check.hpp"
#include "support/gguf_builder.hpp"
#include "tilewright/format.h"

namespace tw::test {

inline constexpr int64_t kRealTokens = 250'000;
inline constexpr int64_t kRealTensors = 1'000;

/// A large real model's tokens, as many merges, and its tensors, all `scale` times over.
inline std::string write_scaled_model(TemporaryFolder& folder, int64_t scale) {
    std::string tokens = gguf_array(TW_GGUF_STRING, scale * kRealTokens);
    for (int64_t i = 0; i < scale * kRealTokens; ++i) tokens += gguf_string(std::to_string(1'000'000'000 + i));
    GgufBuilder builder;
    builder.entry("tokens", TW_GGUF_ARRAY, tokens).entry("merges", TW_GGUF_ARRAY, tokens);
    for (int64_t i = 0; i < scale * kRealTensors; ++i) {
        builder.tensor("blk." + std::to_string(i) + ".ffn_up.weight", {1}, TW_FORMAT_I64, little_endian(i));
    }
    return folder.write("scaled.gguf", builder.bytes());
}

/// As many tensors and entries as are allowed, with names of the greatest length that differ only at their ends, and
/// empty strings for the rest of the header. The last check refuses it, since two tensors have one name.
inline std::string write_model_at_every_limit(TemporaryFolder& folder) {
    const auto name = [](int64_t index) {
        constexpr int64_t kShuffle = 7919;
        const std::string digits = std::to_string(index * kShuffle % (gguf::kMaxTensors - 1));
        return std::string(gguf::kMaxNameBytes - digits.size(), 'n') + digits;
    };
    GgufBuilder builder;
    for (int64_t i = 1; i < gguf::kMaxEntries; ++i) builder.entry(name(i), TW_GGUF_U8, "x");
    for (int64_t i = 0; i < gguf::kMaxTensors; ++i) builder.tensor_at(name(i), {1}, TW_FORMAT_F32, 0);
    const std::string tensors = std::exchange(builder.tensors, {});
    constexpr size_t kSpare = 64;
    const size_t strings = (gguf::kMaxHeaderBytes - builder.bytes().size() - tensors.size() - kSpare) / 8;
    const std::string start = builder.entry("a", TW_GGUF_ARRAY, gguf_array(TW_GGUF_STRING, strings)).bytes();
    // The strings are a hole in the file.
    const std::string path = folder.write("limits.gguf", start);
    std::filesystem::resize_file(path, start.size() + 8 * strings);
    assert_true((std::ofstream(path, std::ios::app) << tensors << std::string(kSpare, 'x') << std::flush).good());
    return path;
}

/// A split model whose parts each have a header of 16 KiB. The last check refuses it, since a tensor is missing.
inline std::string write_parts(TemporaryFolder& folder, uint16_t parts) {
    const auto padded = [](int number) { return std::to_string(100'000 + number).substr(1); };
    std::string path;
    for (uint16_t index = 0; index < parts; ++index) {
        constexpr size_t kStrings = 2048;
        constexpr size_t kFileBytes = 65536;
        GgufBuilder part;
        part.split(index, parts, 1).entry("a", TW_GGUF_ARRAY, gguf_array(TW_GGUF_STRING, kStrings));
        path = folder.write("m-" + padded(index + 1) + "-of-" + padded(parts) + ".gguf", part.bytes());
        std::filesystem::resize_file(path, kFileBytes);
    }
    return path;
}

/// How far the process's resident memory rose while `work` ran, mapped pages of files included.
template <class Work>
int64_t peak_growth_bytes(const Work& work) {
    const auto peak = [] {
        std::ifstream status("/proc/self/status");
        std::string word;
        while (status >> word && word != "VmHWM:") {
        }
        int64_t kib = 0;
        assert_true((status >> kib).good());
        return kib * 1024;
    };
    malloc_trim(0);
    constexpr const char* kResetPeak = "5";
    assert_true((std::ofstream("/proc/self/clear_refs") << kResetPeak << std::flush).good());
    const int64_t before = peak();
    work();
    return peak() - before;
}

}  // namespace tw::test

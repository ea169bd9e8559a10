// What a model may ask of the reader. Together the limits keep a refusal under a second and within 256 MB.
#pragma once

#include <cstdint>

namespace tw::gguf {

/// All that comes before the tensors' data, over all parts. A vocabulary of 250,000 tokens takes about 12 MiB.
inline constexpr int64_t kMaxHeaderBytes = int64_t{160} << 20;
inline constexpr int64_t kMaxTensors = 131072;
inline constexpr int64_t kMaxEntries = 65536;
inline constexpr int64_t kMaxNameBytes = 256;
inline constexpr int64_t kMaxParts = 10000;
inline constexpr int64_t kMaxAlignment = int64_t{1} << 30;
inline constexpr int kMaxArrayDepth = 8;
inline constexpr int kMaxRank = 4;

/// What the parts read so far have left of the limits that they share.
struct Budget {
    int64_t header_bytes = kMaxHeaderBytes;
    int64_t tensors = kMaxTensors;
    int64_t entries = kMaxEntries;
};

}  // namespace tw::gguf

#include "cli/support/random.hpp"

#include <unistd.h>

#include <algorithm>
#include <random>
#include <string>

#include "cli/support/error.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {

void require_memory(int64_t count, int64_t bytes_each, const std::string& what) {
    // Linux grants more memory than it has and kills the process that uses it, so refuse first.
    const int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    if (bytes_each > 0 && count > memory / bytes_each) {
        throw Failure(what + " do not fit this machine's " + byte_size(memory) + " of memory");
    }
}

size_t checked_float_count(int64_t rows, int64_t columns) {
    constexpr int64_t kFloatBytes = sizeof(float);
    require_memory(rows, std::min(columns, INT64_MAX / kFloatBytes) * kFloatBytes,
                   std::to_string(rows) + " x " + std::to_string(columns) + " floats");
    return rows * columns;
}

std::vector<float> random_matrix(int64_t rows, int64_t columns, uint64_t seed) {
    std::vector<float> values(checked_float_count(rows, columns));
    std::mt19937_64 engine(seed);
    std::normal_distribution<float> normal;
    for (float& value : values) value = normal(engine);
    return values;
}

std::vector<float> random_addends(int64_t rows, int64_t columns, uint64_t seed) {
    constexpr float kSize = 0.02F;
    std::vector<float> values = random_matrix(rows, columns, seed);
    for (float& value : values) value *= kSize;
    return values;
}

}  // namespace tw::cli

#include "cpu/timing.hpp"

#include <atomic>
#include <cstring>

#include "cpu/pages.hpp"

namespace tw::cpu {
namespace {

double read_limit(const InstructionSet& isa, Team& team, int32_t threads) {
    constexpr int32_t kChunks = 1024;
    constexpr size_t kChunkBytes = size_t{512} << 10;
    const Pages pages(kChunks * kChunkBytes);
    const auto chunk = [&](int32_t index) { return std::span(pages.data() + index * kChunkBytes, kChunkBytes); };
    team.for_each(threads, kChunks, [&](int32_t index) { std::memset(chunk(index).data(), 1, kChunkBytes); });

    // Some cores read fastest when left to their own prefetcher, and some when told.
    double least = std::numeric_limits<double>::infinity();
    for (const int64_t prefetch : {0, 8192}) {
        const auto read = [&](int32_t index) { isa.read_probe(chunk(index), prefetch); };
        least = std::min(least, least_seconds([&] { team.for_each(threads, kChunks, read); }));
    }
    return static_cast<double>(pages.size()) / least;
}

double multiply_limit(bool exact, const InstructionSet& isa, Team& team, int32_t threads) {
    constexpr int64_t kRounds = 1 << 20;
    std::atomic<int64_t> operations = 0;
    const double seconds = least_seconds([&] {
        operations = 0;
        team.for_each(threads, threads, [&](int32_t /*item*/) { operations += isa.multiply_probe(kRounds, exact); });
    });
    return static_cast<double>(operations) / seconds;
}

}  // namespace

double measure_limit(tw_limit limit, const InstructionSet& isa, Team& team, int32_t threads) {
    if (limit == TW_LIMIT_READ) return read_limit(isa, team, threads);
    return multiply_limit(limit == TW_LIMIT_EXACT_MULTIPLY, isa, team, threads);
}

}  // namespace tw::cpu

// A record of the segments that a run really computed.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <tuple>
#include <vector>

#include "schedule/table.hpp"

namespace tw {

class Trace {
public:
    using Row = std::array<int64_t, kScheduleTableColumns>;

    explicit Trace(int64_t capacity) : entries_(static_cast<size_t>(capacity)) {}

    /// From any thread. Rows past the capacity are only counted.
    void record(const Row& row) {
        const size_t turn = count_.fetch_add(1, std::memory_order_relaxed);
        if (turn < entries_.size()) entries_[turn] = {row[0], turn, row};
    }

    [[nodiscard]] bool is_exactly_full() const { return count_ == entries_.size(); }

    /// In order of worker, and within a worker in the order that it ran them.
    void write(int64_t* table) {
        std::sort(entries_.begin(), entries_.end());
        for (const auto& [worker, turn, row] : entries_) table = std::copy(row.begin(), row.end(), table);
    }

private:
    std::vector<std::tuple<int64_t, size_t, Row>> entries_;
    std::atomic<size_t> count_{0};
};

}  // namespace tw

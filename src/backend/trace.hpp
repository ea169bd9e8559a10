// A record of the segments that a run really computed.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "schedule/table.hpp"

namespace tw {

class Trace {
public:
    using Row = std::array<int64_t, kScheduleTableColumns>;

    explicit Trace(int64_t capacity) : rows_(static_cast<size_t>(capacity)) {}

    /// From any thread. Rows past the capacity are only counted.
    void record(const Row& row) {
        const size_t index = count_.fetch_add(1, std::memory_order_relaxed);
        if (index < rows_.size()) rows_[index] = row;
    }

    [[nodiscard]] bool is_exactly_full() const { return count_ == rows_.size(); }

    /// In order of worker, and within a worker in the order that it ran them.
    std::span<const Row> sorted() {
        std::stable_sort(rows_.begin(), rows_.end(), [](const Row& a, const Row& b) { return a[0] < b[0]; });
        return rows_;
    }

private:
    std::vector<Row> rows_;
    std::atomic<size_t> count_{0};
};

}  // namespace tw

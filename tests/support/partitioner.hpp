// A tw_partitioner, with its queries as expressions.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "layout/tile.hpp"
#include "support/check.hpp"
#include "support/handle.hpp"
#include "support/query.hpp"
#include "tilewright/partitioner.h"

namespace tw::test {

class PartitionerOptions : public Handle<tw_partitioner_options, tw_partitioner_options_destroy> {
public:
    PartitionerOptions(std::initializer_list<std::pair<tw_partitioner_option, int64_t>> values = {}) {
        assert_ok(tw_partitioner_options_create(out()));
        for (const auto& [key, value] : values) assert_ok(tw_partitioner_options_set(*this, key, value));
    }
};

class Partitioner : public Handle<tw_partitioner, tw_partitioner_destroy> {
public:
    Partitioner() = default;
    Partitioner(Tile problem, Tile tile, int32_t units, const tw_partitioner_options* options = nullptr) {
        assert_ok(create(problem, tile, units, options));
    }

    tw_status create(Tile problem, Tile tile, int32_t units, const tw_partitioner_options* options = nullptr) {
        return tw_partitioner_create(problem.m, problem.n, problem.k, tile.m, tile.n, tile.k, units, options, out());
    }

    /// The result of a query whose last parameter is `int64_t* out`.
    template <class Getter, class... Arguments>
    [[nodiscard]] int64_t ask(Getter getter, Arguments... arguments) const {
        return query(getter, *this, arguments...);
    }

    [[nodiscard]] int64_t get(tw_partitioner_key key) const { return ask(tw_partitioner_get, key); }
    [[nodiscard]] int64_t worker(int64_t index, tw_worker_key key) const {
        return ask(tw_partitioner_worker_get, index, key);
    }
    [[nodiscard]] int64_t tile(int64_t index, tw_output_tile_key key) const {
        return ask(tw_partitioner_tile_get, index, key);
    }
    [[nodiscard]] int64_t iteration(int64_t index, tw_iteration_key key) const {
        return ask(tw_partitioner_iteration_get, index, key);
    }
    [[nodiscard]] int64_t workspace(tw_workspace_key key) const {
        return ask(tw_partitioner_workspace, sizeof(float), key);
    }

    [[nodiscard]] double estimate(tw_estimate_key key) const {
        return query<double>(tw_partitioner_estimate, *this, key);
    }

    [[nodiscard]] std::vector<int64_t> table() const {
        std::vector<int64_t> rows(get(TW_PARTITIONER_SEGMENTS) * TW_SEGMENT_COLUMNS);
        assert_ok(tw_partitioner_export(*this, rows.data(), rows.size()));
        return rows;
    }
};

}  // namespace tw::test

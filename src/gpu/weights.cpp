#include "gpu/weights.hpp"

#include <algorithm>

#include "gpu/entries.hpp"
#include "gpu/planner.hpp"
#include "gpu/resources.hpp"

namespace tw::gpu {
namespace {

using runtime::own_stream;

/// Adds the rows to `measures`, which is on the card. They must start a strip.
void queue_measuring(const BlockRows& rows, MatrixMeasures* measures) {
    runtime::launch(
        {measure_entry(rows.format), ceil_div(rows.rows, kUnitRows), kHelperThreads, 0, false, own_stream()},
        {&rows, &measures});
}

}  // namespace

void require_reachable(const runtime::Gpu& gpu, const void* address, const char* name) {
    require(runtime::is_reachable(address), name, " is not in memory that ", gpu.description.device, " can reach");
}

GpuWeights::GpuWeights(const runtime::Gpu& gpu, const WeightsDescription& weights, const SourceRows& source)
    : gpu_(gpu), description_(weights) {
    check_sides({0, weights.rows(), weights.k});
    MatrixMeasures measures;
    const runtime::Allocation on_card = runtime::allocate_scratch(gpu, sizeof measures, "packing");
    auto* const measured = reinterpret_cast<MatrixMeasures*>(on_card.get());
    runtime::copy(measured, &measures, sizeof measures, own_stream());

    const BlockRows all{source.first, source.stride, source.row_bytes, weights.rows(), weights.format};
    if (weights.borrowed) {
        require_reachable(gpu, source.first, "a borrowed matrix");
        borrowed_ = all;
        for_each_run(all, all.rows,
                     [&](const BlockRows& rows, int64_t /*offset*/) { queue_measuring(rows, measured); });
    } else {
        packed_ = runtime::allocate(gpu, packed_bytes(weights), "the weights");
        pack_in_pieces(all, measured);
    }
    runtime::copy(&measures, measured, sizeof measures, own_stream());
    runtime::synchronise(own_stream());
    scaling_ = Scaling(weights.format, measures);
}

size_t GpuWeights::held_bytes() const {
    return description_.borrowed ? 0 : packed_bytes(description_);
}

/// Calls visit(rows, offset of their strips) for runs of rows that start a strip. `most_rows` is whole strips, or all.
template <class Visit>
void GpuWeights::for_each_run(const BlockRows& all, int64_t most_rows, const Visit& visit) const {
    const int64_t unbroken = description_.n % kUnitRows == 0 ? all.rows : description_.n;
    int64_t offset = 0;
    for (int64_t first = 0; first < all.rows;) {
        const int64_t rows = std::min(most_rows, unbroken - first % unbroken);
        visit(BlockRows{all.bytes + first * all.stride, all.stride, all.row_bytes, rows, all.format}, offset);
        first += rows;
        offset += ceil_div(rows, kUnitRows) * strip_bytes(description_);
    }
}

/// The blocks pass through a small buffer, so loading needs little more memory than the matrix keeps.
void GpuWeights::pack_in_pieces(const BlockRows& all, MatrixMeasures* measured) {
    constexpr int64_t kPieceBytes = int64_t{16} << 20;
    const int64_t piece_rows = std::min(round_up(ceil_div(kPieceBytes, all.row_bytes), kUnitRows), all.rows);
    const runtime::Allocation piece = runtime::allocate_scratch(gpu_, piece_rows * all.row_bytes, "packing");
    for_each_run(all, piece_rows, [&](const BlockRows& rows, int64_t offset) {
        runtime::copy_rows(piece.get(), rows, own_stream());
        const BlockRows copy{piece.get(), rows.row_bytes, rows.row_bytes, rows.rows, rows.format};
        queue_packing(copy, packed_.get() + offset, own_stream());
        queue_measuring(copy, measured);
    });
}

void GpuWeights::queue_packing(const BlockRows& rows, std::byte* strips, void* stream) const {
    constexpr int64_t kBlocksPerUnit = 16;
    const int64_t units =
        ceil_div(rows.rows, kUnitRows) * ceil_div(rows.row_bytes * kUnitRows, unit_bytes(rows.format));
    const int64_t blocks =
        std::min(ceil_div(units, kHelperThreads / gpu_.card.lanes), gpu_.card.units * kBlocksPerUnit);
    runtime::launch({pack_entry(rows.format), blocks, kHelperThreads, 0, false, stream}, {&rows, &strips});
}

void GpuWeights::queue_borrowed_packing(std::byte* strips, void* stream) const {
    for_each_run(borrowed_, borrowed_.rows,
                 [&](const BlockRows& rows, int64_t offset) { queue_packing(rows, strips + offset, stream); });
}

void GpuWeights::queue_lookup(const Lookup& lookup) const {
    constexpr int32_t kBlocksPerUnit = 16;
    const RowLookup arguments{.strips = strips(),
                              .sizes = packed_sizes(description_),
                              .borrowed = borrowed_,
                              .rows = static_cast<int32_t>(description_.rows()),
                              .expert_rows = FastDivisor(static_cast<int32_t>(description_.n)),
                              .k = static_cast<int32_t>(description_.k),
                              .ids = lookup.ids,
                              .count = lookup.count,
                              .y = {lookup.y, lookup.y_stride, lookup.y_type}};
    runtime::launch({look_up_entry(description_.format), std::min(lookup.count, gpu_.card.units * kBlocksPerUnit),
                     kHelperThreads, 0, false, lookup.stream},
                    {&arguments});
}

void GpuWeights::look_up(const Lookup& lookup) const {
    const runtime::Scope scope(gpu_);
    require_reachable(gpu_, lookup.ids, "ids");
    require_reachable(gpu_, lookup.y, "y");
    queue_lookup(lookup);
}

void GpuWeights::look_up_on_host(const Lookup& lookup) const {
    const runtime::Scope scope(gpu_);
    const size_t ids_bytes = lookup.count * sizeof(int32_t);
    const size_t y_bytes = extent_bytes(lookup.count, lookup.y_stride, description_.k, lookup.y_type);
    const runtime::Allocation ids = runtime::allocate_scratch(gpu_, ids_bytes, "ids");
    const runtime::Allocation y = runtime::allocate_scratch(gpu_, y_bytes, "y");
    runtime::copy(ids.get(), lookup.ids, ids_bytes, own_stream());
    queue_lookup({reinterpret_cast<const int32_t*>(ids.get()), lookup.count, y.get(), lookup.y_type, lookup.y_stride,
                  own_stream()});
    runtime::copy(lookup.y, y.get(), y_bytes, own_stream());
    runtime::synchronise(own_stream());
}

}  // namespace tw::gpu

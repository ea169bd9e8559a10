// A block's work, taken from the schedule, and where its sums go.
//
// A segment that covers its tile stores Y. Any other stores f32 partial sums, which a later launch adds in k order. So
// no block ever waits for another, and the workspace needs no counters and no clearing.
#pragma once

#include "formats/q4_k.hpp"
#include "gpu/arguments.hpp"
#include "gpu/codecs/unit.cuh"

namespace tw::gpu {

/// The last member whose `start` is at most `column`. Unrolled, this would cost the products registers.
TW_DEVICE int member_with(const Members& members, int32_t Member::* start, int column) {
    int member = 0;
#pragma unroll 1
    while (member + 1 < members.count && column >= members.at[member + 1].*start) ++member;
    return member;
}

/// The part of a tile that lies within one matrix and within X.
struct TileBounds {
    int first_token;  ///< In X.
    int first_y_row;
    int tokens;
    int expert;  ///< Negative if the ids name none.
    int member;
    int first_row;
    int rows;
    bool is_last;    ///< Of all that this block visits.
    bool is_repeat;  ///< Another block has the same tile.

    /// For shared memory, which takes no initialiser.
    TileBounds() = default;

    TW_DEVICE TileBounds(const Product& product, TilePosition at)
        : expert(0), member(0), is_last(false), is_repeat(false) {
        const Members& members = product.members;
        member = member_with(members, &Member::first_tile_column, at.column);
        first_row = (at.column - members.at[member].first_tile_column) * members.tile_rows;
        rows = lesser(members.at[member].rows - first_row, members.tile_rows);
        const auto tile_tokens = static_cast<int>(product.schedule.tile().m);
        first_y_row = first_token = at.row * tile_tokens;
        tokens = lesser(product.x_rows - first_token, tile_tokens);
        if (product.routes.ids != nullptr) follow(product.routes, at.row);
    }

    TW_DEVICE int strips() const { return static_cast<int>(ceil_div<unsigned>(rows, kUnitRows)); }

private:
    /// An earlier kernel wrote the ids, so an expert's weights cannot be fetched across the gap between launches.
    TW_DEVICE void follow(const Routes& routes, int tile_row) {
        wait_for_previous_kernel();
        if (routes.groups == nullptr) {
            const int id = load_fresh_scalar(routes.ids + tile_row);
            expert = id < routes.experts ? id : -1;
            first_token = routes.per_token.quotient(tile_row);
            tokens = 1;
            return;
        }
        const Vector group = load_fresh(routes.groups + tile_row);
        const auto field = [&](size_t offset) { return static_cast<int>(group.words[offset / sizeof(int32_t)]); };
        expert = field(offsetof(ExpertGroup, expert));
        first_y_row = first_token = field(offsetof(ExpertGroup, first));
        tokens = field(offsetof(ExpertGroup, count));
    }
};

/// A segment's bounds once more. Opaque, or they and the stores' addresses would be held in registers across a loop.
TW_DEVICE TileBounds bounds_afresh(const Product& product, const Segment& segment) {
    return {product, product.schedule.position(opaque(segment.tile))};
}

/// Calls visit(segment, bounds) for all of this block's segments. A grid smaller than the schedule's is persistent. In
/// a larger one the extra blocks repeat the work of others; see grid_blocks().
template <class Visit>
TW_DEVICE void for_each_segment(const Product& product, const Visit& visit) {
    const Schedule& schedule = product.schedule;
    const auto workers = static_cast<unsigned>(schedule.workers());
    unsigned worker = block_index();
    while (worker >= workers) worker -= workers;
    for (; worker < workers; worker += block_count()) {
        for (Segments rest = schedule.segments(static_cast<int>(worker)); !rest.empty();) {
            const Segment segment = *rest;
            TileBounds bounds(product, {segment.tile_row, segment.tile_column});
            // The groups that the ids left empty come last.
            if (bounds.tokens == 0) return;
            bounds.is_last = (++rest).empty() && worker + block_count() >= workers;
            bounds.is_repeat = static_cast<unsigned>(block_index()) >= workers;
            visit(segment, bounds);
        }
    }
}

TW_DEVICE int lead_stages(const Product& product, const TileBounds& bounds) {
    return bounds.is_last ? product.pipeline.lead_stages : INT32_MIN;
}

/// Lets the next kernel start if this block is near enough to its end; see Pipeline. Every warp must come to call it.
TW_DEVICE void hand_over(const Product& product, const TileBounds& bounds, int unfetched_stages) {
    if (unfetched_stages <= lead_stages(product, bounds)) let_next_kernel_start();
}

/// For the top of a kernel that calls hand_over().
TW_DEVICE void hand_over_if_untimed(const Product& product) {
    if (product.pipeline.lead_stages == Pipeline::kUntimed) let_next_kernel_start();
}

/// The segment's first unit of one of the tile's strips. Strips past the matrix repeat its last one. A paired gate asks
/// for its up matrix too.
TW_DEVICE const std::byte* first_unit(const Product& product, const Segment& segment, const TileBounds& bounds,
                                      int strip, bool of_up = false) {
    const Member& matrix = product.members.at[of_up ? 1 : bounds.member];
    const unsigned before = greater(bounds.expert, 0) * ceil_div<unsigned>(matrix.rows, kUnitRows);
    const int64_t in_matrix = before + bounds.first_row / kUnitRows + lesser(strip, bounds.strips() - 1);
    const PackedMatrix& weights = product.weights;
    return matrix.strips + (in_matrix * weights.strip_bytes + int64_t{segment.first_step} * weights.unit_bytes);
}

/// The sizes of a matrix's units, as constants where the group allows.
template <Group Formats>
struct UnitSizes {
    static constexpr bool kHasTails = has_tails(Formats);

    static TW_DEVICE int whole_bytes(const PackedMatrix& weights) {
        return Formats == Group::kQ4K ? kUnitRows * static_cast<int>(sizeof(BlockQ4K)) : weights.unit_bytes;
    }

    static TW_DEVICE int couples(const PackedMatrix& weights, int step) {
        return kHasTails ? lesser(weights.couples - step * kStepCouples, kStepCouples) : kStepCouples;
    }

    static TW_DEVICE int bytes(const PackedMatrix& weights, int step) {
        return kHasTails ? whole_bytes(weights) / kStepCouples * couples(weights, step) : whole_bytes(weights);
    }

    /// The slices of X from a k-step on. The product takes any further ones for zeros.
    static TW_DEVICE int slices_left(const PackedMatrix& weights, int step) {
        return (weights.couples + 1) / kSliceCouples - step * kStepSlices;
    }
};

enum class Store { kPairs, kSingles, kAtomic };

/// Row-major memory for a tile's sums.
struct Destination {
    std::byte* first;
    int64_t stride;
    tw_type type;
    int rows;
    bool adds;

    static TW_DEVICE Destination in_y(const Product& product, const TileBounds& bounds, bool adds) {
        const Results& y = product.y;
        const int column = product.members.at[bounds.member].first_y_column + bounds.first_row;
        const int64_t offset = (bounds.first_y_row * y.stride + column) * (y.type == TW_TYPE_F32 ? 4 : 2);
        return {static_cast<std::byte*>(y.data) + offset, y.stride, y.type, bounds.rows, adds};
    }

    static TW_DEVICE Destination in_slot(const Product& product, int slot, bool adds) {
        const Tile tile = product.schedule.tile();
        return {reinterpret_cast<std::byte*>(product.y.partials + slot * tile.m * tile.n), tile.n, TW_TYPE_F32,
                static_cast<int>(tile.n), adds};
    }

    static TW_DEVICE Destination of(const Product& product, const Segment& segment, const TileBounds& bounds) {
        if (segment.slot != kNoSlot) return in_slot(product, segment.slot, false);
        const bool adds = !segment.covers_whole_tile();
        if (adds && product.y.type != TW_TYPE_F32) return in_slot(product, segment.tile, true);
        return in_y(product, bounds, adds);
    }

    /// Calls body(store) once. store(token, row, first, second) takes an even row, and drops what lies past `rows`.
    /// Choosing here keeps the branches out of the body's unrolled loops.
    template <class Body>
    TW_DEVICE void write(const Body& body) const {
        if (adds) {
            write_as<TW_TYPE_F32, Store::kAtomic>(body);
        } else if (type == TW_TYPE_F32) {
            write_typed<TW_TYPE_F32>(body);
        } else if (type == TW_TYPE_F16) {
            write_typed<TW_TYPE_F16>(body);
        } else {
            write_typed<TW_TYPE_BF16>(body);
        }
    }

private:
    template <tw_type Type, class Body>
    TW_DEVICE void write_typed(const Body& body) const {
        const auto elements = static_cast<int64_t>(reinterpret_cast<uintptr_t>(first) / sizeof(Element<Type>));
        if (((elements | stride | rows) & 1) == 0) {
            write_as<Type, Store::kPairs>(body);
        } else {
            write_as<Type, Store::kSingles>(body);
        }
    }

    template <tw_type Type, Store How, class Body>
    TW_DEVICE void write_as(const Body& body) const {
        body([this](int token, int row, float low, float high) {
            if (row >= rows) return;
            Element<Type>* to = reinterpret_cast<Element<Type>*>(first) + (token * stride + row);
            assume_global(to);
            const bool both = row + 1 < rows;
            if constexpr (How == Store::kAtomic) {
                atomicAdd(to, low);
                if (both) atomicAdd(to + 1, high);
            } else if constexpr (Type == TW_TYPE_F32 && How == Store::kPairs) {
                *reinterpret_cast<float2*>(to) = {low, high};
            } else if constexpr (Type == TW_TYPE_F32) {
                to[0] = low;
                if (both) to[1] = high;
            } else if constexpr (How == Store::kPairs) {
                *reinterpret_cast<uint32_t*>(to) = round_pair<Type>(low, high);
            } else {
                const uint32_t pair = round_pair<Type>(low, high);
                to[0] = static_cast<uint16_t>(pair);
                if (both) to[1] = static_cast<uint16_t>(pair >> 16);
            }
        });
    }
};

/// The square root of what undoes a token's scaling. The whole of it may lie outside the range of f32.
TW_DEVICE float token_factor(const Results& y, const TileBounds& bounds, int token) {
    return load_fresh_scalar(y.token_factors + bounds.first_token + lesser(token, bounds.tokens - 1));
}

/// Calls body(store) once, where store(token, row, first, second) takes a kernel's raw sums anywhere in its tile.
template <class Body>
TW_DEVICE void write_sums(const Results& y, const Destination& destination, const TileBounds& bounds,
                          const Body& body) {
    destination.write([&](const auto& store) {
        body([&](int token, int row, float low, float high) {
            if (token >= bounds.tokens) return;
            const float root = y.token_factors != nullptr ? token_factor(y, bounds, token) : 1;
            store(token, row, low * root * y.factor * root, high * root * y.factor * root);
        });
    });
}

/// Writes a warp's sums: `Strips` neighbouring strips, each over all of the tile's tokens. They are scaled in place
/// first, once for all the ways of storing them.
template <int Strips, int Atoms>
TW_DEVICE void write_fragments(const Product& product, const Segment& segment, const TileBounds& bounds,
                               Atom::Sums (&sums)[Strips][Atoms], int first_strip, int lane) {
    const SumPlaces places(lane);
    const auto for_each_sum = [&](const auto& visit) {
#pragma unroll
        for (int i = 0; i < Atoms * Strips; ++i) {
#pragma unroll
            for (int e = 0; e < Atom::kC.elements; ++e)
                visit(sums[i % Strips][i / Strips], e, i / Strips * Atom::kTokens + places.token(e), i % Strips);
        }
    };
    const Results& y = product.y;
    if (y.token_factors == nullptr) {
        for_each_sum([&](Atom::Sums& atom, int e, int /*token*/, int /*strip*/) { atom[e] *= y.factor; });
    } else {
        for_each_sum([&](Atom::Sums& atom, int e, int token, int /*strip*/) {
            if ((e & Atom::kPairBit) != 0) return;
            const float root = token_factor(y, bounds, token);
            atom[e] = atom[e] * root * y.factor * root;
            atom[e | Atom::kPairBit] = atom[e | Atom::kPairBit] * root * y.factor * root;
        });
    }
    Destination::of(product, segment, bounds).write([&](const auto& store) {
        for_each_sum([&](Atom::Sums& atom, int e, int token, int strip) {
            if ((e & Atom::kPairBit) != 0 || token >= bounds.tokens) return;
            store(token, (first_strip + strip) * kUnitRows + places.row(e), atom[e], atom[e | Atom::kPairBit]);
        });
    });
}

/// An element of X in any of its types.
TW_DEVICE float load_activation(const Activations& x, int64_t token, int64_t depth) {
    const int64_t at = token * x.stride + depth;
    if (x.type == TW_TYPE_F32) return load_fresh_scalar(static_cast<const float*>(x.data) + at);
    const uint16_t bits = load_fresh_scalar(static_cast<const uint16_t*>(x.data) + at);
    return x.type == TW_TYPE_F16 ? widen<TW_TYPE_F16>(bits) : widen<TW_TYPE_BF16>(bits);
}

/// One element of Y in any of its types.
TW_DEVICE void store_element(const Results& y, int64_t index, float value) {
    if (y.type == TW_TYPE_F32) {
        static_cast<float*>(y.data)[index] = value;
    } else {
        static_cast<uint16_t*>(y.data)[index] = static_cast<uint16_t>(
            y.type == TW_TYPE_F16 ? round_pair<TW_TYPE_F16>(value, 0) : round_pair<TW_TYPE_BF16>(value, 0));
    }
}

/// Four floats, times a factor, as bf16.
TW_DEVICE uint2 round_to_bfloats(const Vector& floats, float factor) {
    const auto value = [&](int i) { return __builtin_bit_cast(float, floats.words[i]) * factor; };
    return {round_pair<TW_TYPE_BF16>(value(0), value(1)), round_pair<TW_TYPE_BF16>(value(2), value(3))};
}

}  // namespace tw::gpu

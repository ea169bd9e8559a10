#include "layout/validate.hpp"

#include <algorithm>
#include <array>

#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "layout/descriptor_text.hpp"

namespace tw {
namespace {

struct Nesting {
    const char* outer_name;
    const char* inner_name;
    Tile outer;
    Tile inner;
};

struct Side {
    const char* name;
    int64_t Tile::* size;
};

constexpr std::array<Side, 3> kSides{{{"M", &Tile::m}, {"N", &Tile::n}, {"K", &Tile::k}}};

void check_nesting(std::initializer_list<Nesting> nestings) {
    for (const auto& [outer_name, inner_name, outer, inner] : nestings) {
        if (inner.m > outer.m || inner.n > outer.n || inner.k > outer.k) {
            fail(TW_ERR_TILE_HIERARCHY, outer_name, "/", inner_name, ": the ", inner_name, " tile ", inner,
                 " exceeds the ", outer_name, " tile ", outer);
        }
    }
    for (const auto& [dimension, size] : kSides) {
        for (const auto& [outer_name, inner_name, outer, inner] : nestings) {
            if (outer.*size % inner.*size == 0) continue;
            fail(TW_ERR_TILE_DIVISIBILITY, outer_name, "/", inner_name, ": in ", dimension, ", ", outer.*size,
                 " is not a multiple of ", inner.*size);
        }
    }
}

void check_opts(const TensorCoreShape& shape) {
    for (const Axis entry : shape.opts) {
        require(entry.kind != kReduce && entry.number <= static_cast<int>(Dimension::kM), "opts has ", entry,
                ", but takes only l0, l1, u0 and u1");
    }
    const auto check_halvings = [&](const char* name, int side, Dimension dimension) {
        const auto entries = std::ranges::count(shape.opts, static_cast<int>(dimension), &Axis::number);
        require(entries == index_bits(side), name, " = ", side, " needs ", index_bits(side), " entries of opts, not ",
                entries);
    };
    check_halvings("m", shape.m, Dimension::kM);
    check_halvings("n", shape.n, Dimension::kN);
    const int threads = 1 << shape.opts.count(kLocal);
    require(shape.threads == threads, "the l entries of opts give ", threads, " threads, not ", shape.threads);
    require(int64_t{shape.c_elements} * threads == shape.m * shape.n, threads, " threads with ", shape.c_elements,
            " elements each do not hold C's ", shape.m * shape.n);
}

/// An n that is no power of two must only cut off the end of the element index.
void check_c_fits(const TensorCoreShape& shape) {
    const FragmentMap c = fragment_map(shape, Operand::kC);
    for (int element = 0; element < c.elements; ++element) {
        const int column = c.column(c.lanes - 1, element);
        require(column < shape.n, "element ", element, " of C reaches column ", column, ", but n is ", shape.n);
    }
}

void check_swizzle(const TensorCoreShape& shape, Operand operand) {
    const char* name = operand_name(operand);
    const Swizzle& swizzle = shape.swizzle(operand);
    const AxisList axes = all_axes(shape);
    AxisList named;
    for (const auto& [kind, list] : {std::pair{kLocal, "local"}, {kUpcast, "upcast"}, {kReduce, "reduce"}}) {
        require(swizzle.of_kind(kind).size == axes.count(kind), name, "'s ", list, " list must have ", axes.count(kind),
                " axes, not ", swizzle.of_kind(kind).size);
        named.append(swizzle.of_kind(kind));
    }
    for (const Axis axis : axes) {
        const auto times = std::ranges::count(named, axis);
        require(times == 1, name, "'s swizzle must name ", axis, " once, not ", times, " times");
    }
    const int elements = shape.elements(operand);
    const int most = 1 << (swizzle.upcast.size + swizzle.reduce.size);
    require(is_power_of_two(elements) && elements <= most, name, "'s elements must be a power of two up to ", most,
            ", not ", elements);
    const FragmentMap map = fragment_map(shape, operand);
    require(map.row(~0, ~0) == map.row.extent - 1 && map.column(~0, ~0) == map.column.extent - 1,
            "the lanes hold only part of ", name, ": its bits are ", describe_bits(shape, operand));
}

void check_multiple(int larger, const char* larger_name, int smaller, const char* smaller_name) {
    if (larger % smaller == 0) return;
    fail(TW_ERR_TILE_DIVISIBILITY, larger_name, " (", larger, ") must be a multiple of ", smaller_name, " (", smaller,
         ")");
}

}  // namespace

void append_text(std::string& text, const Tile& tile) {
    text += concat(tile.m, "x", tile.n, "x", tile.k);
}

void validate(const Tile& tile) {
    require(tile.m > 0 && tile.n > 0 && tile.k > 0, "every side of a tile must be positive, not ", tile);
}

void validate(const TileHierarchy& tiles) {
    for (const Tile& tile : {tiles.macro, tiles.midi, tiles.micro}) validate(tile);
    check_nesting({{"macro", "midi", tiles.macro, tiles.midi}, {"midi", "micro", tiles.midi, tiles.micro}});
}

void validate(const WorkgroupShape& shape) {
    check_nesting(
        {{"workgroup", "subgroup", {shape.tile_y, shape.tile_x, 1}, {shape.subgroup_y, shape.subgroup_x, 1}}});
}

void validate(const TensorCoreShape& shape) {
    const bool b_is_shared = shape.b_elements == 0;
    require(is_power_of_two(shape.m) && is_power_of_two(shape.k) && (b_is_shared || is_power_of_two(shape.n)),
            "the sides of an instruction must be powers of two, not ", Tile{shape.m, shape.n, shape.k});
    check_opts(shape);
    check_c_fits(shape);
    check_swizzle(shape, Operand::kA);
    if (b_is_shared) {
        require(to_text(shape.swizzle_b).empty(), "a B with no elements is in shared memory, and takes no swizzle");
    } else {
        check_swizzle(shape, Operand::kB);
    }
}

void validate(const ScaleDistribution& scales) {
    const char* block = "the block's outputs";
    const char* step = "the outputs of all warps in one step";
    const char* instruction = "an instruction's outputs";
    const char* group = "the group's outputs";
    check_multiple(scales.block_outputs, block, scales.step_outputs(), step);
    check_multiple(scales.block_outputs, block, scales.group_outputs, group);
    switch (scales.regime()) {
        case ScaleRegime::kFine:
            check_multiple(scales.output.extent, instruction, scales.group_outputs, group);
            if (is_power_of_two(scales.group_outputs)) return;
            fail(TW_ERR_TILE_DIVISIBILITY, "a group within one instruction must be a power of two, not ",
                 scales.group_outputs);
        case ScaleRegime::kMedium:
            check_multiple(scales.group_outputs, group, scales.output.extent, instruction);
            return check_multiple(scales.step_outputs(), step, scales.group_outputs, group);
        case ScaleRegime::kCoarse: return check_multiple(scales.group_outputs, group, scales.step_outputs(), step);
    }
}

}  // namespace tw

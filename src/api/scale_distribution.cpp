#include "tilewright/scale_distribution.h"

#include "api/barrier.hpp"
#include "api/tensor_core_handle.hpp"
#include "layout/scale_distribution.hpp"
#include "layout/validate.hpp"

using namespace tw;
using namespace tw::api;

struct tw_scale_distribution {
    ScaleDistribution map;
    int elements;

    [[nodiscard]] int thread(int64_t index) const { return checked_index(index, map.threads(), "thread"); }
    [[nodiscard]] int slot(int64_t index) const { return checked_index(index, map.slots(), "slot"); }
    [[nodiscard]] int step(int64_t index) const { return checked_index(index, map.steps(), "step"); }
    [[nodiscard]] int element(int64_t index) const { return checked_index(index, elements, "element"); }
};

namespace {

// These keep the counts of threads and of slots within 2^30.
constexpr int kMaxCount = 1024;
constexpr int kMaxBlockOutputs = 1 << 20;

constexpr int kNarrowWave = 32;
constexpr int kWideWave = 64;

int64_t distribution_value(const tw_scale_distribution& scales, int32_t key) {
    const ScaleDistribution& map = scales.map;
    switch (key) {
        case TW_SCALES_REGIME: return static_cast<int64_t>(map.regime());
        case TW_SCALES_THREADS: return map.threads();
        case TW_SCALES_LANES: return map.lanes;
        case TW_SCALES_STEPS: return map.steps();
        case TW_SCALES_ELEMENTS: return scales.elements;
        case TW_SCALES_ROWS: return map.depth_groups;
        case TW_SCALES_COLUMNS: return map.scale_columns();
        case TW_SCALES_HELD_COLUMNS: return map.held_columns();
        case TW_SCALES_SLOTS: return map.slots();
        case TW_SCALES_THREADS_PER_SCALE: return map.threads_per_scale();
        default: unknown_key(key, "tw_scale_distribution_key");
    }
}

}  // namespace

tw_status tw_scale_distribution_create(int64_t warp_size, int64_t m_warps, int64_t n_warps, int64_t block_n,
                                       int64_t warp_n, int64_t group_n, int64_t depth_groups,
                                       tw_scale_distribution** out) {
    return guarded([&] {
        tw_scale_distribution*& result = deref(out, "out");
        require(warp_size == kNarrowWave || warp_size == kWideWave, "warp_size must be 32 or 64, not ", warp_size);
        const ScaleDistribution map{lane_per_column(positive_int(warp_n, "warp_n", kMaxCount)),
                                    static_cast<int>(warp_size),
                                    positive_int(m_warps, "m_warps", kMaxCount),
                                    positive_int(n_warps, "n_warps", kMaxCount),
                                    positive_int(block_n, "block_n", kMaxBlockOutputs),
                                    positive_int(group_n, "group_n"),
                                    positive_int(depth_groups, "depth_groups", kMaxCount)};
        validate(map);
        if (map.regime() == ScaleRegime::kFine && warp_size % warp_n != 0) {
            fail(TW_ERR_TILE_DIVISIBILITY, "for a group within one instruction, warp_size (", warp_size,
                 ") must be a multiple of warp_n (", warp_n, ")");
        }
        result = new tw_scale_distribution{map, 1};
    });
}

tw_status tw_scale_distribution_create_for(const tw_tensor_core* core, int32_t weights, int64_t warps_across,
                                           int64_t warps_along, int64_t block_outputs, int64_t group_outputs,
                                           int64_t depth_groups, tw_scale_distribution** out) {
    return guarded([&] {
        tw_scale_distribution*& result = deref(out, "out");
        const FragmentMap& c = deref(core, "core").model.of(Operand::kC).map();
        require(checked_operand(weights) != Operand::kC, "the weights must be operand A or B, not C");
        const ScaleDistribution map{weights == TW_OPERAND_A ? c.row : c.column,
                                    c.lanes,
                                    positive_int(warps_across, "warps_across", kMaxCount),
                                    positive_int(warps_along, "warps_along", kMaxCount),
                                    positive_int(block_outputs, "block_outputs", kMaxBlockOutputs),
                                    positive_int(group_outputs, "group_outputs"),
                                    positive_int(depth_groups, "depth_groups", kMaxCount)};
        validate(map);
        result = new tw_scale_distribution{map, c.elements};
    });
}

void tw_scale_distribution_destroy(tw_scale_distribution* scales) {
    delete scales;
}

tw_status tw_scale_distribution_get(const tw_scale_distribution* scales, int32_t key, int64_t* out) {
    return guarded([&] { deref(out, "out") = distribution_value(deref(scales, "scales"), key); });
}

tw_status tw_scale_distribution_row(const tw_scale_distribution* scales, int64_t slot, int64_t* out) {
    return guarded([&] {
        const tw_scale_distribution& all = deref(scales, "scales");
        deref(out, "out") = all.map.slot_row(all.slot(slot));
    });
}

tw_status tw_scale_distribution_column(const tw_scale_distribution* scales, int64_t thread, int64_t slot,
                                       int64_t* out) {
    return guarded([&] {
        const tw_scale_distribution& all = deref(scales, "scales");
        deref(out, "out") = all.map.slot_column(all.thread(thread), all.slot(slot));
    });
}

tw_status tw_scale_distribution_slot(const tw_scale_distribution* scales, int64_t step, int64_t element,
                                     int64_t depth_group, int64_t* out) {
    return guarded([&] {
        const tw_scale_distribution& all = deref(scales, "scales");
        deref(out, "out") = all.map.slot_for(all.step(step), all.element(element),
                                             checked_index(depth_group, all.map.depth_groups, "depth_group"));
    });
}

tw_status tw_scale_distribution_output(const tw_scale_distribution* scales, int64_t thread, int64_t step,
                                       int64_t element, int64_t* out) {
    return guarded([&] {
        const tw_scale_distribution& all = deref(scales, "scales");
        deref(out, "out") = all.map.output_index(all.thread(thread), all.step(step), all.element(element));
    });
}

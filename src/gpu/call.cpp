// A call is up to four launches, of which the usual one takes only the product:
//
//     stage X  ->  pack a borrowed matrix  ->  product  ->  fix up split tiles
#include "gpu/call.hpp"

#include <algorithm>

#include "formats/table.hpp"
#include "gpu/entries.hpp"
#include "gpu/planner.hpp"
#include "gpu/resources.hpp"

namespace tw::gpu {
namespace {

bool is_aligned(const Activations& x) {
    const auto bits = reinterpret_cast<uintptr_t>(x.data) | static_cast<uintptr_t>(x.stride * type_bytes(x.type));
    return bits % kVectorBytes == 0;
}

class Call {
public:
    Call(const runtime::Gpu& gpu, const Matrix& matrix, const Plan& plan, const Operands& operands)
        : gpu_(gpu),
          matrix_(matrix),
          plan_(plan),
          problem_(plan.problem),
          shape_(kKernels[plan.variant]),
          block_(block_resources(gpu.card, shape_, problem_, plan.schedule)),
          parts_(workspace_parts(problem_, shape_.family, plan.schedule)),
          workspace_(static_cast<std::byte*>(operands.workspace) +
                     -reinterpret_cast<uintptr_t>(operands.workspace) % WorkspaceParts::kAlignment),
          stream_(operands.stream),
          may_overlap_(gpu.card.overlaps_launches) {
        product_.schedule = plan.schedule;
        product_.pipeline = block_.pipeline;
        const WeightsDescription& weights = problem_.weights;
        product_.weights = {matrix.bytes, strip_bytes(weights), weights.format, unit_bytes(weights.format),
                            static_cast<int32_t>(ceil_div(weights.k, kCoupleDepth))};
        // The stride of a single row is never used, and may be anything.
        product_.x = {operands.x, problem_.m == 1 ? problem_.weights.k : problem_.x_stride, problem_.x_type};
        product_.y = {operands.y, problem_.y_stride, problem_.y_type};
        product_.y.partials = reinterpret_cast<float*>(workspace_ + parts_.partials);
    }

    void queue(Rounding rounding = {}) {
        if (shape_.family != Family::kExact) make_operands(rounding);
        const bool splits = splits_tiles(plan_.schedule);
        const bool is_atomic = plan_.schedule.reduction() == Reduction::kAtomic;
        const bool adds_into_y = is_atomic && problem_.y_type == TW_TYPE_F32;
        if (splits && adds_into_y) fix_up(FixUp::kClear);
        if (splits && is_atomic && !adds_into_y) clear_partials();
        if (problem_.weights.borrowed) pack();
        multiply();
        if (splits && !adds_into_y) fix_up(is_atomic ? FixUp::kConvert : FixUp::kSumSlots);
    }

private:
    /// Sets the factors, and stages X unless the kernel can read it in place.
    void make_operands(Rounding rounding) {
        const tw_type operand = rounding.operand;
        const bool rounds_floats = problem_.x_type == TW_TYPE_F32 && !rounding.scales_tokens;
        if (rounds_floats) product_.x.factor = kFloatXFactor;
        product_.factors = matrix_.scaling.weights(operand);
        product_.y.factor = 1 / (product_.factors.weight * product_.x.factor);
        if (rounding.scales_tokens) return stage(StagingKind::kScaled, operand);

        const bool is_whole = is_aligned(product_.x) && problem_.weights.k % kSliceDepth == 0;
        if (is_whole && (problem_.x_type == operand || (rounds_floats && shape_.family == Family::kSmall))) return;
        stage(rounds_floats && is_whole ? StagingKind::kAlignedFloats : StagingKind::kAny, operand);
    }

    void stage(StagingKind kind, tw_type operand) {
        const int64_t k = problem_.weights.k;
        Staging staging{product_.x, problem_.m, k, round_up(k, kSliceDepth), workspace_ + parts_.staged_x, operand};
        int64_t blocks = staging_blocks(problem_, block_);
        if (kind == StagingKind::kScaled) {
            staging.token_factors = reinterpret_cast<float*>(workspace_ + parts_.token_factors);
            blocks = std::min(blocks, problem_.m);
        }
        runtime::launch(helper(staging_entry(kind), blocks), {&staging});
        product_.x = {staging.operands, staging.width, operand};
        product_.y.token_factors = staging.token_factors;
    }

    void clear_partials() {
        runtime::fill(product_.y.partials, 0, parts_.partials_bytes, stream_);
        may_overlap_ = false;
    }

    /// A product that overlapped the packing would fetch its weights before they were written.
    void pack() {
        queue_packing(gpu_, block_rows(problem_.weights, matrix_.bytes), workspace_, stream_);
        product_.weights.bytes = workspace_;
        may_overlap_ = false;
    }

    void multiply() {
        const Schedule& schedule = plan_.schedule;
        runtime::launch_product({runtime::product_entry(gpu_, problem_.weights.format, plan_.variant, product_.x.type),
                                 grid_blocks(gpu_.card, shape_, schedule, block_), block_.threads, block_.shared_bytes,
                                 may_overlap_, stream_},
                                shape_, product_);
    }

    void fix_up(FixUp task) {
        const int64_t blocks = plan_.schedule.stream_k_tiles() * fix_up_tile_blocks(plan_.schedule, block_);
        runtime::launch(helper(fix_up_entry(), blocks), {&product_, &task});
    }

    [[nodiscard]] runtime::Launch helper(const void* kernel, int64_t blocks) const {
        return {kernel, blocks, kHelperThreads, 0, gpu_.card.overlaps_launches, stream_};
    }

    const runtime::Gpu& gpu_;
    const Matrix& matrix_;
    const Plan& plan_;
    const Problem& problem_;
    KernelShape shape_;
    BlockResources block_;
    WorkspaceParts parts_;
    std::byte* workspace_;
    void* stream_;
    bool may_overlap_;
    Product product_;
};

}  // namespace

void prepare_kernels(const runtime::Gpu& gpu, int32_t format) {
    for (int variant = 0; variant < static_cast<int>(kKernels.size()); ++variant) {
        const int shared_bytes = kKernels[variant].family == Family::kExact ? 0 : dynamic_shared_limit(gpu.card);
        for (const tw_type type : {TW_TYPE_F32, TW_TYPE_F16, TW_TYPE_BF16}) {
            if (const void* kernel = runtime::product_entry(gpu, format, variant, type))
                runtime::prepare(kernel, shared_bytes);
        }
    }
    for (const StagingKind kind : {StagingKind::kAny, StagingKind::kAlignedFloats, StagingKind::kScaled}) {
        runtime::prepare(staging_entry(kind), 0);
    }
    runtime::prepare(fix_up_entry(), 0);
    runtime::prepare(pack_entry(format), 0);
}

BlockRows block_rows(const WeightsDescription& weights, const std::byte* bytes) {
    const int64_t row_bytes = matrix_bytes(format_traits(weights.format), 1, weights.k);
    return {bytes, row_bytes, row_bytes, weights.n, weights.format};
}

void queue_packing(const runtime::Gpu& gpu, const BlockRows& rows, std::byte* strips, void* stream) {
    constexpr int64_t kBlocksPerUnit = 16;
    const int64_t units =
        ceil_div(rows.rows, kUnitRows) * ceil_div(rows.row_bytes * kUnitRows, unit_bytes(rows.format));
    const int64_t blocks = std::min(ceil_div(units, kHelperThreads / gpu.card.lanes), gpu.card.units * kBlocksPerUnit);
    runtime::launch({pack_entry(rows.format), blocks, kHelperThreads, 0, false, stream}, {&rows, &strips});
}

void queue_measuring(const BlockRows& rows, MatrixMeasures* measures, void* stream) {
    runtime::launch({measure_entry(rows.format), ceil_div(rows.rows, kUnitRows), kHelperThreads, 0, false, stream},
                    {&rows, &measures});
}

void queue_product(const runtime::Gpu& gpu, const Matrix& matrix, const Plan& plan, const Operands& operands) {
    if (kKernels[plan.variant].family == Family::kExact) return Call(gpu, matrix, plan, operands).queue();
    if (const auto rounding = matrix.scaling.rounding(gpu.card, plan.problem.x_type))
        return Call(gpu, matrix, plan, operands).queue(*rounding);
    // Neither 16-bit type holds this matrix on this card. Whole tiles of the exact kernel need no more workspace.
    PlanChoices choices;
    choices.kernel = family_name(Family::kExact);
    choices.policy = Policy::kDataParallel;
    const Plan exact = ranked_plans(gpu.card, plan.problem, choices).front();
    Call(gpu, matrix, exact, operands).queue();
}

}  // namespace tw::gpu

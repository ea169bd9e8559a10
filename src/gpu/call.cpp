// A call is up to four launches, of which the usual one takes only the product:
//
//     stage X  ->  pack a borrowed matrix  ->  product  ->  fix up split tiles
#include "gpu/call.hpp"

#include <algorithm>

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
          parts_(workspace_parts(gpu.card, problem_, shape_.family, plan.schedule)),
          workspace_(static_cast<std::byte*>(operands.workspace) +
                     -reinterpret_cast<uintptr_t>(operands.workspace) % WorkspaceParts::kAlignment),
          stream_(operands.stream),
          may_overlap_(gpu.card.overlaps_launches) {
        product_.schedule = plan.schedule;
        product_.pipeline = block_.pipeline;
        product_.weights = matrix.bytes;
        // The stride of a single row is never used, and may be anything.
        product_.x = {operands.x, problem_.m == 1 ? problem_.weights.k : problem_.x_stride, problem_.x_type};
        product_.y = {operands.y, problem_.y_stride, problem_.y_type};
        product_.y.partials = reinterpret_cast<float*>(workspace_ + parts_.partials);
    }

    void queue() {
        if (shape_.family != Family::kExact) make_operands();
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
    /// Chooses the 16-bit type and its factors, and stages X unless the kernel can read it in place.
    void make_operands() {
        const bool has_bfloat = gpu_.card.has_bfloat;
        const bool keeps_f16 =
            problem_.x_type == TW_TYPE_F16 && matrix_.scaling.fits_f16() && !gpu_.card.flushes_subnormals;
        const tw_type operand = keeps_f16 || !has_bfloat ? TW_TYPE_F16 : TW_TYPE_BF16;
        const bool rounds_floats = has_bfloat && problem_.x_type == TW_TYPE_F32;
        if (rounds_floats) product_.x.factor = matrix_.scaling.x_factor();
        product_.factors = matrix_.scaling.weights(operand);
        product_.y.factor = 1 / (product_.factors.weight * product_.x.factor);

        const bool is_readable = problem_.x_type == operand || (rounds_floats && shape_.family == Family::kSmall);
        if (is_readable && is_aligned(product_.x)) return;
        if (!has_bfloat && !keeps_f16) return stage(StagingKind::kScaled, operand);
        stage(rounds_floats && is_aligned(product_.x) ? StagingKind::kAlignedFloats : StagingKind::kAny, operand);
    }

    void stage(StagingKind kind, tw_type operand) {
        const int64_t k = problem_.weights.k;
        Staging staging{product_.x, problem_.m, k, workspace_ + parts_.staged_x, operand};
        const bool is_scaled = kind == StagingKind::kScaled;
        if (is_scaled) staging.token_factors = reinterpret_cast<float*>(workspace_ + parts_.token_factors);
        runtime::launch(helper(staging_entry(kind), is_scaled ? problem_.m : staging_blocks(problem_, block_)),
                        {&staging});
        product_.x = {staging.operands, k, operand};
        product_.y.token_factors = staging.token_factors;
    }

    void clear_partials() {
        runtime::fill(product_.y.partials, 0, parts_.partials_bytes, stream_);
        may_overlap_ = false;
    }

    /// A product that overlapped the packing would fetch its weights before they were written.
    void pack() {
        const Packing packing{matrix_.bytes, problem_.weights.n, problem_.weights.k / kStepDepth, workspace_};
        queue_packing(gpu_, problem_.weights.format, packing, stream_);
        product_.weights = workspace_;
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
}

void queue_packing(const runtime::Gpu& gpu, int32_t format, const Packing& packing, void* stream) {
    constexpr int64_t kBlocksPerUnit = 16;
    const int64_t units = ceil_div(packing.rows, kUnitRows) * packing.steps;
    const int64_t blocks = std::min(ceil_div(units, kHelperThreads / gpu.card.lanes), gpu.card.units * kBlocksPerUnit);
    runtime::launch({pack_entry(format), blocks, kHelperThreads, 0, false, stream}, {&packing});
}

void queue_product(const runtime::Gpu& gpu, const Matrix& matrix, const Plan& plan, const Operands& operands) {
    if (gpu.card.has_bfloat || matrix.scaling.fits_f16()) return Call(gpu, matrix, plan, operands).queue();
    // Neither 16-bit type holds this matrix on this card. Whole tiles of the exact kernel need no more workspace.
    PlanChoices choices;
    choices.kernel = family_name(Family::kExact);
    choices.policy = Policy::kDataParallel;
    const Plan exact = ranked_plans(gpu.card, plan.problem, choices).front();
    Call(gpu, matrix, exact, operands).queue();
}

}  // namespace tw::gpu

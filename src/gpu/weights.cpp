#include "gpu/weights.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "gpu/call.hpp"
#include "gpu/planner.hpp"
#include "gpu/resources.hpp"

namespace tw::gpu {
namespace {

using runtime::own_stream;

/// A kernel that touched host memory would take the process's whole GPU context down with it.
void require_reachable(const runtime::Gpu& gpu, const void* address, const char* name) {
    require(runtime::is_reachable(address), name, " is not in memory that ", gpu.description.device, " can reach");
}

/// Buffers of the library's own for one plan.
struct Scratch {
    Scratch(const runtime::Gpu& gpu, const Plan& plan)
        : x_bytes(tw::x_bytes(plan.problem)),
          y_bytes(tw::y_bytes(plan.problem)),
          x(runtime::allocate_scratch(gpu, x_bytes, "x")),
          y(runtime::allocate_scratch(gpu, y_bytes, "y")),
          workspace(runtime::allocate_scratch(gpu, plan.workspace_bytes, "the workspace")) {}

    [[nodiscard]] Operands operands() const { return {x.get(), y.get(), workspace.get(), own_stream()}; }

    size_t x_bytes;
    size_t y_bytes;
    runtime::Allocation x;
    runtime::Allocation y;
    runtime::Allocation workspace;
};

class GpuWeights final : public Weights {
public:
    GpuWeights(const runtime::Gpu& gpu, const WeightsDescription& weights, std::span<const std::byte> bytes)
        : gpu_(gpu) {
        const runtime::Scope scope(gpu);
        prepare_kernels(gpu, weights.format);
        MatrixMeasures measures;
        const runtime::Allocation on_card = runtime::allocate_scratch(gpu, sizeof measures, "packing");
        auto* const measured = reinterpret_cast<MatrixMeasures*>(on_card.get());
        runtime::copy(measured, &measures, sizeof measures, own_stream());

        if (weights.borrowed) {
            require_reachable(gpu, bytes.data(), "a borrowed matrix");
            queue_measuring(block_rows(weights, bytes.data()), measured, own_stream());
        } else {
            held_bytes_ = static_cast<size_t>(packed_bytes(weights));
            packed_ = runtime::allocate(gpu, held_bytes_, "the weights");
            pack_in_pieces(block_rows(weights, bytes.data()), strip_bytes(weights), measured);
        }
        runtime::copy(&measures, measured, sizeof measures, own_stream());
        runtime::synchronise(own_stream());
        matrix_ = {weights.borrowed ? bytes.data() : packed_.get(), Scaling(weights.format, measures)};
    }

    [[nodiscard]] size_t held_bytes() const override { return held_bytes_; }

    [[nodiscard]] const Matrix& matrix() const { return matrix_; }

    void look_up(const Lookup& /*lookup*/) const override { fail(TW_ERR_UNSUPPORTED, "a GPU cannot look up rows"); }
    void look_up_on_host(const Lookup& lookup) const override { look_up(lookup); }

private:
    /// The blocks pass through a small buffer, so loading needs little more memory than the matrix keeps.
    void pack_in_pieces(const BlockRows& whole, int64_t strip_bytes, MatrixMeasures* measured) {
        constexpr int64_t kPieceBytes = int64_t{16} << 20;
        const int64_t row_bytes = whole.row_bytes;
        const int64_t piece_rows = std::min(round_up(ceil_div(kPieceBytes, row_bytes), kUnitRows), whole.rows);
        const runtime::Allocation piece = runtime::allocate_scratch(gpu_, piece_rows * row_bytes, "packing");
        for (int64_t first = 0; first < whole.rows; first += piece_rows) {
            const BlockRows rows{piece.get(), row_bytes, row_bytes, std::min(piece_rows, whole.rows - first),
                                 whole.format};
            runtime::copy(piece.get(), whole.bytes + first * row_bytes, rows.rows * row_bytes, own_stream());
            queue_packing(gpu_, rows, packed_.get() + first / kUnitRows * strip_bytes, own_stream());
            queue_measuring(rows, measured, own_stream());
        }
    }

    const runtime::Gpu& gpu_;
    runtime::Allocation packed_;
    size_t held_bytes_ = 0;
    Matrix matrix_;
};

const Matrix& only_matrix(const Plan& plan, Parts parts) {
    if (!plan.problem.is_plain() || plan.problem.adds_to_y || parts[0].bias) {
        fail(TW_ERR_UNSUPPORTED, "a GPU runs only plain products");
    }
    return static_cast<const GpuWeights&>(*parts[0].weights).matrix();
}

}  // namespace

void execute(const runtime::Gpu& gpu, const Plan& plan, Parts parts, const Operands& operands) {
    const runtime::Scope scope(gpu);
    require_reachable(gpu, operands.x, "x");
    require_reachable(gpu, operands.y, "y");
    if (plan.workspace_bytes > 0) require_reachable(gpu, operands.workspace, "workspace");
    queue_product(gpu, only_matrix(plan, parts), plan, operands);
}

void execute_on_host(const runtime::Gpu& gpu, const Plan& plan, Parts parts, const Operands& operands) {
    const runtime::Scope scope(gpu);
    const Scratch scratch(gpu, plan);
    runtime::copy(scratch.x.get(), operands.x, scratch.x_bytes, own_stream());
    queue_product(gpu, only_matrix(plan, parts), plan, scratch.operands());
    runtime::copy(operands.y, scratch.y.get(), scratch.y_bytes, own_stream());
    runtime::synchronise(own_stream());
}

double measure(const runtime::Gpu& gpu, const Plan& plan, Parts parts) {
    // Near 1 in all three types. Zeros would draw less power, and run faster than real data.
    constexpr int kActivationByte = 0x3F;
    constexpr double kSeconds = 1e-3;
    constexpr double kMostCalls = 64;
    const runtime::Scope scope(gpu);
    const Scratch scratch(gpu, plan);
    runtime::fill(scratch.x.get(), kActivationByte, scratch.x_bytes, own_stream());
    const int calls = static_cast<int>(std::clamp(kSeconds / plan.estimated_seconds, 1.0, kMostCalls));
    const double seconds = runtime::time_queued([&] {
        for (int call = 0; call < calls; ++call) queue_product(gpu, only_matrix(plan, parts), plan, scratch.operands());
    });
    return seconds / calls;
}

std::unique_ptr<Weights> load_weights(const runtime::Gpu& gpu, const WeightsDescription& weights,
                                      const SourceRows& source) {
    if (source.stride != source.row_bytes) fail(TW_ERR_UNSUPPORTED, "a GPU cannot take a range of depth");
    const std::span bytes(source.first, static_cast<size_t>(weights.rows() * source.row_bytes));
    check_sides({0, weights.n, weights.k});
    return std::make_unique<GpuWeights>(gpu, weights, bytes);
}

}  // namespace tw::gpu

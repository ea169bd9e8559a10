// Weights and activations are small integers, which f16 and bf16 hold exactly. So every kernel's answer is the same
// integer, and one value in a wrong lane or register moves it by at least 1.
#include "gpu/hip/known_answer.hpp"

#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "base/half.hpp"
#include "formats/q4_k.hpp"
#include "formats/table.hpp"
#include "gpu/execute.hpp"
#include "gpu/planner.hpp"

namespace tw::gpu {
namespace {

/// More than one instruction's worth in each direction, and a ragged edge.
constexpr Tile kShape{17, 19, 2 * kStepDepth};
constexpr WeightsDescription kWeights{.format = TW_FORMAT_Q4_K, .n = kShape.n, .k = kShape.k};

/// d and dmin are 1, scales are below 4 and minimums below 16.
BlockQ4K small_block(std::minstd_rand& random) {
    constexpr uint8_t kHighByteOfOne = 0x3C;
    constexpr uint8_t kScaleMasks[] = {0x03, 0x0F, 0xF3};
    BlockQ4K block{{0, kHighByteOfOne}, {0, kHighByteOfOne}, {}, {}};
    for (size_t i = 0; i < std::size(block.scales); ++i) block.scales[i] = random() & kScaleMasks[i / 4];
    for (uint8_t& quants : block.quants) quants = static_cast<uint8_t>(random());
    return block;
}

class KnownProduct {
public:
    explicit KnownProduct(const runtime::Gpu& gpu) : gpu_(gpu) {
        constexpr int kLargestActivation = 4;
        std::minstd_rand random;
        std::vector<BlockQ4K> blocks(kShape.n * kShape.k / BlockQ4K::kWeights);
        for (BlockQ4K& block : blocks) block = small_block(random);
        constexpr int64_t kRowBytes = kShape.k / BlockQ4K::kWeights * sizeof(BlockQ4K);
        part_.weights =
            load_weights(gpu, kWeights, {reinterpret_cast<std::byte*>(blocks.data()), kRowBytes, kRowBytes});
        for (int64_t i = 0; i < kShape.m * kShape.k; ++i) {
            floats_.push_back(static_cast<float>(random() % (2 * kLargestActivation + 1)) - kLargestActivation);
            halves_.push_back(float_to_half(floats_.back()));
        }

        std::vector<float> decoded(kShape.n * kShape.k);
        format_traits(kWeights.format)
            .decode(reinterpret_cast<const uint8_t*>(blocks.data()), std::ssize(blocks), decoded.data());
        for (int64_t i = 0; i < kShape.m * kShape.n; ++i) {
            const float* token = &floats_[i / kShape.n * kShape.k];
            answer_.push_back(std::inner_product(token, token + kShape.k, &decoded[i % kShape.n * kShape.k], 0.0F));
        }
    }

    void check(Family family, tw_type x_type, Policy policy) const {
        // Tensor cores need not add exactly as IEEE 754 does.
        constexpr float kTolerance = 0.5F;
        const Problem problem{
            .weights = kWeights, .m = kShape.m, .x_type = x_type, .x_stride = kShape.k, .y_stride = kShape.n};
        PlanChoices choices;
        choices.kernel = family_name(family);
        choices.policy = policy;
        const std::vector<float> y = run(ranked_plans(gpu_.card, problem, choices).front());
        for (size_t i = 0; i < y.size(); ++i) {
            if (std::abs(y[i] - answer_[i]) < kTolerance) continue;
            fail(TW_ERR_DEVICE, gpu_.description.device, " (", gpu_.description.isa,
                 ") got a known product wrong, so it will not be used: the kernel ", choices.kernel, " gave ",
                 std::to_string(y[i]), " for ", std::lround(answer_[i]), " at output ", i,
                 x_type == TW_TYPE_F16 ? ", from f16" : ", from f32");
        }
    }

private:
    [[nodiscard]] std::vector<float> run(const Plan& plan) const {
        constexpr const char* kWhat = "a known product";
        constexpr int kNanByte = 0xFF;
        const auto x =
            plan.problem.x_type == TW_TYPE_F16 ? std::as_bytes(std::span(halves_)) : std::as_bytes(std::span(floats_));
        std::vector<float> y(answer_.size());
        const size_t y_bytes = y.size() * sizeof(float);
        const runtime::Allocation device_x = runtime::allocate_scratch(gpu_, x.size(), kWhat);
        const runtime::Allocation device_y = runtime::allocate_scratch(gpu_, y_bytes, kWhat);
        const runtime::Allocation workspace = runtime::allocate_scratch(gpu_, plan.workspace_bytes, kWhat);
        void* stream = runtime::own_stream();
        runtime::copy(device_x.get(), x.data(), x.size(), stream);
        // The pool may hand back the memory that holds the last kernel's right answer.
        runtime::fill(device_y.get(), kNanByte, y_bytes, stream);
        execute(gpu_, plan, {&part_, 1}, {device_x.get(), device_y.get(), workspace.get(), stream});
        runtime::copy(y.data(), device_y.get(), y_bytes, stream);
        runtime::synchronise(stream);
        return y;
    }

    const runtime::Gpu& gpu_;
    Part part_;
    std::vector<float> floats_;
    std::vector<uint16_t> halves_;
    std::vector<float> answer_;
};

}  // namespace

void require_known_answer(const runtime::Gpu& gpu) {
    const KnownProduct product(gpu);
    for (const Family family : {Family::kSmall, Family::kTiled, Family::kExact}) {
        product.check(family, TW_TYPE_F32, Policy::kDataParallel);
        product.check(family, TW_TYPE_F16, Policy::kSplitK);
    }
}

}  // namespace tw::gpu

// Runs products on the GPU that TILEWRIGHT_TEST_DEVICE names, by default the first, through the C API.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "layout/tile.hpp"
#include "support/buffer.hpp"
#include "support/product.hpp"
#include "support/reference.hpp"

namespace tw::test {

inline constexpr tw_type kTypes[] = {TW_TYPE_F32, TW_TYPE_F16, TW_TYPE_BF16};

/// Opens the GPU. Without a driver or a card it says so and ends the program with CTest's status for a skipped test.
void open_gpu_or_skip();

const char* gpu_name();
tw_context* test_gpu();

/// The tensor-core kernels that this card has for a format.
std::vector<std::string> fast_kernels(int32_t format = TW_FORMAT_Q4_K);

/// The bits of a value in a type, and back.
std::vector<uint8_t> encode(std::span<const float> values, tw_type type);
std::vector<float> decode(std::span<const uint8_t> bytes, tw_type type);

/// How to run a product.
struct Setup {
    tw_type x_type = TW_TYPE_F32;
    tw_type y_type = TW_TYPE_F32;
    std::string kernel{};
    std::vector<std::pair<int32_t, int64_t>> options{};
    const tw_partitioner* partitioner = nullptr;
    int64_t gap = 0;     ///< Elements between the rows of X, and of Y.
    int64_t offset = 0;  ///< Elements before X and Y, and bytes before the workspace.
};

Plan make_plan(const tw_executor* executor, int64_t m, const Setup& setup);

/// A plan with buffers of exactly its size. Y, its gaps, the gaps of X and the workspace start as NaNs.
class Run {
public:
    Run(const tw_executor* executor, std::span<const float> x, const Setup& setup);

    /// `twin` stands in for its own plan, which it must equal.
    void queue(void* stream = nullptr, const tw_plan* twin = nullptr) const;

    /// Dense. Fails if anything was written between the rows.
    [[nodiscard]] std::vector<float> result() const;

    [[nodiscard]] const tw_plan* plan() const { return plan_; }

private:
    const tw_executor* executor_;
    Setup setup_;
    Tile shape_;
    Plan plan_;
    Buffer x_;
    Buffer y_;
    Buffer workspace_;
};

std::vector<float> run(const tw_executor* executor, std::span<const float> x, const Setup& setup = {});

/// Runs the product, and compares it with float64 on X as its type holds it.
void expect_accurate(const tw_executor* executor, std::span<const uint8_t> weights, std::span<const float> x,
                     const Setup& setup = {}, double bound = kGaussianBound);

}  // namespace tw::test

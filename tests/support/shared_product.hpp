// A product for tests of threads.
#pragma once

#include "support/check.hpp"
#include "support/product.hpp"
#include "support/reference.hpp"

namespace tw::test {

/// Large enough for the planner to use every thread. Its context has yet to use a thread, and it asserts nothing once
/// made, so any thread may be its first caller.
class SharedProduct {
public:
    static constexpr int32_t kThreads = 4;

    SharedProduct() : executor_(make_q4k_executor(open_context("cpu", kThreads), known().weights, kK)) {
        assert_ok(tw_plan_create(executor_, kM, nullptr, plan_.out()));
        assert_int_equal(plan_number(plan_, TW_PLAN_UNITS), kThreads);
        workspace_bytes_ = plan_number(plan_, TW_PLAN_WORKSPACE_BYTES);
    }

    /// Whether tw_matmul() gives the bits that a single thread does.
    [[nodiscard]] bool repeats() const {
        const std::vector<float>& x = known().x;
        std::vector<float> y(kM * kN, -1);
        return tw_matmul(executor_, kM, x.data(), x.size(), y.data(), y.size()) == TW_OK && same_bits(y, known().y);
    }

    /// Likewise for tw_execute(), with one plan for all callers.
    [[nodiscard]] bool repeats_its_plan() const {
        const std::vector<float>& x = known().x;
        std::vector<float> y(kM * kN, -1);
        std::vector<std::byte> workspace(workspace_bytes_);
        return tw_execute(plan_, executor_, x.data(), x.size() * sizeof(float), y.data(), y.size() * sizeof(float),
                          workspace.data(), workspace.size(), nullptr) == TW_OK &&
               same_bits(y, known().y);
    }

private:
    static constexpr int64_t kM = 17;
    static constexpr int64_t kN = 300;
    static constexpr int64_t kK = 1024;

    struct Known {
        std::vector<uint8_t> weights = random_q4k(kN, kK, 1);
        std::vector<float> x = gaussian(kM * kK, 2);
        std::vector<float> y = multiply(make_q4k_executor(open_context("cpu", 1), weights, kK), x);
    };

    static const Known& known() {
        static const Known values;
        return values;
    }

    Executor executor_;
    Plan plan_;
    size_t workspace_bytes_ = 0;
};

}  // namespace tw::test

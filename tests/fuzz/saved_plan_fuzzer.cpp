// Saved plans. The first byte chooses a product. Whatever plan the rest leads to must give that product.
#include <cmath>

#include "cli/support/random_blocks.hpp"
#include "fuzz/target.hpp"
#include "support/product.hpp"
#include "support/reference.hpp"

namespace tw::fuzz {
namespace {

using namespace tw::test;

struct Product {
    Product(int32_t format, int64_t rows, int64_t n, int64_t k, uint32_t flags, int32_t threads)
        : m(rows),
          weights(cli::random_blocks(format, n, k)),
          x(gaussian(m * k, 1)),
          expected(reference_of(format, weights, x, k)),
          // Twice the promise, which is for many more outputs than these.
          bound(2 * ((flags & TW_EXECUTOR_EXACT) != 0 ? kExactBound : kGaussianBound)),
          executor(make_executor(open_context("cpu", threads), format, weights, k, flags)) {}

    int64_t m;
    std::vector<uint8_t> weights;
    std::vector<float> x;
    std::vector<double> expected;
    double bound;
    Executor executor;
};

const Product& product(unsigned choice) {
    static const Product products[] = {
        {TW_FORMAT_Q4_K, 1, 70, 1024, 0, 3},
        {TW_FORMAT_Q4_K, 9, 33, 512, TW_EXECUTOR_BORROW, 2},
        {TW_FORMAT_Q8_0, 5, 17, 576, 0, 4},
        {TW_FORMAT_Q8_0, 2, 40, 288, TW_EXECUTOR_EXACT, 1},
    };
    return products[choice % std::size(products)];
}

}  // namespace

std::vector<std::string> seeds() {
    std::vector<std::string> texts;
    for (char choice = 0; choice < 4; ++choice) {
        for (int64_t policy = 0; policy <= TW_POLICY_SPLIT_K; ++policy) {
            for (const int64_t reduction : {TW_REDUCTION_ORDERED, TW_REDUCTION_ATOMIC}) {
                const auto options =
                    plan_options({{TW_PLAN_OPTION_POLICY, policy}, {TW_PLAN_OPTION_REDUCTION, reduction}});
                Plan plan;
                if (!succeeded(tw_plan_create(product(choice).executor, product(choice).m, options, plan.out())))
                    continue;
                texts.push_back(choice + plan_text(plan, TW_PLAN_SAVED));
            }
        }
    }
    return texts;
}

void try_input(std::string_view input) {
    const Product& chosen = product(take_byte(input));
    const auto load = [&](const std::string& text, Plan& plan) {
        return tw_plan_load(chosen.executor, chosen.m, nullptr, text.c_str(), plan.out());
    };
    Plan plan;
    if (const tw_status status = load(std::string(input), plan); status != TW_OK) {
        assert_fails(status, TW_ERR_BAD_FILE, "saved plan");
        return;
    }
    // A plan made afresh owes nothing to the input.
    if (plan_number(plan, TW_PLAN_ORIGIN) != TW_ORIGIN_LOADED) return;
    assert_false(plan_text(plan, TW_PLAN_EXPLANATION).empty());
    Plan again;
    assert_ok(load(plan_text(plan, TW_PLAN_SAVED), again));
    assert_int_equal(plan_number(again, TW_PLAN_ORIGIN), TW_ORIGIN_LOADED);

    constexpr int64_t kMostWorkspace = 1 << 24;
    if (plan_number(plan, TW_PLAN_WORKSPACE_BYTES) > kMostWorkspace) return;
    assert_true(relative_error(execute(plan, chosen.executor, chosen.x), chosen.expected) < chosen.bound);
}

}  // namespace tw::fuzz

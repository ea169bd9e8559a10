// Tests the edges of a CPU kernel.
#pragma once

#include <cstring>

#include "cli/support/random_blocks.hpp"
#include "support/check.hpp"
#include "support/guarded.hpp"
#include "support/product.hpp"
#include "support/reference.hpp"

namespace tw::test {

/// One large product is checked against float64. Every smaller one must then be a corner of it, bit for bit, which
/// is a far sharper test of an edge than a tolerance over a handful of results could be.
class Corners {
public:
    static constexpr int64_t kRows = 97;

    Corners(const std::string& device, uint32_t mode, int32_t format, int64_t k, int64_t tokens = 26)
        : format_(format),
          k_(k),
          mode_(mode),
          weights_(cli::random_blocks(format, kRows, k)),
          x_(gaussian(tokens * k, k + 1)) {
        whole_ = multiply(make_executor(open_context(device, 1), format, weights_, k, mode), x_);
        assert_true(relative_error(whole_, reference_of(format, weights_, x_, k)) <=
                    (mode == 0 ? kGaussianBound : kExactBound));
    }

    void check(tw_context* context, int64_t n, std::span<const int64_t> token_counts) const {
        // One byte of padding puts some of the weights at an odd address.
        const size_t bytes = weights_.size() / kRows * n;
        for (const GuardAt side : {GuardAt::kEnd, GuardAt::kStart}) {
            const size_t padding = side == GuardAt::kStart ? n % 2 : 0;
            const Guarded<uint8_t> stored(bytes + padding, side);
            std::memcpy(stored.data() + padding, weights_.data(), bytes);
            for (const uint32_t borrow : {0U, uint32_t{TW_EXECUTOR_BORROW}}) {
                const Executor executor = make_executor(context, format_, stored.subspan(padding), k_, mode_ | borrow);
                for (const int64_t m : token_counts) check_corner(executor, m, n);
            }
        }
    }

private:
    void check_corner(const tw_executor* executor, int64_t m, int64_t n) const {
        // The last tokens, so that a row's place in its tile differs from its place in the whole.
        const int64_t first = std::ssize(x_) / k_ - m;
        const std::vector<float> y = multiply(executor, std::span(x_).subspan(first * k_));
        for (int64_t t = 0; t < m; ++t) {
            if (same_bits(std::span(y).subspan(t * n, n), std::span(whole_).subspan((first + t) * kRows, n))) continue;
            fail_with("token %ld differs at m = %ld, n = %ld, k = %ld, format %d, flags %u", t, m, n, k_, format_,
                      mode_);
        }
    }

    int32_t format_;
    int64_t k_;
    uint32_t mode_;
    std::vector<uint8_t> weights_;
    std::vector<float> x_;
    std::vector<float> whole_;
};

}  // namespace tw::test

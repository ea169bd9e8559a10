// OpenBLAS's sgemm as a contender, on the weights decoded to f32.
#pragma once

#include <cmath>

#include "bench/contender.hpp"
#include "bench/ggml_library.hpp"
#include "cli/support/api.hpp"
#include "cli/workload.hpp"

namespace tw::bench {

class BlasContender final : public Contender {
public:
    BlasContender(const std::string& library, const Matrix& matrix)
        : blas_(library), n_(static_cast<int>(matrix.n)), k_(static_cast<int>(matrix.k)) {
        std::vector<float> decoded(matrix.n * matrix.k);
        cli::check(
            tw_dequantize(matrix.format, matrix.bytes.data(), matrix.bytes.size(), decoded.data(), decoded.size()));
        copies_.assign(cli::rotation_copies(std::ssize(decoded) * int64_t{sizeof(float)}), decoded);
    }

    void prepare(std::span<const float> x, int threads) override {
        x_ = x;
        y_.assign(x.size() / k_ * n_, NAN);
        blas_.call<void>("openblas_set_num_threads", threads);
    }

    void run() override {
        constexpr int kRowMajor = 101;
        constexpr int kPlain = 111;
        constexpr int kTransposed = 112;
        const float* weights = copies_[next_++ % copies_.size()].data();
        blas_.call<void>("cblas_sgemm", kRowMajor, kPlain, kTransposed, static_cast<int>(x_.size() / k_), n_, k_, 1.0F,
                         x_.data(), k_, weights, k_, 0.0F, y_.data(), n_);
    }

    [[nodiscard]] std::vector<float> result() const override { return y_; }

private:
    Library blas_;
    int n_;
    int k_;
    std::vector<std::vector<float>> copies_;
    std::span<const float> x_;
    std::vector<float> y_;
    size_t next_ = 0;
};

}  // namespace tw::bench

#include "cli/support/benchmark.hpp"

#include <algorithm>
#include <cmath>

#include "cli/support/random.hpp"
#include "cli/support/reference.hpp"
#include "cli/workload.hpp"

namespace tw::cli {
namespace {

class Buffer {
public:
    Buffer(const tw_context* context, int64_t bytes)
        : handle_(call(tw_buffer_create, context, bytes)),
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          data_(reinterpret_cast<void*>(call(tw_buffer_get, handle_, TW_BUFFER_ADDRESS))),
          size_(static_cast<size_t>(bytes)) {}

    operator tw_buffer*() const { return handle_; }
    [[nodiscard]] void* data() const { return data_; }
    [[nodiscard]] size_t size() const { return size_; }

private:
    Handle<tw_buffer, tw_buffer_destroy> handle_;
    void* data_;
    size_t size_;
};

}  // namespace

std::optional<Limits> measure_limits(const tw_context* context, bool exact) {
    double read = 0;
    const tw_status status = tw_context_measure(context, TW_LIMIT_READ, &read);
    if (status == TW_ERR_UNSUPPORTED) return std::nullopt;
    check(status);
    return Limits{read, call(tw_context_measure, context, exact ? TW_LIMIT_EXACT_MULTIPLY : TW_LIMIT_MULTIPLY)};
}

Rotation::Rotation(tw_context* context, std::span<const Weights> matrices, uint32_t flags)
    : context_(context), k_(matrices.front().k) {
    const auto copies = static_cast<size_t>(rotation_copies(std::ssize(matrices.front().bytes)));
    for (size_t i = 0; i < copies; ++i) {
        Weights weights = matrices[i % matrices.size()];
        if ((flags & TW_EXECUTOR_BORROW) != 0 && i >= matrices.size()) {
            weights.bytes = borrowed_copies_.emplace_back(weights.bytes.begin(), weights.bytes.end());
        }
        executors_.push_back(make_executor(context, weights, flags));
    }
}

double Rotation::seconds(int64_t m) {
    constexpr int kTurns = 5;
    constexpr double kTurnSeconds = 0.015;
    const Plan plan(call(tw_plan_create, executors_.front(), m, nullptr));
    const std::vector<float> values = random_matrix(m, k_, 0);
    const Buffer x(context_, call(tw_plan_get, plan, TW_PLAN_X_BYTES));
    const Buffer y(context_, call(tw_plan_get, plan, TW_PLAN_Y_BYTES));
    const Buffer workspace(context_, call(tw_plan_get, plan, TW_PLAN_WORKSPACE_BYTES));
    check(tw_buffer_write(x, 0, values.data(), x.size()));

    const auto run = [&] {
        check(tw_execute(plan, executors_[next_++ % executors_.size()], x.data(), x.size(), y.data(), y.size(),
                         workspace.data(), workspace.size(), nullptr));
    };
    const auto wait = [&] {
        float first = 0;
        check(tw_buffer_read(y, 0, &first, sizeof first));
    };
    std::vector<double> turns(kTurns);
    for (double& turn : turns) turn = time_turn(kTurnSeconds, run, wait);
    return median(turns);
}

double measure_error(tw_context* context, const Weights& weights, uint32_t flags) {
    constexpr int64_t kTokens = 4;
    const std::vector<float> x = random_matrix(kTokens, weights.k, 1);
    std::vector<float> y(checked_float_count(kTokens, weights.n), NAN);
    check(tw_matmul(make_executor(context, weights, flags), kTokens, x.data(), x.size(), y.data(), y.size()));
    return relative_error(weights, x, y);
}

}  // namespace tw::cli

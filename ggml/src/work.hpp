// One of ggml's operations, as tasks for its threads.
#pragma once

#include <ggml.h>

#include <cstdint>
#include <memory>

namespace tw::ggml {

/// Phases of independent tasks. Failures are thrown.
class Work {
public:
    virtual ~Work() = default;

    [[nodiscard]] virtual int64_t phases() const = 0;
    [[nodiscard]] virtual int64_t tasks(int64_t phase) const = 0;
    virtual void run(int64_t phase, int64_t first, int64_t count) const = 0;
};

/// Whether tilewright can run the operation, by its types and shapes alone.
bool can_run(const ggml_tensor& op);

/// For an operation that it can run. The thread that makes a product must not make another while that one runs.
std::unique_ptr<Work> make_work(const ggml_tensor& op, int threads);

}  // namespace tw::ggml

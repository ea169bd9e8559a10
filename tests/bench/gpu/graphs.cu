// The contenders whose launches this program captures itself: tilewright, cuBLAS and the read floor.
#include <cublas_v2.h>

#include <stdexcept>

#include "bench/gpu/contender.hpp"
#include "cli/workload.hpp"
#include "gpu/kernels/limits.cuh"
#include "gpu/rig.hpp"
#include "gpu/streams.hpp"
#include "support/query.hpp"

namespace tw::bench {
namespace {

using test::Buffer;
using test::Graph;
using test::Stream;

tw_context* card() {
    return test::test_gpu();
}

Buffer zeros(int64_t bytes) {
    Buffer buffer(card(), {});
    assert_ok(tw_buffer_create(card(), bytes, buffer.out()));
    return buffer;
}

Buffer repeated(std::span<const uint8_t> bytes, int64_t copies) {
    Buffer all = zeros(std::ssize(bytes) * copies);
    for (int64_t i = 0; i < copies; ++i)
        assert_ok(tw_buffer_write(all, i * std::ssize(bytes), bytes.data(), bytes.size()));
    return all;
}

class Captured : public GpuContender {
public:
    Captured(const Matrix& matrix, tw_type type) : n_(matrix.n), k_(matrix.k), type_(type) {}

    void prepare(std::span<const float> x, int64_t calls) final {
        m_ = std::ssize(x) / k_;
        x_ = Buffer(card(), test::encode(x, type_));
        y_ = zeros(m_ * row_bytes());
        plan();
        graph_ = std::make_unique<Graph>(stream_, [&] {
            for (int64_t call = 0; call < calls; ++call) launch(call);
        });
    }

    void queue() final { graph_->queue(stream_); }
    void wait() final { stream_.wait(); }

    [[nodiscard]] std::vector<float> result(int64_t token) const override {
        std::vector<uint8_t> row(row_bytes());
        assert_ok(tw_buffer_read(y_, token * row_bytes(), row.data(), row.size()));
        return test::decode(row, type_);
    }

protected:
    virtual void plan() {}
    virtual void launch(int64_t call) = 0;

    int64_t m_ = 0;
    int64_t n_;
    int64_t k_;
    tw_type type_;
    Buffer x_{card(), {}};
    Buffer y_{card(), {}};
    Stream stream_;

private:
    [[nodiscard]] int64_t row_bytes() const { return n_ * (type_ == TW_TYPE_F32 ? 4 : 2); }

    std::unique_ptr<Graph> graph_;
};

__global__ void interrupt() {}

class Tilewright final : public Captured {
public:
    Tilewright(const std::string& setting, const Matrix& matrix)
        : Captured(matrix, setting.starts_with("f32")   ? TW_TYPE_F32
                           : setting.starts_with("f16") ? TW_TYPE_F16
                                                        : TW_TYPE_BF16),
          setting_(setting),
          blocks_(repeated(matrix.bytes, has(":borrowed") ? matrix.copies : 1)) {
        const uint32_t flags = (has(":borrowed") ? TW_EXECUTOR_BORROW : 0) | (has(":exact") ? TW_EXECUTOR_EXACT : 0);
        for (int64_t i = 0; i < matrix.copies; ++i) {
            const uint8_t* copy = blocks_.address() + i * matrix.bytes.size() % blocks_.size();
            assert_ok(tw_executor_create(card(), matrix.format, n_, k_, copy, matrix.bytes.size(), flags,
                                         executors_.emplace_back().out()));
        }
    }

    [[nodiscard]] std::string detail() const override {
        test::Handle<tw_partitioner, tw_partitioner_destroy> schedule;
        assert_ok(tw_plan_partitioner(plan_, schedule.out()));
        const auto get = [&](int32_t key) { return std::to_string(test::query(tw_partitioner_get, schedule, key)); };
        return test::plan_text(plan_, TW_PLAN_KERNEL) + " " + get(TW_PARTITIONER_TILE_M) + "x" +
               get(TW_PARTITIONER_TILE_N) + "; " + get(TW_PARTITIONER_STREAM_K_TILES) + " of " +
               get(TW_PARTITIONER_TILES) + " tiles over " + get(TW_PARTITIONER_STREAM_K_WORKERS);
    }

private:
    [[nodiscard]] bool has(const char* word) const { return setting_.find(word) != std::string::npos; }

    void plan() override {
        const test::PlanOptions options = test::plan_options({{TW_PLAN_OPTION_X_TYPE, type_},
                                                              {TW_PLAN_OPTION_Y_TYPE, type_},
                                                              {TW_PLAN_OPTION_BATCH_INVARIANT, has(":invariant")}});
        for (const char* kernel : {"mma-small", "mma-tiled", "wgmma"}) {
            if (has(kernel)) assert_ok(tw_plan_options_set_kernel(options, kernel));
        }
        assert_ok(tw_plan_create(executors_[0], m_, options, plan_.out()));
        if (has(":ck") || has(":data-parallel")) {
            // The planner's own kernel and tile, so that only the policy differs.
            test::Handle<tw_tiling, tw_tiling_destroy> tiling;
            assert_ok(tw_plan_tiling(plan_, tiling.out()));
            assert_ok(tw_plan_options_set_tiling(options, tiling));
            assert_ok(tw_plan_options_set_kernel(options, test::plan_text(plan_, TW_PLAN_KERNEL).c_str()));
            assert_ok(tw_plan_options_set(options, TW_PLAN_OPTION_POLICY,
                                          has(":ck") ? TW_POLICY_CK : TW_POLICY_DATA_PARALLEL));
            assert_ok(tw_plan_create(executors_[0], m_, options, plan_.out()));
        }
        workspace_ = zeros(test::plan_number(plan_, TW_PLAN_WORKSPACE_BYTES));
    }

    void launch(int64_t call) override {
        assert_ok(tw_execute(plan_, executors_[call % executors_.size()], x_.address(), x_.size(), y_.address(),
                             y_.size(), workspace_.address(), workspace_.size(), stream_));
        if (has(":interrupted")) interrupt<<<1, 1, 0, stream_>>>();
    }

    std::string setting_;
    Buffer blocks_;
    std::vector<test::Executor> executors_;
    test::Plan plan_;
    Buffer workspace_{card(), {}};
};

class Cublas final : public Captured {
public:
    explicit Cublas(const Matrix& matrix)
        : Captured(matrix, TW_TYPE_F16),
          copies_(cli::rotation_copies(n_ * k_ * sizeof(uint16_t))),
          weights_(repeated(dense(matrix), copies_)) {
        check(cublasCreate(&handle_));
        check(cublasSetStream(handle_, stream_));
        check(cublasSetWorkspace(handle_, workspace_.address(), workspace_.size()));
    }
    ~Cublas() override { cublasDestroy(handle_); }

private:
    /// What NVIDIA recommends for Hopper.
    static constexpr int64_t kWorkspaceBytes = int64_t{32} << 20;

    static void check(cublasStatus_t status) {
        if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
    }

    static std::vector<uint8_t> dense(const Matrix& matrix) {
        std::vector<float> weights(matrix.n * matrix.k);
        assert_ok(
            tw_dequantize(matrix.format, matrix.bytes.data(), matrix.bytes.size(), weights.data(), weights.size()));
        return test::encode(weights, TW_TYPE_F16);
    }

    void launch(int64_t call) override {
        const float one = 1;
        const float zero = 0;
        const uint8_t* weights = weights_.address() + call % copies_ * (weights_.size() / copies_);
        check(cublasGemmEx(handle_, CUBLAS_OP_T, CUBLAS_OP_N, n_, m_, k_, &one, weights, CUDA_R_16F, k_, x_.address(),
                           CUDA_R_16F, k_, &zero, y_.address(), CUDA_R_16F, n_, CUBLAS_COMPUTE_32F,
                           CUBLAS_GEMM_DEFAULT));
    }

    int64_t copies_;
    Buffer weights_;
    Buffer workspace_ = zeros(kWorkspaceBytes);
    cublasHandle_t handle_ = nullptr;
};

class ReadFloor final : public Captured {
public:
    explicit ReadFloor(const Matrix& matrix)
        : Captured(matrix, TW_TYPE_F32),
          bytes_(std::ssize(matrix.bytes)),
          weights_(repeated(matrix.bytes, matrix.copies)) {}

    [[nodiscard]] std::vector<float> result(int64_t /*token*/) const override { return {}; }

private:
    void launch(int64_t call) override {
        cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization};
        overlap.val.programmaticStreamSerializationAllowed = 1;
        const auto units = static_cast<unsigned>(test::query(tw_context_get, card(), TW_CONTEXT_UNITS));
        const cudaLaunchConfig_t launch{units * gpu::kReadBlocksPerUnit, gpu::kLimitThreads, 0, stream_, &overlap, 1};
        assert_cuda(cudaLaunchKernelEx(
            &launch, gpu::read_bytes,
            reinterpret_cast<const gpu::Vector*>(weights_.address() + call * bytes_ % weights_.size()),
            bytes_ / gpu::kVectorBytes, reinterpret_cast<float*>(y_.address())));
    }

    int64_t bytes_;
    Buffer weights_;
};

}  // namespace

std::unique_ptr<GpuContender> make_tilewright(const std::string& setting, const Matrix& matrix) {
    return std::make_unique<Tilewright>(setting, matrix);
}

std::unique_ptr<GpuContender> make_cublas(const Matrix& matrix) {
    return std::make_unique<Cublas>(matrix);
}

std::unique_ptr<GpuContender> make_read_floor(const Matrix& matrix) {
    return std::make_unique<ReadFloor>(matrix);
}

}  // namespace tw::bench

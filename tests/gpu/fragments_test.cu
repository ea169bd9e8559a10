// Every NVIDIA fragment map that the card can run, against the real instruction.
//
// The library's public maps deal random matrices out to the lanes and gather the result. The kernels here only move
// registers, so they know nothing of any layout.
#include <cuda_fp8.h>

#include <cstring>
#include <map>
#include <random>

#include "gpu/cuda/wgmma.cuh"
#include "gpu/rig.hpp"
#include "gpu/streams.hpp"
#include "support/tensor_cores.hpp"

using namespace tw;
using namespace tw::test;

namespace {

/// Each operand's registers, lane after lane. For wgmma, b is an image of shared memory.
using Instruction = void (*)(const uint32_t* a, const uint32_t* b, uint32_t* c);

// clang-format off
#define OF_1(kind, v) kind(v[0])
#define OF_2(kind, v) OF_1(kind, v), kind(v[1])
#define OF_4(kind, v) OF_2(kind, v), kind(v[2]), kind(v[3])
#define IN(value) "r"(value)
#define INOUT(value) "+r"(value)
#define OPERANDS_4_4_2 " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
#define OPERANDS_4_2_1 " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
#define OPERANDS_2_4_2 " {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%0,%1};"
#define OPERANDS_2_2_1 " {%0,%1}, {%2,%3}, {%4}, {%0,%1};"
#define OPERANDS_2_1_1 " {%0,%1}, {%2}, {%3}, {%0,%1};"

#define MMA(name, sm, text, c_words, a_words, b_words)                                                      \
    __global__ void name(const uint32_t* a, const uint32_t* b, uint32_t* c) {                               \
        if constexpr (TW_SM >= sm) {                                                                        \
            a += threadIdx.x * a_words, b += threadIdx.x * b_words, c += threadIdx.x * c_words;             \
            asm("mma.sync.aligned." text OPERANDS_##c_words##_##a_words##_##b_words                         \
                : OF_##c_words(INOUT, c) : OF_##a_words(IN, a), OF_##b_words(IN, b));                       \
        }                                                                                                   \
    }

MMA(k16_f16, 800, "m16n8k16.row.col.f32.f16.f16.f32", 4, 4, 2)
MMA(k16_bf16, 800, "m16n8k16.row.col.f32.bf16.bf16.f32", 4, 4, 2)
MMA(k16_halves, 800, "m16n8k16.row.col.f16.f16.f16.f16", 2, 4, 2)
MMA(k8_f16, 750, "m16n8k8.row.col.f32.f16.f16.f32", 4, 2, 1)
MMA(k8_bf16, 800, "m16n8k8.row.col.f32.bf16.bf16.f32", 4, 2, 1)
MMA(k8_halves, 750, "m16n8k8.row.col.f16.f16.f16.f16", 2, 2, 1)
MMA(k8_tf32, 800, "m16n8k8.row.col.f32.tf32.tf32.f32", 4, 4, 2)
MMA(k32_e4m3, 890, "m16n8k32.row.col.f32.e4m3.e4m3.f32", 4, 4, 2)
MMA(k32_e5m2, 890, "m16n8k32.row.col.f32.e5m2.e5m2.f32", 4, 4, 2)
MMA(k32_i8, 800, "m16n8k32.row.col.s32.s8.s8.s32", 4, 4, 2)
MMA(k16_i8, 800, "m16n8k16.row.col.s32.s8.s8.s32", 4, 2, 1)
MMA(m8_i8, 750, "m8n8k16.row.col.s32.s8.s8.s32", 2, 1, 1)

#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define WORDS_8(i) "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3]), \
                   "+r"(sums[i + 4]), "+r"(sums[i + 5]), "+r"(sums[i + 6]), "+r"(sums[i + 7])
#define WORDS_32(i) WORDS_8(i), WORDS_8(i + 8), WORDS_8(i + 16), WORDS_8(i + 24)
#define SUMS_24 WORDS_8(0), WORDS_8(8), WORDS_8(16)
#define SUMS_64 WORDS_32(0), WORDS_32(32)
#define SUMS_128 SUMS_64, WORDS_32(64), WORDS_32(96)
#define OPERANDS_24 " {" TW_NAMES_48 "}, {%24,%25,%26,%27}, %28, 1"
#define OPERANDS_64 " {" TW_NAMES_128 "}, {%64,%65,%66,%67}, %68, 1"
#define OPERANDS_128 " {" TW_NAMES_256 "}, {%128,%129,%130,%131}, %132, 1"

#define WGMMA(name, n, text, words, tail)                                                                   \
    __global__ void name(const uint32_t* a, const uint32_t* b, uint32_t* c) {                               \
        constexpr int kWords = n * gpu::kSliceBytes / sizeof(uint32_t);                                     \
        __shared__ alignas(gpu::WarpgroupBudget::kSwizzleBytes) uint32_t shared[kWords];                    \
        for (int i = threadIdx.x; i < kWords; i += blockDim.x) shared[i] = b[i];                            \
        gpu::publish_shared();                                                                              \
        __syncthreads();                                                                                    \
        a += threadIdx.x * 4, c += threadIdx.x * words;                                                     \
        uint32_t sums[words];                                                                               \
        memcpy(sums, c, sizeof sums);                                                                       \
        asm volatile("wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n" #n text OPERANDS_##words \
                     tail "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"             \
                     : SUMS_##words : OF_4(IN, a), "l"(gpu::describe_b(gpu::shared_address(shared))));      \
        memcpy(c, sums, sizeof sums);                                                                       \
    }
#else
#define WGMMA(name, n, text, words, tail) __global__ void name(const uint32_t*, const uint32_t*, uint32_t*) {}
#endif

WGMMA(group_f16, 256, "k16.f32.f16.f16", 128, ", 1, 1, 0")
WGMMA(group_bf16, 256, "k16.f32.bf16.bf16", 128, ", 1, 1, 0")
WGMMA(group_halves, 256, "k16.f16.f16.f16", 64, ", 1, 1, 0")
WGMMA(group_e4m3, 256, "k32.f32.e4m3.e4m3", 128, ", 1, 1")
WGMMA(group_e5m2, 256, "k32.f32.e5m2.e5m2", 128, ", 1, 1")
WGMMA(group_i8, 256, "k32.s32.s8.s8", 128, "")
WGMMA(group_n48, 48, "k16.f32.f16.f16", 24, ", 1, 1, 0")

const std::map<std::string, Instruction> kInstructions{
    {"mma.m16n8k16 f16 f32", k16_f16},           {"mma.m16n8k16 bf16 f32", k16_bf16},
    {"mma.m16n8k16 f16 f16", k16_halves},        {"mma.m16n8k8 f16 f32", k8_f16},
    {"mma.m16n8k8 bf16 f32", k8_bf16},           {"mma.m16n8k8 f16 f16", k8_halves},
    {"mma.m16n8k8 tf32 f32", k8_tf32},           {"mma.m16n8k32 e4m3 f32", k32_e4m3},
    {"mma.m16n8k32 e5m2 f32", k32_e5m2},         {"mma.m16n8k32 i8 i32", k32_i8},
    {"mma.m16n8k16 i8 i32", k16_i8},             {"mma.m8n8k16 i8 i32", m8_i8},
    {"wgmma.m64n256k16 f16 f32", group_f16},     {"wgmma.m64n256k16 bf16 f32", group_bf16},
    {"wgmma.m64n256k16 f16 f16", group_halves},  {"wgmma.m64n256k32 e4m3 f32", group_e4m3},
    {"wgmma.m64n256k32 e5m2 f32", group_e5m2},   {"wgmma.m64n256k32 i8 i32", group_i8},
    {"wgmma.m64n48k16 f16 f32", group_n48},
};
// clang-format on

std::vector<uint8_t> bits_of(const std::vector<double>& values, int64_t element) {
    const std::vector<float> floats(values.begin(), values.end());
    if (element == TW_ELEMENT_F32 || element == TW_ELEMENT_TF32) return encode(floats, TW_TYPE_F32);
    if (element == TW_ELEMENT_F16) return encode(floats, TW_TYPE_F16);
    if (element == TW_ELEMENT_BF16) return encode(floats, TW_TYPE_BF16);
    std::vector<uint8_t> bytes;
    for (const float value : floats) {
        if (element == TW_ELEMENT_E4M3 || element == TW_ELEMENT_E5M2) {
            bytes.push_back(
                __nv_cvt_float_to_fp8(value, __NV_NOSAT, element == TW_ELEMENT_E4M3 ? __NV_E4M3 : __NV_E5M2));
        } else {
            const auto integer = static_cast<int32_t>(value);
            for (int byte = 0; byte < (element == TW_ELEMENT_I8 ? 1 : 4); ++byte) bytes.push_back(integer >> 8 * byte);
        }
    }
    return bytes;
}

/// Integers so small that every type holds them, and their sums, exactly.
std::vector<double> random_matrix(int64_t count, std::mt19937& random) {
    std::vector<double> values(count);
    for (double& value : values) value = static_cast<int>(random() % 9) - 4;
    return values;
}

std::vector<double> dealt(const tw_tensor_core* core, int32_t operand, const std::vector<double>& matrix) {
    std::vector<double> fragments(query(tw_fragment_get, core, operand, TW_FRAGMENT_VALUES));
    assert_ok(tw_fragment_scatter(core, operand, matrix.data(), matrix.size(), fragments.data(), fragments.size()));
    return fragments;
}

/// Each column of a row-major B in 128 bytes, under the 128-byte swizzle.
std::vector<uint8_t> shared_image(const std::vector<uint8_t>& b, int64_t k, int64_t n) {
    const int64_t size = std::ssize(b) / (k * n);
    std::vector<uint8_t> image(n * gpu::kSliceBytes);
    for (int64_t i = 0; i < k * n; ++i) {
        const int64_t column = i % n;
        std::memcpy(&image[column * gpu::kSliceBytes + (i / n * size ^ column % 8 * gpu::kVectorBytes)], &b[i * size],
                    size);
    }
    return image;
}

void check(const tw_tensor_core* core) {
    const auto get = [&](int32_t key) { return query(tw_tensor_core_get, core, key); };
    const int64_t m = get(TW_TENSOR_CORE_M);
    const int64_t n = get(TW_TENSOR_CORE_N);
    const int64_t k = get(TW_TENSOR_CORE_K);
    const int64_t input = get(TW_TENSOR_CORE_INPUT_TYPE);
    const int64_t output = get(TW_TENSOR_CORE_OUTPUT_TYPE);
    const std::string name = std::string(query<const char*>(tw_tensor_core_text, core, TW_TENSOR_CORE_NAME)) + " " +
                             query<const char*>(tw_element_name, input) + " " +
                             query<const char*>(tw_element_name, output);
    if (!kInstructions.contains(name)) fail_with("%s has no kernel here", name.c_str());

    std::mt19937 random(1);
    const std::vector<double> a = random_matrix(m * k, random);
    const std::vector<double> b = random_matrix(k * n, random);
    std::vector<double> c = random_matrix(m * n, random);
    const std::vector<uint8_t> b_bits = bits_of(dealt(core, TW_OPERAND_B, b), input);
    const Buffer operands[] = {{test_gpu(), bits_of(dealt(core, TW_OPERAND_A, a), input)},
                               {test_gpu(), name.starts_with("wgmma") ? shared_image(b_bits, k, n) : b_bits},
                               {test_gpu(), bits_of(dealt(core, TW_OPERAND_C, c), output)}};
    const auto words = [&](int i) { return reinterpret_cast<uint32_t*>(operands[i].address()); };
    kInstructions.at(name)<<<1, get(TW_TENSOR_CORE_THREADS)>>>(words(0), words(1), words(2));
    assert_cuda(cudaGetLastError());
    assert_cuda(cudaDeviceSynchronize());

    for (int64_t i = 0; i < m * n * k; ++i) c[i / k] += a[i / k / n * k + i % k] * b[i % k * n + i / k % n];
    if (operands[2].read() != bits_of(dealt(core, TW_OPERAND_C, c), output)) fail_with("%s differs", name.c_str());
    print_message("%s\n", name.c_str());
}

void every_map_of_this_card_matches_its_instruction(void** /*state*/) {
    // The newest list that both this program's code and the card have.
    cudaFuncAttributes code{};
    assert_cuda(cudaFuncGetAttributes(&code, k8_f16));
    const std::string architecture = "sm" + std::to_string(code.ptxVersion);
    const int64_t count = query(tw_tensor_core_count, architecture.c_str(), TW_TENSOR_CORE_ALLOW_TF32);
    assert_true(count > 0);
    for (int64_t index = 0; index < count; ++index) check(core_at(architecture.c_str(), index));
    if (architecture == "sm90") check(wgmma_core(48));
}

}  // namespace

int main() {
    open_gpu_or_skip();
    const CMUnitTest tests[] = {cmocka_unit_test(every_map_of_this_card_matches_its_instruction)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

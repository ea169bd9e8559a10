#include "gpu/runtime.hpp"

#include <unistd.h>

#include <limits>
#include <string_view>

#include "base/error.hpp"
#include "gpu/entries.hpp"
#include "gpu/hip/known_answer.hpp"
#include "gpu/vendor_api.hpp"

namespace tw::gpu::runtime {
namespace {

/// What the runtime does not report. On RDNA it counts a pair of compute units as one multiprocessor.
struct Generation {
    std::string_view prefix;
    double multiply_adds_per_cycle;
    double transfers_per_memory_cycle;
    bool flushes_subnormals;
};

constexpr Generation kGenerations[] = {
    {"gfx90a", 512, 2, true},     // CDNA2
    {"gfx942", 1024, 4, false},   // CDNA3
    {"gfx950", 1024, 4, false},   // CDNA4, with CDNA3's instruction
    {"gfx11", 512, 16, false},    // RDNA3
    {"gfx120", 1024, 16, false},  // RDNA4
};

void require_device(int index) {
    int count = 0;
    const hipError_t error = hipGetDeviceCount(&count);
    if (error == hipSuccess && index < count) return;
    if (error != hipSuccess && access("/dev/kfd", F_OK) != 0) {
        fail(TW_ERR_DEVICE, "the AMD driver is missing: the HIP runtime is there, but /dev/kfd is not");
    }
    if (error != hipSuccess && access("/dev/kfd", R_OK | W_OK) != 0) {
        fail(TW_ERR_DEVICE, "this user may not open /dev/kfd, which usually takes the group render");
    }
    if (error != hipErrorNoDevice) check(error, "to start");
    fail(TW_ERR_DEVICE, "the device hip:", index, " is missing: the driver sees ", count);
}

/// Comes before any use of a kernel, because some runtimes abort when they find no code for the card.
const Generation& require_kernels(const char* card, const std::string& target) {
    const bool is_built = concat(" ", TW_HIP_TARGETS, " ").find(concat(" ", target, " ")) != std::string::npos;
    for (const Generation& generation : kGenerations) {
        if (is_built && target.starts_with(generation.prefix)) return generation;
    }
    fail(TW_ERR_UNSUPPORTED, card, " is ", target, " but the module has kernels for ", TW_HIP_TARGETS);
}

Card describe(const hipDeviceProp_t& properties, const Generation& generation) {
    constexpr double kKilo = 1e3;
    constexpr double kByteBits = 8;
    const double transfers = kKilo * properties.memoryClockRate * generation.transfers_per_memory_cycle;
    const auto shared_bytes = static_cast<int32_t>(properties.sharedMemPerBlock);
    return {
        .units = properties.multiProcessorCount,
        .lanes = properties.warpSize,
        .unit_shared_bytes = shared_bytes,
        .block_shared_bytes = shared_bytes,
        .clock_hertz = greater(kKilo * properties.clockRate, 1),
        .memory_bytes_per_second = greater(transfers * properties.memoryBusWidth / kByteBits, 1),
        .multiply_adds_per_cycle = generation.multiply_adds_per_cycle,
        .has_bfloat = true,
        .flushes_subnormals = generation.flushes_subnormals,
    };
}

}  // namespace

Gpu open(int index) {
    require_device(index);
    Gpu gpu;
    gpu.index = index;
    const Scope scope(gpu);
    hipDeviceProp_t properties{};
    check(hipGetDeviceProperties(&properties, index), "to describe the device");
    // Features follow the name, as in gfx90a:sramecc+:xnack-. The kernels run with any of them.
    const std::string_view name = properties.gcnArchName;
    const std::string target(name.substr(0, name.find(':')));

    gpu.card = describe(properties, require_kernels(properties.name, target));
    gpu.description = {.device = concat(kDevicePrefix, index),
                       .hardware = properties.name,
                       .isa = target,
                       .is_gpu = true,
                       .units = gpu.card.units,
                       .micro_bytes = properties.regsPerBlock * int64_t{sizeof(uint32_t)},
                       .midi_bytes = gpu.card.unit_shared_bytes,
                       .macro_bytes = properties.l2CacheSize};
    gpu.scratch_pool = make_pool(index);
    require_known_answer(gpu);
    return gpu;
}

bool is_reachable(const void* address) {
    hipPointerAttribute_t attributes{};
    const hipError_t error = hipPointerGetAttributes(&attributes, address);
    // Unlike CUDA, HIP may call it an error that it does not know an address.
    if (error == hipErrorInvalidValue) {
        static_cast<void>(hipGetLastError());
        return false;
    }
    check(error, "to look up an address");
    return attributes.devicePointer == address;
}

const void* product_entry(const Gpu& /*gpu*/, int32_t format, int variant, tw_type x_type) {
    return portable_entry(format, variant, x_type);
}

const void* multiply_limit_entry(const Gpu& /*gpu*/) {
    return limit_entry(TW_LIMIT_MULTIPLY);
}

/// A block may have all of the shared memory without asking.
void prepare(const void* kernel, int /*dynamic_shared_bytes*/) {
    hipFuncAttributes attributes{};
    check(hipFuncGetAttributes(&attributes, kernel), "to load a kernel");
}

void launch(const Launch& launch, std::initializer_list<const void*> arguments) {
    // AMD counts a grid in threads, in 32 bits.
    if (launch.blocks > std::numeric_limits<uint32_t>::max() / launch.threads) {
        fail(TW_ERR_OVERFLOW, "a launch of ", launch.blocks, " blocks of ", launch.threads, " threads is too large");
    }
    check(hipLaunchKernel(launch.kernel, dim3(launch.blocks), dim3(launch.threads),
                          const_cast<void**>(arguments.begin()), launch.shared_bytes, native(launch.stream)),
          "to launch a kernel");
}

void launch_product(const Launch& product_launch, const KernelShape& /*shape*/, const Product& product) {
    launch(product_launch, {&product});
}

}  // namespace tw::gpu::runtime

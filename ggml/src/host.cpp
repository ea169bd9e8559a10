#include "host.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace tw::ggml {
namespace {

[[noreturn]] void refuse(const std::string& difference) {
    throw std::runtime_error(difference + ". Build the module again, with -DLLAMA_CPP= this llama.cpp's source");
}

/// A source archive has no commit, and a program has only the start of one.
void require_same_release() {
    const std::string version = ggml_version();
    if (version != TW_GGML_VERSION) refuse("it was built for ggml " TW_GGML_VERSION ", and this is ggml " + version);

    constexpr std::string_view kBuiltFor = TW_GGML_COMMIT;
    const std::string described = ggml_commit();
    const std::string commit = described.substr(0, described.find("-dirty"));
    if (!kBuiltFor.empty() && commit != "unknown" && !kBuiltFor.starts_with(commit)) {
        refuse("it was built for commit " TW_GGML_COMMIT ", and this ggml is from " + commit);
    }
}

/// What changes most often within one version.
void require_same_layout() {
    const auto is_named = [](ggml_op op, std::string_view name) { return name == ggml_op_name(op); };
    constexpr size_t kObjectHeaderBytes = 32;
    if (ggml_tensor_overhead() != kObjectHeaderBytes + sizeof(ggml_tensor) || !is_named(GGML_OP_MUL_MAT, "MUL_MAT") ||
        !is_named(GGML_OP_MUL_MAT_ID, "MUL_MAT_ID") || !is_named(GGML_OP_GET_ROWS, "GET_ROWS")) {
        refuse("this ggml's tensors or operations are not those of the headers that it was built with");
    }
}

template <class Function>
Function found(void* address, const char* name) {
    if (address == nullptr) throw std::runtime_error(std::string("ggml's CPU back end does not export ") + name);
    return reinterpret_cast<Function>(address);
}

/// A ggml with several CPU back ends loads one of them privately, so symbols are sought in that very library.
template <class Function>
Function symbol(ggml_backend_reg_t cpu, const char* name) {
    Dl_info info{};
    dladdr(reinterpret_cast<void*>(cpu->iface.get_name), &info);
    return found<Function>(dlsym(dlopen(info.dli_fname, RTLD_NOW | RTLD_NOLOAD), name), name);
}

template <class Function>
Function procedure(ggml_backend_reg_t cpu, const char* name) {
    return found<Function>(ggml_backend_reg_get_proc_address(cpu, name), name);
}

Host find_host() {
    require_same_release();
    require_same_layout();
    ggml_backend_reg_t cpu = ggml_backend_reg_by_name("CPU");
    if (cpu == nullptr) throw std::runtime_error("ggml's own CPU back end must be loaded first");
    if (cpu->api_version != GGML_BACKEND_API_VERSION) refuse("this ggml has another interface for back ends");
    using ExtraBufferTypes = decltype(&ggml_backend_cpu_get_extra_buffer_types);
    return {ggml_backend_reg_dev_get(cpu, 0),
            symbol<ExtraBufferTypes>(cpu, "_Z39ggml_backend_cpu_get_extra_buffer_typesv")(),
            procedure<ggml_backend_dev_get_extra_bufts_t>(cpu, "ggml_backend_dev_get_extra_bufts"),
            procedure<ggml_backend_set_n_threads_t>(cpu, "ggml_backend_set_n_threads"),
            symbol<decltype(&ggml_barrier)>(cpu, "ggml_barrier")};
}

}  // namespace

const Host& host() {
    static const Host loader = find_host();
    return loader;
}

}  // namespace tw::ggml

// The back end as ggml's registry sees it, and the module's entry point.
//
// llama.cpp computes on the first CPU device, ggml's own, and reaches tilewright through the hook. This second one is
// for programs that choose a device by name, such as test-backend-ops. It leads to the same buffers and the same hook.
#include <array>
#include <cinttypes>
#include <string_view>

#include "buffer.hpp"
#include "hook.hpp"
#include "work.hpp"

namespace tw::ggml {
namespace {

constexpr const char* kName = "tilewright";

ggml_backend_t cpu_within(ggml_backend_t backend) {
    return static_cast<ggml_backend_t>(backend->context);
}

void free_backend(ggml_backend_t backend) {
    GGML_LOG_INFO("tilewright has run %" PRId64 " MUL_MAT, %" PRId64 " MUL_MAT_ID and %" PRId64 " GET_ROWS\n",
                  runs_of(GGML_OP_MUL_MAT), runs_of(GGML_OP_MUL_MAT_ID), runs_of(GGML_OP_GET_ROWS));
    ggml_backend_free(cpu_within(backend));
    delete backend;
}

ggml_backend_t make_backend(ggml_backend_dev_t device, const char* parameters) {
    static ggml_guid guid = {0x5d, 0x1c, 0x8e, 0x27, 0xb3, 0x64, 0x4a, 0x09,
                             0x9f, 0xd2, 0x71, 0x3e, 0xc8, 0x46, 0xa5, 0xfb};
    auto backend = std::make_unique<ggml_backend>();
    backend->guid = &guid;
    backend->device = device;
    backend->iface.get_name = [](ggml_backend_t) { return kName; };
    backend->iface.free = free_backend;
    backend->iface.graph_compute = [](ggml_backend_t self, ggml_cgraph* graph) {
        return ggml_backend_graph_compute(cpu_within(self), graph);
    };
    backend->context = ggml_backend_dev_init(host().cpu, parameters);
    return backend->context != nullptr ? backend.release() : nullptr;
}

void set_threads(ggml_backend_t backend, int threads) {
    host().set_threads(cpu_within(backend), threads);
}

const char* context_text(tw_context_text_key key) {
    const char* text = "";
    tw_context_text(context(), key, &text);
    return text;
}

ggml_backend_feature* features(ggml_backend_reg_t) {
    static std::array<ggml_backend_feature, 3> list{{{"VERSION", tw_version()}, {"ISA", context_text(TW_CONTEXT_ISA)}}};
    return list.data();
}

void describe(ggml_backend_dev_t device, ggml_backend_dev_props* properties) {
    ggml_backend_dev_get_props(host().cpu, properties);
    properties->name = kName;
    properties->description = ggml_backend_dev_description(device);
    properties->caps.buffer_from_host_ptr = false;
}

ggml_backend_device make_device(ggml_backend_reg_t registration) {
    ggml_backend_device device{};
    device.reg = registration;
    device.iface.get_name = [](ggml_backend_dev_t) { return kName; };
    device.iface.get_description = [](ggml_backend_dev_t) { return context_text(TW_CONTEXT_ISA); };
    device.iface.get_memory = [](ggml_backend_dev_t, size_t* free, size_t* total) {
        ggml_backend_dev_memory(host().cpu, free, total);
    };
    device.iface.get_type = [](ggml_backend_dev_t) { return GGML_BACKEND_DEVICE_TYPE_CPU; };
    device.iface.get_props = describe;
    device.iface.init_backend = make_backend;
    device.iface.get_buffer_type = [](ggml_backend_dev_t) { return buffer_type(); };
    device.iface.supports_op = [](ggml_backend_dev_t, const ggml_tensor* op) {
        return ggml_op_is_empty(op->op) || can_run(*op);
    };
    device.iface.supports_buft = [](ggml_backend_dev_t, ggml_backend_buffer_type_t type) {
        return type == buffer_type() || ggml_backend_buft_is_host(type);
    };
    return device;
}

void* find_procedure(ggml_backend_reg_t, const char* name) {
    if (name == std::string_view("ggml_backend_set_n_threads")) return reinterpret_cast<void*>(set_threads);
    if (name == std::string_view("ggml_backend_get_features")) return reinterpret_cast<void*>(features);
    return nullptr;
}

ggml_backend_reg start() {
    // Whatever can fail does so here, and not in one of ggml's calls.
    host();
    has_kernels(GGML_TYPE_Q4_K);
    install_hook();

    ggml_backend_reg registration{};
    registration.api_version = GGML_BACKEND_API_VERSION;
    registration.iface.get_name = [](ggml_backend_reg_t) { return kName; };
    registration.iface.get_device_count = [](ggml_backend_reg_t) { return size_t{1}; };
    registration.iface.get_device = [](ggml_backend_reg_t self, size_t) {
        static ggml_backend_device device = make_device(self);
        return &device;
    };
    registration.iface.get_proc_address = find_procedure;
    return registration;
}

}  // namespace
}  // namespace tw::ggml

extern "C" [[gnu::visibility("default")]] ggml_backend_reg_t ggml_backend_init() try {
    static ggml_backend_reg registration = tw::ggml::start();
    return &registration;
} catch (const std::exception& error) {
    GGML_LOG_ERROR("tilewright is not used: %s\n", error.what());
    return nullptr;
}

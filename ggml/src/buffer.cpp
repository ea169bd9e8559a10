#include "buffer.hpp"

#include <sys/mman.h>

#include <cstring>
#include <list>

#include "hook.hpp"
#include "host.hpp"

namespace tw::ggml {
namespace {

constexpr size_t kAlignment = 64;

struct Buffer {
    void* base = nullptr;
    std::list<Weight> weights;

    static Buffer& of(ggml_backend_buffer_t buffer) { return *static_cast<Buffer*>(buffer->context); }
};

std::byte* address_in(const ggml_tensor* tensor, size_t offset) {
    return static_cast<std::byte*>(tensor->data) + offset;
}

void free_buffer(ggml_backend_buffer_t buffer) {
    const std::unique_ptr<Buffer> self(&Buffer::of(buffer));
    munmap(self->base, buffer->size);
}

/// Tensors in a graph's own buffer take turns at one address, so none of them is ever packed.
ggml_status init_tensor(ggml_backend_buffer_t buffer, ggml_tensor* tensor) try {
    const bool can_pack = buffer->usage != GGML_BACKEND_BUFFER_USAGE_COMPUTE && tensor->view_src == nullptr &&
                          has_kernels(tensor->type) && ggml_is_contiguous(tensor) && !ggml_is_empty(tensor);
    tensor->extra = can_pack ? &Buffer::of(buffer).weights.emplace_back(*tensor) : nullptr;
    return GGML_STATUS_SUCCESS;
} catch (const std::bad_alloc&) {
    return GGML_STATUS_ALLOC_FAILED;
}

void set_tensor(ggml_backend_buffer_t, ggml_tensor* tensor, const void* data, size_t offset, size_t size) {
    Weight* weight = weight_of(*tensor);
    if (weight != nullptr)
        return weight->write(address_in(tensor, offset), {static_cast<const std::byte*>(data), size});
    std::memcpy(address_in(tensor, offset), data, size);
}

void get_tensor(ggml_backend_buffer_t, const ggml_tensor* tensor, void* data, size_t offset, size_t size) {
    Weight* weight = weight_of(*tensor);
    if (weight != nullptr) return weight->read(address_in(tensor, offset), {static_cast<std::byte*>(data), size});
    std::memcpy(data, address_in(tensor, offset), size);
}

void memset_tensor(ggml_backend_buffer_t, ggml_tensor* tensor, uint8_t value, size_t offset, size_t size) {
    if (Weight* weight = weight_of(*tensor)) weight->expose();
    std::memset(address_in(tensor, offset), value, size);
}

void clear(ggml_backend_buffer_t buffer, uint8_t value) {
    for (Weight& weight : Buffer::of(buffer).weights) weight.forget();
    std::memset(Buffer::of(buffer).base, value, buffer->size);
}

/// Every tensor has an address, but those of packed weights are never touched. So no memory is set aside for them.
ggml_backend_buffer_t allocate(ggml_backend_buffer_type_t type, size_t size) {
    std::unique_ptr<Buffer> self(new (std::nothrow) Buffer);
    if (!self) return nullptr;
    self->base = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (self->base == MAP_FAILED) return nullptr;

    ggml_backend_buffer_i functions{};
    functions.free_buffer = free_buffer;
    functions.get_base = [](ggml_backend_buffer_t buffer) { return Buffer::of(buffer).base; };
    functions.init_tensor = init_tensor;
    functions.memset_tensor = memset_tensor;
    functions.set_tensor = set_tensor;
    functions.get_tensor = get_tensor;
    functions.clear = clear;
    functions.reset = [](ggml_backend_buffer_t buffer) { Buffer::of(buffer).weights.clear(); };
    return ggml_backend_buffer_init(type, functions, self.release(), size);
}

ggml_backend_buffer_type make_buffer_type() {
    ggml_backend_buffer_type type{};
    type.iface.get_name = [](ggml_backend_buffer_type_t) { return "tilewright"; };
    type.iface.alloc_buffer = allocate;
    type.iface.get_alignment = [](ggml_backend_buffer_type_t) { return kAlignment; };
    type.device = host().cpu;
    type.context = &hook();
    return type;
}

}  // namespace

ggml_backend_buffer_type_t buffer_type() {
    static ggml_backend_buffer_type type = make_buffer_type();
    return &type;
}

Weight* weight_of(const ggml_tensor& tensor) {
    const ggml_tensor& whole = tensor.view_src != nullptr ? *tensor.view_src : tensor;
    return is_in_our_buffer(whole) ? static_cast<Weight*>(whole.extra) : nullptr;
}

Executor executor_of(const ggml_tensor& weights, bool needs_stack) {
    const Shape shape = Shape::of(weights, needs_stack);
    Weight* weight = weight_of(weights);
    const Executor packed = weight != nullptr ? weight->packed_as(shape) : nullptr;
    return packed ? packed : make_executor(shape, weights.data, TW_EXECUTOR_BORROW);
}

}  // namespace tw::ggml

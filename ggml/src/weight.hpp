// A quantised tensor in the module's buffer.
#pragma once

#include <mutex>
#include <span>

#include "library.hpp"

namespace tw::ggml {

/// The weights are in one place at a time: packed in an executor, or plain at the tensor's own address, whose pages
/// otherwise take no memory. Once anything but a packed product has needed them, they stay plain.
class Weight {
public:
    explicit Weight(const ggml_tensor& tensor)
        : shape_(Shape::of(tensor)), plain_(static_cast<std::byte*>(tensor.data)) {}

    /// For bytes at an address within the tensor.
    void write(std::byte* address, std::span<const std::byte> bytes);
    void read(const std::byte* address, std::span<std::byte> out);

    /// Makes the bytes at the tensor's address valid from now on.
    void expose();

    /// Before the plain bytes are all overwritten.
    void forget();

    /// The packed weights, if the shape is the whole tensor's. Otherwise null, and they are exposed.
    Executor packed_as(const Shape& shape);

private:
    bool pack(const void* blocks);
    void unpack();

    const Shape shape_;
    std::byte* const plain_;
    std::mutex mutex_;  ///< Several of llama.cpp's contexts may share a model.
    Executor packed_;
    bool is_exposed_ = false;
};

}  // namespace tw::ggml

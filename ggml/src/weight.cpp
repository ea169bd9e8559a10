#include "weight.hpp"

#include <ggml-impl.h>

#include <algorithm>
#include <vector>

#include "pages.hpp"

namespace tw::ggml {

/// A tensor that arrives in pieces is packed by its first product.
void Weight::write(std::byte* address, std::span<const std::byte> bytes) {
    const std::lock_guard lock(mutex_);
    if (bytes.size() == shape_.bytes() && pack(bytes.data())) return drop_file_pages(bytes.data(), bytes.size());
    unpack();
    std::ranges::copy(bytes, address);
}

void Weight::read(const std::byte* address, std::span<std::byte> out) {
    const std::lock_guard lock(mutex_);
    if (!packed_) {
        std::copy_n(address, out.size(), out.begin());
        return;
    }
    std::vector<std::byte> row(shape_.row_bytes());
    for (size_t offset = address - plain_; !out.empty();) {
        check(tw_executor_read(packed_.get(), static_cast<int64_t>(offset / row.size()), 1, row.data(), row.size()));
        const size_t count = std::min(out.size(), row.size() - offset % row.size());
        std::copy_n(&row[offset % row.size()], count, out.begin());
        out = out.subspan(count);
        offset += count;
    }
}

void Weight::expose() {
    const std::lock_guard lock(mutex_);
    is_exposed_ = true;
    unpack();
}

void Weight::forget() {
    const std::lock_guard lock(mutex_);
    packed_.reset();
}

Executor Weight::packed_as(const Shape& shape) {
    if (shape != shape_) expose();
    const std::lock_guard lock(mutex_);
    if (!packed_) pack(plain_);
    return packed_;
}

bool Weight::pack(const void* blocks) {
    if (is_exposed_) return false;
    try {
        packed_ = make_executor(shape_, blocks, 0);
    } catch (const std::exception& error) {
        GGML_LOG_WARN("tilewright: a tensor stays unpacked: %s\n", error.what());
        is_exposed_ = true;
        return false;
    }
    discard_pages(plain_, shape_.bytes());
    return true;
}

void Weight::unpack() {
    if (packed_) check(tw_executor_read(packed_.get(), 0, shape_.rows(), plain_, shape_.bytes()));
    packed_.reset();
}

}  // namespace tw::ggml

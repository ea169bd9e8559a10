// Owns one of the C API's handles.
#pragma once

#include <utility>

namespace tw::test {

template <class T, void (*Destroy)(T*)>
class Handle {
public:
    Handle() = default;
    Handle(Handle&& other) noexcept : pointer_(std::exchange(other.pointer_, nullptr)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(pointer_, other.pointer_);
        return *this;
    }
    ~Handle() { Destroy(pointer_); }

    /// For the `out` parameter of a create call.
    T** out() {
        Destroy(std::exchange(pointer_, nullptr));
        return &pointer_;
    }
    operator T*() const { return pointer_; }

private:
    T* pointer_ = nullptr;
};

}  // namespace tw::test

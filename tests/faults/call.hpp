// A call of the C API as data, so that a test can change any argument of any function and see what comes of it.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include "tilewright/tilewright.h"

namespace tw::test {

/// What a function's declaration says of one of its parameters.
struct Parameter {
    enum class Kind { kInteger, kReal, kHandle, kPointer, kNewHandle, kNewText, kNewPointer };

    Kind kind = Kind::kInteger;
    size_t bytes = 0;         ///< Of a number, or of what a pointer points to.
    std::string_view type{};  ///< The same for all handles of one type.
};

struct Argument {
    enum class Role { kNumber, kHandle, kText, kInput, kOutput, kScratch, kResult };

    Argument(Role its_role, std::vector<uint8_t> bytes) : role(its_role), contents(std::move(bytes)) {}
    Argument(int64_t value) : number(value) {}
    Argument(const std::string& text) : role(Role::kText), contents(text.c_str(), text.c_str() + text.size() + 1) {}
    Argument(const char* text) : Argument(std::string(text)) {}
    Argument(int value) : number(value) {}
    Argument(std::shared_ptr<void> owned) : role(Role::kHandle), handle(std::move(owned)) {}

    /// A buffer stands for two parameters: its address and its length.
    [[nodiscard]] bool is_buffer() const { return role >= Role::kInput && role <= Role::kScratch; }

    Role role = Role::kNumber;
    int64_t number = 0;  ///< For a real, the bits of a double.
    std::shared_ptr<void> handle;
    std::vector<uint8_t> contents;
    Parameter parameter;

    /// For a handle that the call changes: makes a new one for each run.
    std::function<std::shared_ptr<void>()> renew;
    /// For a buffer on a GPU: its context.
    std::shared_ptr<void> device;
    /// It may be NULL, negative or shorter, whichever applies.
    bool is_lax = false;

    // What a test has done to it.
    bool is_null = false;
    bool claims_all_memory = false;
};

struct Outcome {
    tw_status status = TW_OK;
    std::string message;
    std::vector<uint8_t> outputs;  ///< All that the call gave, but for addresses.
    std::shared_ptr<void> handle;  ///< The one that it made or changed.
    std::string_view handle_type;
    std::string broken_promise;  ///< Empty if it kept those that hold for every call.

    [[nodiscard]] bool repeats(const Outcome& usual) const {
        return broken_promise.empty() && status == usual.status && outputs == usual.outputs;
    }
};

/// Lets a test set something up for just as long as the library runs.
using Around = std::function<void(const std::function<void()>& library)>;

struct Call {
    /// One buffer starts `offset` bytes into another.
    struct Overlap {
        size_t first = 0;
        size_t second = 0;
        size_t offset = 0;
    };

    /// Asserts nothing on the CPU, so any thread may run it.
    [[nodiscard]] Outcome run(const Around& around = {}) const;

    [[nodiscard]] std::string text() const;

    std::string name;
    std::function<tw_status(std::span<const uint64_t>)> invoke;
    std::vector<Argument> arguments;
    bool is_timed = false;  ///< It is slow, and its results vary.
    Overlap overlap{};
};

/// The tw_*_destroy of one type of handle.
struct Destroyer {
    std::string name;
    std::string_view type;
    std::function<void(void*)> destroy;
};

const std::vector<Destroyer>& destroyers();

template <class T>
concept Opaque = std::is_class_v<T>;

template <class T>
Parameter describe() {
    using Kind = Parameter::Kind;
    using Pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
    using Inner = std::remove_pointer_t<Pointee>;
    if constexpr (!std::is_pointer_v<T>) {
        return {std::is_integral_v<T> ? Kind::kInteger : Kind::kReal, sizeof(T)};
    } else if constexpr (Opaque<Pointee>) {
        return {Kind::kHandle, 0, typeid(Pointee*).name()};
    } else if constexpr (Opaque<Inner>) {
        return {Kind::kNewHandle, sizeof(void*), typeid(Inner*).name()};
    } else if constexpr (std::is_pointer_v<Pointee>) {
        return {std::is_void_v<Inner> ? Kind::kNewPointer : Kind::kNewText, sizeof(void*)};
    } else {
        return {Kind::kPointer, sizeof(std::conditional_t<std::is_void_v<Pointee>, char, Pointee>)};
    }
}

template <class T>
T from_word(uint64_t word) {
    if constexpr (std::is_pointer_v<T>) {
        return std::bit_cast<T>(word);
    } else if constexpr (std::is_floating_point_v<T>) {
        // Already narrowed: converting here would run under whatever floating-point mode the test has set.
        return std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == sizeof word, uint64_t, uint32_t>>(word));
    } else {
        return static_cast<T>(word);
    }
}

Call bind_arguments(Call call, std::span<const Parameter> parameters);

template <class Result, class... Types>
Call make_call(const char* name, Result (*function)(Types...), std::vector<Argument> arguments) {
    const auto invoke = [function]([[maybe_unused]] std::span<const uint64_t> words) -> tw_status {
        const Result result = [&]<size_t... I>(std::index_sequence<I...>) {
            return function(from_word<Types>(words[I])...);
        }(std::index_sequence_for<Types...>{});
        // Some functions cannot fail: they give a text or a count.
        if constexpr (std::is_pointer_v<Result>) {
            return result != nullptr ? TW_OK : TW_ERR_INTERNAL;
        } else {
            return sizeof...(Types) > 0 ? result : TW_OK;
        }
    };
    return bind_arguments({name, invoke, std::move(arguments)}, std::vector<Parameter>{describe<Types>()...});
}

}  // namespace tw::test

// A function of the C API as data: what each parameter is, judged by its type, and a way to call it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include "tilewright/base.h"

namespace tw::fuzz {

enum class Kind {
    kInteger,
    kReal,
    kText,
    kHandle,
    kBuffer,
    kLength,  ///< Of the buffer before it.
    kStream,
    kNewHandle,
    kTextResult,
    kIntegerResult,
    kOtherResult
};

struct Parameter {
    Kind kind;
    size_t bytes = 0;  ///< Of a result, or of a buffer's element.
    const std::type_info* handle = nullptr;
};

/// The parameter's type says which member counts.
struct Argument {
    int64_t integer = 0;
    double real = 0;
    void* pointer = nullptr;
};

struct Function {
    const char* name;
    std::vector<Parameter> parameters;
    bool destroys;
    tw_status (*call)(const std::vector<Argument>& arguments);  ///< TW_OK if the function cannot fail.
};

template <class T>
Parameter describe_parameter(bool precedes_length) {
    using Pointee = std::remove_const_t<std::remove_pointer_t<T>>;
    if constexpr (!std::is_pointer_v<T>) {
        return {std::is_same_v<T, size_t> ? Kind::kLength : std::is_integral_v<T> ? Kind::kInteger : Kind::kReal};
    } else if constexpr (std::is_same_v<Pointee, char>) {
        return {Kind::kText};
    } else if constexpr (std::is_class_v<Pointee>) {
        return {Kind::kHandle, 0, &typeid(Pointee*)};
    } else if constexpr (std::is_void_v<Pointee>) {
        return precedes_length ? Parameter{Kind::kBuffer, 1} : Parameter{Kind::kStream};
    } else if constexpr (std::is_class_v<std::remove_pointer_t<Pointee>>) {
        return {Kind::kNewHandle, sizeof(void*), &typeid(Pointee)};
    } else {
        const Kind other = std::is_same_v<Pointee, int64_t> ? Kind::kIntegerResult : Kind::kOtherResult;
        const Kind result = std::is_same_v<Pointee, const char*> ? Kind::kTextResult : other;
        return {precedes_length ? Kind::kBuffer : result, sizeof(Pointee)};
    }
}

template <class T>
T as(const Argument& argument) {
    if constexpr (std::is_pointer_v<T>) {
        return static_cast<T>(argument.pointer);
    } else {
        return std::is_integral_v<T> ? static_cast<T>(argument.integer) : static_cast<T>(argument.real);
    }
}

template <auto function, class Result, class... Types, size_t... kIndices>
Function describe(const char* name, Result (* /*type*/)(Types...), std::index_sequence<kIndices...> /*indices*/) {
    [[maybe_unused]] constexpr bool kIsLength[] = {std::is_same_v<Types, size_t>..., false};
    const auto call = []([[maybe_unused]] const std::vector<Argument>& arguments) -> tw_status {
        // A function that takes nothing and gives an int32_t gives a count.
        if constexpr (std::is_same_v<Result, tw_status> && sizeof...(Types) > 0) {
            return function(as<Types>(arguments[kIndices])...);
        } else {
            function(as<Types>(arguments[kIndices])...);
            return TW_OK;
        }
    };
    return {name, {describe_parameter<Types>(kIsLength[kIndices + 1])...}, std::is_void_v<Result>, call};
}

template <class Result, class... Types>
std::index_sequence_for<Types...> indices_of(Result (*)(Types...));

template <auto function>
Function describe(const char* name) {
    return describe<function>(name, function, decltype(indices_of(function))());
}

}  // namespace tw::fuzz

// Failures inside the library are exceptions. The API's barrier turns them into a status and a message.
#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tilewright/base.h"

namespace tw {

class Error : public std::runtime_error {
public:
    Error(tw_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
    [[nodiscard]] tw_status status() const noexcept { return status_; }

private:
    tw_status status_;
};

inline void append_text(std::string& text, std::string_view part) {
    text += part;
}

inline void append_text(std::string& text, std::integral auto part) {
    text += std::to_string(part);
}

/// Joins strings, integers and any type with an append_text overload. Unlike a stream it ignores the host's locale.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    (append_text(text, parts), ...);
    return text;
}

/// Throws. The message names the cause and the values, starts in lower case and has no full stop.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(tw_status status, const Parts&... message) {
    throw Error(status, concat(message...));
}

/// Throws TW_ERR_INVALID_ARGUMENT unless `holds`. The message is only built on failure.
template <class... Parts>
void require(bool holds, const Parts&... message) {
    if (!holds) fail(TW_ERR_INVALID_ARGUMENT, message...);
}

}  // namespace tw

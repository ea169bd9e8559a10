#include "api/message.hpp"

#include <array>
#include <cstdio>
#include <locale>

namespace tw::api {
namespace {

/// The length of the character that the text starts with, or 0 if it is malformed or a control character.
size_t plain_character_bytes(std::string_view text) {
    const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
    const auto* first = reinterpret_cast<const char8_t*>(text.data());
    const char8_t* next = first;
    std::mbstate_t state{};
    char32_t code = 0;
    char32_t* written = nullptr;
    utf8.in(state, first, first + text.size(), next, &code, &code + 1, written);
    const bool is_control = code < U' ' || (code >= 0x7F && code <= 0x9F);
    // Some versions of libstdc++ decode surrogates.
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return is_control || is_surrogate ? 0 : next - first;
}

auto escape(char byte) {
    std::array<char, sizeof "\\xff"> text{'\\', 'n'};
    if (byte != '\n') std::snprintf(text.data(), text.size(), "\\x%02x", static_cast<unsigned char>(byte));
    return text;
}

/// Calls use(piece) for each character or escape.
template <class Use>
void for_each_piece(std::string_view text, const Use& use) {
    while (!text.empty()) {
        const size_t length = plain_character_bytes(text);
        use(length == 0 ? escape(text.front()).data() : text.substr(0, length));
        text.remove_prefix(length == 0 ? 1 : length);
    }
}

}  // namespace

void write_message(std::string_view message, std::span<char> out) noexcept {
    constexpr std::string_view kGap = "...";
    size_t left = 0;
    for_each_piece(message, [&](std::string_view piece) { left += piece.size(); });
    const size_t room = out.size() - 1;
    size_t written = 0;
    bool is_cut = false;
    const auto append = [&](std::string_view piece) { written += piece.copy(&out[written], piece.size()); };
    for_each_piece(message, [&](std::string_view piece) {
        if (written < room / 3 || written + left <= room) {
            append(piece);
        } else if (!is_cut) {
            append(kGap);
            is_cut = true;
        }
        left -= piece.size();
    });
    out[written] = '\0';
}

}  // namespace tw::api

// Reads GGUF's unaligned little-endian fields in order, and never past the end.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "gguf/limits.hpp"

namespace tw::gguf {

static_assert(std::endian::native == std::endian::little);

/// Fewer bytes than a T has are extended with zeros.
template <class T>
T load(std::string_view bytes) {
    T value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

/// Each `what` names the field in an error.
class Cursor {
public:
    /// Reading more than `limit` bytes is refused even if the file has them.
    explicit Cursor(std::string_view bytes, int64_t limit = kMaxHeaderBytes) : bytes_(bytes), limit_(limit) {}

    [[nodiscard]] int64_t position() const { return static_cast<int64_t>(position_); }

    [[nodiscard]] std::string_view since(int64_t start) const { return bytes_.substr(start, position_ - start); }

    /// Throws unless `count` items of `item_bytes` each can follow.
    void expect(uint64_t count, uint64_t item_bytes, const char* what) const {
        uint64_t bytes = 0;
        if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > bytes_.size() - position_) {
            fail(TW_ERR_BAD_FILE, "the file is truncated or corrupt: ", what, " at byte ", position_,
                 " runs past its end at byte ", bytes_.size());
        }
        if (bytes > limit_ - position_) {
            fail(TW_ERR_OVERFLOW, "the header passes the limit of ", kMaxHeaderBytes, " bytes with ", what, " at byte ",
                 position_);
        }
    }

    std::string_view take(uint64_t count, uint64_t item_bytes, const char* what) {
        expect(count, item_bytes, what);
        const std::string_view taken = bytes_.substr(position_, count * item_bytes);
        position_ += taken.size();
        return taken;
    }

    template <class T>
    T read(const char* what) {
        return load<T>(take(1, sizeof(T), what));
    }

    std::string_view read_string(const char* what) { return take(read<uint64_t>(what), 1, what); }

    /// A string that the C API can hand out and look up.
    std::string read_name(const char* what) {
        const int64_t start = position();
        const std::string_view name = read_string(what);
        if (name.size() > kMaxNameBytes) {
            fail(TW_ERR_OVERFLOW, what, " at byte ", start, " has ", name.size(), " bytes; the limit is ",
                 kMaxNameBytes);
        }
        if (name.empty() || name.find('\0') != name.npos) {
            fail(TW_ERR_BAD_FILE, what, " at byte ", start, name.empty() ? " is empty" : " holds a zero byte",
                 "; an unfinished download can have zeros there");
        }
        return std::string(name);
    }

private:
    std::string_view bytes_;
    uint64_t limit_;
    uint64_t position_ = 0;
};

/// Runs `body`, and puts the place before the message of any failure in it.
template <class Body, class... Place>
auto located(Body body, const Place&... place) {
    try {
        return body();
    } catch (const Error& error) {
        fail(error.status(), place..., ": ", error.what());
    }
}

}  // namespace tw::gguf

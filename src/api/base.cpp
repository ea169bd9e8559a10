#include "tilewright/base.h"

#include <array>
#include <exception>
#include <new>

#include "api/barrier.hpp"
#include "api/message.hpp"

namespace tw::api {
namespace {

// A fixed buffer: reporting that memory ran out must not allocate, and a thread must leave nothing to destroy.
constexpr size_t kMessageBytes = 1024;
thread_local std::array<char, kMessageBytes> last_error{};

tw_status record(tw_status status, const char* message) noexcept {
    write_message(message, last_error);
    return status;
}

constexpr std::array kStatusNames{
    "TW_OK",
    "TW_ERR_INVALID_ARGUMENT",
    "TW_ERR_BUFFER_TOO_SMALL",
    "TW_ERR_OUT_OF_MEMORY",
    "TW_ERR_UNSUPPORTED",
    "TW_ERR_DEVICE",
    "TW_ERR_IO",
    "TW_ERR_BAD_FILE",
    "TW_ERR_NOT_FOUND",
    "TW_ERR_OVERFLOW",
    "TW_ERR_TILE_HIERARCHY",
    "TW_ERR_TILE_DIVISIBILITY",
    "TW_ERR_CACHE_OVERFLOW",
    "TW_ERR_ALIGNMENT",
    "TW_ERR_QUANT_ALIGNMENT",
    "TW_ERR_INTERNAL",
};
static_assert(kStatusNames.size() == TW_ERR_INTERNAL + 1);

}  // namespace

tw_status record_current_exception() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return record(error.status(), error.what());
    } catch (const std::bad_alloc&) {
        return record(TW_ERR_OUT_OF_MEMORY, "out of host memory");
    } catch (const std::length_error&) {
        return record(TW_ERR_OUT_OF_MEMORY, "out of host memory: the request is larger than the address space");
    } catch (const std::exception& error) {
        return record(TW_ERR_INTERNAL, error.what());
    } catch (...) {
        return record(TW_ERR_INTERNAL, "an unknown exception");
    }
}

}  // namespace tw::api

const char* tw_last_error(void) {
    return tw::api::last_error.data();
}

const char* tw_status_name(tw_status status) {
    const bool known = status >= 0 && std::cmp_less(status, tw::api::kStatusNames.size());
    return known ? tw::api::kStatusNames[static_cast<size_t>(status)] : "unknown status";
}

#define TW_QUOTE(text) #text
#define TW_TEXT(macro) TW_QUOTE(macro)

const char* tw_version(void) {
    return TW_TEXT(TW_VERSION_MAJOR) "." TW_TEXT(TW_VERSION_MINOR) "." TW_TEXT(TW_VERSION_PATCH);
}

#include "support/buffer.hpp"

#include <bit>

#include "support/query.hpp"

namespace tw::test {

Buffer::Buffer(const tw_context* context, std::span<const uint8_t> contents) {
    assert_ok(tw_buffer_create(context, std::ssize(contents), out()));
    assert_ok(tw_buffer_write(*this, 0, contents.data(), contents.size()));
}

uint8_t* Buffer::address() const {
    return std::bit_cast<uint8_t*>(query(tw_buffer_get, *this, TW_BUFFER_ADDRESS));
}

size_t Buffer::size() const {
    return query(tw_buffer_get, *this, TW_BUFFER_BYTES);
}

std::vector<uint8_t> Buffer::read() const {
    std::vector<uint8_t> contents(size());
    assert_ok(tw_buffer_read(*this, 0, contents.data(), contents.size()));
    return contents;
}

void check_buffers(const tw_context* context) {
    Buffer buffer(context, {});
    assert_null(buffer.address());
    assert_ok(tw_buffer_create(context, 5, buffer.out()));
    assert_int_equal(query(tw_buffer_get, buffer, TW_BUFFER_ADDRESS) % 64, 0);

    uint8_t pair[] = {7, 9};
    assert_ok(tw_buffer_write(buffer, 2, pair, 2));
    assert_fails(tw_buffer_write(buffer, 4, pair, 2), TW_ERR_BUFFER_TOO_SMALL, "holds 5 bytes");
    assert_fails(tw_buffer_write(buffer, INT64_MAX, pair, SIZE_MAX), TW_ERR_BUFFER_TOO_SMALL, "too few");
    assert_fails(tw_buffer_write(buffer, -1, pair, 2), TW_ERR_INVALID_ARGUMENT, "offset is -1");
    assert_fails(tw_buffer_read(buffer, 0, nullptr, 2), TW_ERR_INVALID_ARGUMENT, "data is NULL");
    assert_fails(tw_buffer_read(nullptr, 0, pair, 2), TW_ERR_INVALID_ARGUMENT, "buffer is NULL");
    assert_true((buffer.read() == std::vector<uint8_t>{0, 0, 7, 9, 0}));
    assert_ok(tw_buffer_read(buffer, 3, pair, 2));
    assert_true(pair[0] == 9 && pair[1] == 0);

    int64_t value = 0;
    tw_buffer* refused = nullptr;
    assert_fails(tw_buffer_get(buffer, 2, &value), TW_ERR_INVALID_ARGUMENT, "tw_buffer_key");
    assert_fails(tw_buffer_create(context, -1, &refused), TW_ERR_INVALID_ARGUMENT, "bytes is -1");
    assert_fails(tw_buffer_create(context, int64_t{1} << 60, &refused), TW_ERR_OUT_OF_MEMORY, "1152921504606846976");
    assert_null(refused);
}

}  // namespace tw::test

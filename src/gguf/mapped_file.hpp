// A whole file, mapped read-only.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace tw::gguf {

class MappedFile {
public:
    /// Throws TW_ERR_IO. The message leaves the path for the caller to add.
    explicit MappedFile(const std::string& path);

    /// Moving the object does not move the bytes.
    [[nodiscard]] std::string_view bytes() const { return {mapping_.get(), mapping_.get_deleter().bytes}; }

    /// Takes the pages that have been read out of the process's memory. The next read brings them back.
    void release_pages() const;

private:
    struct Unmap {
        size_t bytes;
        void operator()(char* address) const;
    };

    std::unique_ptr<char, Unmap> mapping_{nullptr, {0}};
};

}  // namespace tw::gguf

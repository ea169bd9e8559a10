#include "gguf/signature.hpp"

#include <algorithm>
#include <array>

namespace tw::gguf {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kMagic = "GGUF";
constexpr uint32_t kOldestVersion = 2;
constexpr uint32_t kNewestVersion = 3;

struct Lookalike {
    size_t offset;
    std::string_view bytes;
    const char* description;
};

constexpr const char* kOldGgml = "a model in one of the formats that came before GGUF; convert it again";

/// What people have in hand when they think that they have a model.
constexpr std::array kLookalikes{
    Lookalike{0, "version https://git-lfs", "a Git LFS pointer; fetch the model with `git lfs pull`"},
    Lookalike{8, "{\"", "a safetensors file; convert it with llama.cpp's convert_hf_to_gguf.py"},
    Lookalike{0, "PK\3\4", "a zip archive, such as a PyTorch checkpoint; unpack or convert it"},
    Lookalike{0, "\x1f\x8b", "compressed with gzip; unpack it"},
    Lookalike{0, "\x93NUMPY", "a NumPy array"},
    Lookalike{0, "tjgg", kOldGgml},
    Lookalike{0, "fmgg", kOldGgml},
    Lookalike{0, "lmgg", kOldGgml},
    Lookalike{0, "\0\0\0\0\0\0\0\0"sv, "zeros at its start, as an unfinished download can be"},
};

std::string describe_foreign(std::string_view file) {
    constexpr size_t kSniffedBytes = 512;
    const std::string_view head = file.substr(0, kSniffedBytes);
    for (const Lookalike& known : kLookalikes) {
        if (head.substr(std::min(known.offset, head.size())).starts_with(known.bytes)) {
            return concat("it is ", known.description);
        }
    }
    // A server's reply may start with white space or a byte order mark.
    const std::string_view text = head.substr(std::min(head.find_first_not_of(" \t\r\n\xEF\xBB\xBF"), head.size()));
    if (text.starts_with('<')) return "it is an HTML or XML page; the download probably gave an error or a login page";
    if (text.starts_with('{')) return "it is JSON, such as a model's configuration or a server's error";
    std::string start = "it starts with the bytes";
    for (const char byte : head.substr(0, kMagic.size())) {
        constexpr std::string_view kDigits = "0123456789abcdef";
        start += {' ', kDigits[static_cast<uint8_t>(byte) / 16], kDigits[static_cast<uint8_t>(byte) % 16]};
    }
    return start + " instead of \"GGUF\"";
}

}  // namespace

uint32_t read_signature(Cursor& cursor, std::string_view file) {
    if (file.empty()) fail(TW_ERR_BAD_FILE, "the file is empty");
    if (!kMagic.starts_with(file.substr(0, kMagic.size()))) {
        fail(TW_ERR_BAD_FILE, "not a GGUF file: ", describe_foreign(file));
    }
    cursor.take(kMagic.size(), 1, "the magic");
    const auto version = cursor.read<uint32_t>("the version");
    // Nothing marks the byte order, but no real version is a multiple of 2^16.
    if (version != 0 && static_cast<uint16_t>(version) == 0) {
        fail(TW_ERR_UNSUPPORTED, "the file is big-endian; convert it with llama.cpp's gguf_convert_endian.py");
    }
    if (version < kOldestVersion || version > kNewestVersion) {
        fail(TW_ERR_UNSUPPORTED, "the file is GGUF version ", version, "; this library reads versions ", kOldestVersion,
             " and ", kNewestVersion);
    }
    return version;
}

}  // namespace tw::gguf

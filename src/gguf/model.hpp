// A model: the metadata of its first file and the tensors of all its files.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "gguf/part.hpp"

namespace tw::gguf {

class Model {
public:
    /// `path` names any one of the files. Every failure's message starts with the path of the file at fault.
    explicit Model(const std::string& path);

    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    [[nodiscard]] const NamedList<Entry>& entries() const { return parts_.front().entries; }
    [[nodiscard]] const NamedList<Tensor>& tensors() const { return tensors_; }

    /// Throws TW_ERR_UNSUPPORTED if the tensor's format is unknown.
    [[nodiscard]] std::string_view data(const Tensor& tensor) const;

    /// A string element, with a zero byte after it. It lives as long as the model.
    [[nodiscard]] std::string_view text(int64_t entry, int64_t element) const;

private:
    std::vector<Part> parts_;  ///< Their tensors have moved to tensors_.
    NamedList<Tensor> tensors_;

    // Most callers never read the vocabulary, so an entry's strings are indexed when first asked for.
    mutable std::mutex strings_mutex_;
    mutable std::map<int64_t, StringTable> strings_;
};

}  // namespace tw::gguf

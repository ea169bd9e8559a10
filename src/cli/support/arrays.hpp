// Turns a user's arrays into the inputs of one call, and works out the shape of its result.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/support/operation.hpp"

namespace tw::cli {

/// Whatever is not given is random.
struct GivenArrays {
    std::optional<std::string> x;    ///< A .npy file.
    std::optional<std::string> ids;  ///< A .npy file, or numbers with commas between them.
    std::optional<std::string> y;    ///< A .npy file to add to.
    std::optional<int64_t> m;
    int64_t seed = 0;
};

struct ShapedInputs {
    Inputs inputs;
    std::vector<int64_t> y_shape;
};

/// Ids that are given decide the operation's experts per token.
ShapedInputs load_inputs(const GivenArrays& given, const Layer& layer, Operation& operation);

}  // namespace tw::cli

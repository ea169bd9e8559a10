// An executor of a make that an input chooses, beside its weights as floats and its product in float64.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "fuzz/target.hpp"
#include "support/product.hpp"

namespace tw::fuzz {

/// Spends a byte of the input on each choice.
struct Choices {
    std::string_view input;

    int64_t below(int64_t end) { return take_byte(input) % end; }
    int64_t from(int64_t least, int64_t most) { return least + below(most - least + 1); }
    bool flag() { return below(2) == 1; }
};

/// An element of Y, and how far from it a right result may lie.
struct Expected {
    double value;
    double slack;
};

struct Matrix {
    int64_t n;
    std::vector<uint8_t> blocks;  ///< An executor may borrow them.
    std::vector<float> weights;   ///< Only those of the shard, if it is one.
    std::vector<float> bias;
};

struct DrawnLayer {
    explicit DrawnLayer(Choices& choose);

    [[nodiscard]] int64_t columns() const;

    /// All of Y, dense. `ids` is empty unless there are experts.
    [[nodiscard]] std::vector<Expected> multiply(std::span<const float> x, std::span<const int32_t> ids,
                                                 bool exact) const;

    int64_t k;
    int64_t experts;
    std::optional<tw_activation> gate;
    std::vector<Matrix> matrices;
    test::Executor executor;
};

}  // namespace tw::fuzz

// Division by a number known in advance, as a multiply, an add and a shift. GPUs have no integer divide instruction.
#pragma once

#include <cstdint>

#include "base/portability.hpp"

namespace tw {

/// Divides by a number that it does not store. Dividends and divisors are below 2^31 and not negative.
class Reciprocal {
public:
    constexpr Reciprocal() = default;

    /// A divisor of 0 gives the default object, which suits an empty range: it takes 0 to 0.
    TW_HOST_DEVICE constexpr explicit Reciprocal(int32_t divisor) {
        if (divisor == 0) return;
        const auto d = static_cast<uint32_t>(divisor);
        shift_ = d == 1 ? 0 : kWordBits - __builtin_clz(d - 1);
        const uint64_t excess = (1U << shift_) - d;
        multiplier_ = excess == 0 ? 1 : static_cast<uint32_t>((excess << kWordBits) / d) + 1;
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t quotient(int32_t dividend) const {
        const auto n = static_cast<uint32_t>(dividend);
        const auto high = static_cast<uint32_t>((uint64_t{n} * multiplier_) >> kWordBits);
        return static_cast<int32_t>((high + n) >> shift_);  // high <= n < 2^31, so the sum fits.
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr uint32_t multiplier() const { return multiplier_; }
    [[nodiscard]] TW_HOST_DEVICE constexpr uint32_t shift() const { return shift_; }

    friend constexpr bool operator==(const Reciprocal&, const Reciprocal&) = default;

private:
    static constexpr uint32_t kWordBits = 32;

    uint32_t multiplier_ = 0;
    uint32_t shift_ = 0;
};

struct Division {
    int32_t quotient = 0;
    int32_t remainder = 0;
};

/// A Reciprocal that keeps its divisor, and so gives remainders too.
class FastDivisor {
public:
    constexpr FastDivisor() = default;
    TW_HOST_DEVICE constexpr explicit FastDivisor(int32_t divisor) : reciprocal_(divisor), divisor_(divisor) {}

    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t value() const { return divisor_; }

    [[nodiscard]] TW_HOST_DEVICE constexpr int32_t quotient(int32_t dividend) const {
        return reciprocal_.quotient(dividend);
    }

    [[nodiscard]] TW_HOST_DEVICE constexpr Division divide(int32_t dividend) const {
        const int32_t whole = quotient(dividend);
        return {whole, dividend - whole * divisor_};
    }

    friend constexpr bool operator==(const FastDivisor&, const FastDivisor&) = default;

private:
    Reciprocal reciprocal_;
    int32_t divisor_ = 0;
};

}  // namespace tw

// Gives a thread IEEE's default floating-point mode for a while. A host that flushes subnormals, rounds another way or
// traps would otherwise change results on some threads and not on others, or be ended by a signal.
#pragma once

#include <cstdint>

namespace tw::cpu {

class DefaultFloatMode {
public:
    DefaultFloatMode() : saved_(read()) {
        if (differs()) write(kDefault);
    }
    DefaultFloatMode(const DefaultFloatMode&) = delete;
    DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
    ~DefaultFloatMode() {
        if (differs()) write(saved_);
    }

private:
    // The control register itself: <cfenv> knows nothing of flushing, and takes a tenth of a small product's time.
#if defined(__x86_64__)
    static constexpr uint64_t kDefault = 0x1F80;
    static constexpr uint64_t kStickyFlags = 0x3F;
    static uint64_t read() { return __builtin_ia32_stmxcsr(); }
    static void write(uint64_t mode) { __builtin_ia32_ldmxcsr(static_cast<uint32_t>(mode)); }
#elif defined(__aarch64__)
    static constexpr uint64_t kDefault = 0;
    static constexpr uint64_t kStickyFlags = 0;
    static uint64_t read() {
        uint64_t mode = 0;
        asm volatile("mrs %0, fpcr" : "=r"(mode));
        return mode;
    }
    static void write(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
    static constexpr uint64_t kDefault = 0;
    static constexpr uint64_t kStickyFlags = 0;
    static uint64_t read() { return kDefault; }
    static void write(uint64_t /*mode*/) {}
#endif

    [[nodiscard]] bool differs() const { return (saved_ & ~kStickyFlags) != kDefault; }

    uint64_t saved_;
};

}  // namespace tw::cpu

// Stacks that take turns on one thread.
//
// A kernel switches at every shuffle. swapcontext() would make a system call each time, so a context only starts a
// fiber and the compiler's own setjmp does the rest. AddressSanitizer intercepts neither.
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <memory>

namespace tw::simulator {

class Fiber {
public:
    /// Stands for whoever first calls switch_to().
    Fiber() = default;

    /// `entry` never returns.
    explicit Fiber(void (*entry)()) : stack_(new std::byte[kStackBytes]), start_(std::make_unique<ucontext_t>()) {
        getcontext(start_.get());
        start_->uc_stack.ss_sp = stack_.get();
        start_->uc_stack.ss_size = kStackBytes;
        makecontext(start_.get(), entry, 0);
    }

    /// Called on the running fiber. Returns when another switches back.
    [[gnu::noinline]] void switch_to(Fiber& next) {
        has_run_ = true;
        if (__builtin_setjmp(place_) == 0) next.resume();
    }

private:
    static constexpr size_t kStackBytes = size_t{256} << 10;
    static constexpr int kPlaceWords = 5;

    /// The builtins may not share a function.
    [[gnu::noinline]] void resume() {
        if (has_run_) __builtin_longjmp(place_, 1);
        setcontext(start_.get());
    }

    std::unique_ptr<std::byte[]> stack_;
    std::unique_ptr<ucontext_t> start_;
    void* place_[kPlaceWords] = {};
    bool has_run_ = false;
};

}  // namespace tw::simulator

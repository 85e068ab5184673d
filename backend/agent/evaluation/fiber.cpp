#include "agent/evaluation/fiber.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <sanitizer/common_interface_defs.h>

// AddressSanitizer must be told of each change of stack. Without it, these are null.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber

namespace rankdbg::agent {
namespace {

namespace context = boost::context;

struct StackExtent {
    const void* bottom = nullptr;
    std::size_t size = 0;
};

void announceSwitch(void** saved, const StackExtent& to) {
    if (&__sanitizer_start_switch_fiber != nullptr) {
        __sanitizer_start_switch_fiber(saved, to.bottom, to.size);
    }
}

void confirmSwitch(void* saved, StackExtent& from) {
    if (&__sanitizer_finish_switch_fiber != nullptr) {
        __sanitizer_finish_switch_fiber(saved, &from.bottom, &from.size);
    }
}

// Mapping a stack for each evaluation took a quarter of a `print`, so one is kept for the next.
class StackPool {
public:
    context::stack_context allocate() {
        const auto kept = std::exchange(spare, std::nullopt);
        return kept ? *kept : fresh_.allocate();
    }
    void deallocate(context::stack_context& stack) {
        if (auto other = std::exchange(spare, stack)) {
            fresh_.deallocate(*other);
        }
    }

private:
    static inline std::optional<context::stack_context> spare;
    // Room for the highest tree that the parser allows. Only the pages that are used cost anything.
    context::protected_fixedsize_stack fresh_{std::size_t{16} << 20U};
};

class Fiber : public std::enable_shared_from_this<Fiber> {
public:
    static inline Fiber* current = nullptr;
    const Promise<> ended;

    explicit Fiber(std::function<void()> work) {
        StackPool allocator;
        const auto stack = allocator.allocate();
        own_ = {static_cast<const char*>(stack.sp) - stack.size, stack.size};
        inside_ = context::fiber(std::allocator_arg, context::preallocated(stack.sp, stack.size, stack),
                                 allocator, [this, work = std::move(work)](context::fiber&& caller) {
                                     confirmSwitch(nullptr, callers_);
                                     outside_ = std::move(caller);
                                     work();
                                     announceSwitch(nullptr, callers_);
                                     return std::move(outside_);
                                 });
    }

    void enter() {
        const auto alive = shared_from_this();
        Fiber* const outer = std::exchange(current, this);
        void* saved = nullptr;
        StackExtent left;
        announceSwitch(&saved, own_);
        inside_ = std::move(inside_).resume();
        confirmSwitch(saved, left);
        current = outer;
        if (!inside_) {
            ended.resolve();
        }
    }

    void leave() {
        void* saved = nullptr;
        announceSwitch(&saved, callers_);
        outside_ = std::move(outside_).resume();
        confirmSwitch(saved, callers_);
    }

private:
    context::fiber outside_;
    context::fiber inside_;
    StackExtent own_;
    StackExtent callers_;
};

} // namespace

Task<> runOnFiber(std::function<void()> work) {
    const auto fiber = std::make_shared<Fiber>(std::move(work));
    fiber->enter();
    return fiber->ended.task();
}

void suspendFiber(const std::function<void(std::function<void()> resume)>& start) {
    Fiber* const self = Fiber::current;
    start([fiber = self->shared_from_this()] { fiber->enter(); });
    self->leave();
}

} // namespace rankdbg::agent

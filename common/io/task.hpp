// A value that arrives later, on the one thread of the event loop.
//
// A coroutine that returns a Task starts at once and runs to its end whether or not anybody awaits it.
// So starting several and then awaiting each runs them side by side. A Task is awaited at most once.
//
// Coroutines take their parameters by value. Inside a co_await expression, never build a struct with
// braces: GCC 12.2 destroys its members twice. Give it a name first.
#pragma once

#include <coroutine>
#include <exception>
#include <memory>
#include <optional>
#include <utility>
#include <variant>

namespace rankdbg {

template <class T = void>
class Task;

namespace detail {

template <class T>
struct TaskState {
    std::optional<std::conditional_t<std::is_void_v<T>, std::monostate, T>> value;
    std::coroutine_handle<> waiter;
};

} // namespace detail

// The giving end of a Task. Copies share it, and only the first resolve() counts.
template <class T = void>
class Promise {
public:
    [[nodiscard]] Task<T> task() const { return Task<T>(state_); }
    [[nodiscard]] bool resolved() const { return state_->value.has_value(); }

    // The waiter runs before this returns.
    template <class... Value>
    void resolve(Value&&... value) const {
        const auto state = state_; // the waiter may destroy this promise
        if (!state->value) {
            state->value.emplace(std::forward<Value>(value)...);
            if (state->waiter) {
                std::exchange(state->waiter, {}).resume();
            }
        }
    }

private:
    std::shared_ptr<detail::TaskState<T>> state_ = std::make_shared<detail::TaskState<T>>();
};

// NOLINTBEGIN(readability-identifier-naming): the language fixes these names.
namespace detail {

template <class T>
struct Returns {
    Promise<T> promise;
    void return_value(T value) { promise.resolve(std::move(value)); }
};

template <>
struct Returns<void> {
    Promise<> promise;
    void return_void() const { promise.resolve(); }
};

} // namespace detail

template <class T>
class Task {
public:
    struct promise_type : detail::Returns<T> {
        // Not an aggregate, or the coroutine's arguments would initialise it.
        promise_type() = default;
        Task get_return_object() { return this->promise.task(); }
        std::suspend_never initial_suspend() noexcept { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void unhandled_exception() { std::terminate(); }
    };

    explicit Task(std::shared_ptr<detail::TaskState<T>> state) : state_(std::move(state)) {}

    [[nodiscard]] bool done() const { return state_->value.has_value(); }
    // Only once it is done.
    T take() {
        if constexpr (!std::is_void_v<T>) {
            return std::move(state_->value.value());
        }
    }

    [[nodiscard]] bool await_ready() const { return done(); }
    void await_suspend(std::coroutine_handle<> waiter) { state_->waiter = waiter; }
    T await_resume() { return take(); }

private:
    std::shared_ptr<detail::TaskState<T>> state_;
};
// NOLINTEND(readability-identifier-naming)

} // namespace rankdbg

// Lets plain code wait for a Task. The evaluator recurses deeply, and needs GDB only now and then: for a
// register, or for memory that the system refuses. So it runs on a stack of its own, on the loop's thread.
#pragma once

#include "io/task.hpp"
#include "symbols/problem.hpp"

#include <functional>

namespace rankdbg::agent {

// Starts the work at once.
Task<> runOnFiber(std::function<void()> work);
// On a fiber, and never in a catch block: lets the loop turn until `start` calls the function that it is
// given.
void suspendFiber(const std::function<void(std::function<void()> resume)>& start);

// A Problem becomes the error.
template <class T>
Task<Result<T>> onFiber(std::function<T()> work) {
    Result<T> result = fail("");
    const std::function<void()> whole = [&] { result = symbols::attempt(work); };
    co_await runOnFiber(whole);
    co_return result;
}

namespace detail {

template <class T>
Task<> resumeAfter(Task<T> task, std::optional<T>* result, std::function<void()> resume) {
    result->emplace(co_await task);
    resume();
}

} // namespace detail

template <class T>
T waitFor(Task<T> task) {
    if (task.done()) {
        return task.take();
    }
    std::optional<T> result;
    suspendFiber(
        [&](std::function<void()> resume) { detail::resumeAfter(task, &result, std::move(resume)); });
    return std::move(result).value(); // NOLINT(bugprone-unchecked-optional-access): set before the resume
}

// An error becomes a Problem.
template <class T>
T obtain(Task<Result<T>> task) {
    auto result = waitFor(std::move(task));
    if (!result) {
        symbols::raise(result.error());
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

} // namespace rankdbg::agent

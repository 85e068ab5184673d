// Expected failure as a value. An Error's message is for the user: it names the cause and the cure.
#pragma once

#include <boost/describe/enum.hpp>
#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace rankdbg {

// What code may test of an error. docs/protocol.md explains each kind.
BOOST_DEFINE_ENUM_CLASS(ErrorKind, Failed, Invalid, NoSymbol, NoDebugInfo, NoLocation, NoLine, NotFound,
                        Unavailable, OptimisedOut, TooLarge, Assertion, NotStarted, Running, Exited, Detached,
                        Lost, ReadOnly, TimedOut, Deadlock, Cancelled, File)

struct Error {
    std::string message;
    ErrorKind kind = ErrorKind::Failed;
    auto operator<=>(const Error&) const = default;
};

template <class T = void>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(std::string message) {
    return tl::unexpected<Error>(Error{std::move(message)});
}

inline tl::unexpected<Error> fail(ErrorKind kind, std::string message) {
    return tl::unexpected<Error>(Error{std::move(message), kind});
}

inline tl::unexpected<Error> fail(Error error) {
    return tl::unexpected<Error>(std::move(error));
}

// Lets std::visit take one lambda for each alternative.
template <class... Handlers>
struct Overloaded : Handlers... {
    using Handlers::operator()...;
};
template <class... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

} // namespace rankdbg

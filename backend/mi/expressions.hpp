// Evaluates and shows C and C++ values, with the help of the scripts in python/.
#pragma once

#include "io/task.hpp"
#include "mi/types.hpp"

namespace rankdbg::mi {

class Connection;

// An expression that has been evaluated once.
struct Held {
    std::optional<std::string> scalar; // its value, if that is a number, a pointer or the like
    std::string text;                  // otherwise, what reads the value with no further side effect
    std::string className;             // without typedefs; empty for an array
};

struct Shown {
    std::string text;
    std::optional<std::string> printerFailure; // a pretty-printer threw, and left a blank in the text
};

class Expressions {
public:
    explicit Expressions(Connection& connection) : connection_(connection) {}

    Task<Result<std::string>> evaluate(Context context, std::string expression,
                                       Language language = Language::OfFrame);
    // `asAtPrompt` follows dynamic types, and with Python the members that are references.
    Task<Result<Shown>> show(Context context, std::string expression, std::optional<char> format,
                             bool asAtPrompt = false);
    // Defines the functions of python/operators.py, which `hold` needs too. False if GDB has no Python.
    Task<bool> defineOperators();
    // `repeatable`: the expression itself may serve as the text. `formatted`: a scalar gets a text too.
    // `keepAs` is a convenience variable for the value, or empty.
    Task<Result<Held>> hold(Context context, std::string expression, bool repeatable, bool formatted,
                            std::string keepAs);
    void allowCalls(bool allowed);
    // With `unrolled`, typedefs are resolved and structures spelled out.
    Task<Result<std::string>> typeOf(Context context, std::string expression, bool unrolled = false);
    Task<Result<std::string>> expandMacros(Context context, std::string expression);
    // The ways to finish the last word of an expression, or of a location.
    Task<Result<std::vector<std::string>>> complete(Context context, std::string text, bool location);

private:
    Connection& connection_;
    bool callsAllowed_ = true;
    bool operatorsSent_ = false;
    std::optional<bool> hasOperators_;
};

} // namespace rankdbg::mi

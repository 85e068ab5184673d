// Compiles conditions and traced expressions for one instruction of one rank, which need not be there.
// What cannot be compiled is a Problem, whose text says why.
#pragma once

#include "filters/number.hpp"
#include "symbols/activation.hpp"

namespace rankdbg::filters {

struct Site {
    symbols::Program& program;
    symbols::Memory& memory; // read only for what the loader has set
    symbols::Frame::Position position;
    // A thread that stands there, or null. Without one, the terms only show that compiling succeeds.
    symbols::Frame* thread = nullptr;
    // $rank and its like, by what follows the $.
    std::function<std::optional<values::Value>(const std::string&)> variable;
};

// A number that is logged, and how the ordinary evaluator would write it.
struct Logged {
    Term term;
    std::function<std::string(std::uint64_t word)> text;
};

// It gives 0 only where the ordinary evaluator finds the condition false.
Term compileCondition(const Site& site, std::string_view text);
Logged compileLogged(const Site& site, std::string_view text);

} // namespace rankdbg::filters

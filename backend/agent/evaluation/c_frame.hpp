// A frame of C or C++, whose expressions GDB evaluates. It must be used on a fiber.
#pragma once

#include "agent/evaluation/user_variables.hpp"
#include "mi/gdb.hpp"

namespace rankdbg::agent {

// Each @RANK(EXPR)'s packed value, by where it stands in the text.
using BorrowedValues = std::map<std::size_t, std::string>;

class CFrame {
public:
    CFrame(mi::Gdb& gdb, mi::Context context, UserVariables& variables)
        : gdb_(gdb), context_(context), variables_(variables) {}

    // The text with this rank's own values for $rank, $1, $mine and @RANK(EXPR).
    std::string substituted(std::string_view text, const BorrowedValues& borrowed = {});
    // Whether GDB has a value of that name: a register, or a variable that `gdb set` has made.
    bool gdbHas(const std::string& name);

    // These take a text that is substituted, and never run the program.
    Result<std::string> probe(const std::string& text);
    Result<std::string> typeOf(const std::string& text, bool unrolled);
    // Nothing if it is no number.
    std::optional<values::Element> numberType(const std::string& text);
    // Of a number or a pointer.
    values::Value scalar(const std::string& text);
    symbols::Address addressOf(const std::string& text);

    [[nodiscard]] mi::Gdb& gdb() const { return gdb_; }
    [[nodiscard]] mi::Context context() const { return context_; }

private:
    std::string textFor(const std::string& name, bool assigned);

    mi::Gdb& gdb_;
    mi::Context context_;
    UserVariables& variables_;
};

// A scalar as an expression of C.
std::string literalInC(const values::Value& value);
// For a command of GDB's own, in which only $rank, $size and $host are replaced.
std::string withFacts(std::string_view text, const RankFacts& facts);

} // namespace rankdbg::agent

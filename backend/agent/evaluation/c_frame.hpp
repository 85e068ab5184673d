// A frame of C or C++, whose expressions GDB evaluates. It must be used on a fiber.
#pragma once

#include "agent/evaluation/user_variables.hpp"
#include "mi/gdb.hpp"

#include <set>

namespace rankdbg::agent {

// Each @RANK(EXPR)'s packed value, by where it stands in the text.
using BorrowedValues = std::map<std::size_t, std::string>;

class CFrame {
public:
    CFrame(mi::Gdb& gdb, mi::Context context, UserVariables& variables, BorrowedValues borrowed)
        : gdb_(gdb), context_(context), variables_(variables), borrowed_(std::move(borrowed)) {}

    // The text with this rank's own values for $rank, $1, $mine and @RANK(EXPR).
    std::string substituted(std::string_view text);
    // After the substituted texts have been evaluated: a $name is now in GDB if its assignment has run.
    void noteAssignments();
    // The @RANK(EXPR) that starts at this place of the text.
    [[nodiscard]] values::Value borrowed(std::size_t position) const;
    // Whether GDB has a value of that name: a register, or a variable that `gdb set` has made.
    bool gdbHas(const std::string& name);

    // These take a text that is substituted, and never run the program.
    Result<std::string> probe(const std::string& text);
    // See locateInGdb.
    std::string located(const std::string& text);
    Result<std::string> typeOf(const std::string& text, bool unrolled);
    // Nothing if it is no number.
    std::optional<values::Element> numberType(const std::string& text);
    symbols::Address addressOf(const std::string& text);

    [[nodiscard]] mi::Gdb& gdb() const { return gdb_; }
    [[nodiscard]] mi::Context context() const { return context_; }

private:
    void prepareToChange(const std::string& name, bool overwritten);
    std::string textFor(const std::string& name, bool assigned);

    mi::Gdb& gdb_;
    mi::Context context_;
    UserVariables& variables_;
    BorrowedValues borrowed_;
    std::set<std::string> unsettled_; // the names whose place in GDB is void until their assignment runs
};

// For a command of GDB's own, in which only $rank, $size and $host are replaced.
std::string withFacts(std::string_view text, const RankFacts& facts);

} // namespace rankdbg::agent

// A frame of Fortran, whose expressions are evaluated here and not by GDB. It must be used on a fiber.
#pragma once

#include "agent/evaluation/c_frame.hpp"
#include "api/answers.hpp"
#include "values/evaluation.hpp"
#include "values/printer.hpp"

namespace rankdbg::agent {

class FortranFrame : private values::Debugger {
public:
    struct Allowed {
        bool calls = false;
        BorrowedValues borrowed;
    };

    // `inGdb` is the same frame, for registers and for calls.
    FortranFrame(const symbols::Activation& activation, std::shared_ptr<symbols::Memory> memory,
                 CFrame& inGdb, UserVariables& variables, Allowed allowed);

    values::Objects& objects() { return objects_; }
    values::Evaluation& evaluation() { return evaluation_; }
    values::Value value(std::string_view text) { return evaluation_.value(evaluation_.parse(text)); }
    // With `cut` and `expandable`, or the error if it cannot be read.
    Result<ValueText> answer(const std::function<values::Value()>& value, std::optional<char> format = {},
                             int budget = values::Printer::usualBudget);
    [[nodiscard]] bool hasCalled() const { return called_; }

private:
    values::Value variable(const std::string& name) override;
    void setVariable(const std::string& name, const values::Value& value) override;
    values::Value borrowed(std::size_t position) override;
    std::optional<values::Value> run(const values::ProgramCall& call) override;

    values::Objects objects_;
    values::Evaluation evaluation_;
    CFrame& inGdb_;
    UserVariables& variables_;
    Allowed allowed_;
    bool called_ = false;
};

} // namespace rankdbg::agent

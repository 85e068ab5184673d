// A frame of Fortran, whose expressions are evaluated here and not by GDB. It must be used on a fiber.
#pragma once

#include "agent/evaluation/c_frame.hpp"
#include "api/answers.hpp"
#include "values/evaluation.hpp"
#include "values/text/printer.hpp"

namespace rankdbg::agent {

class FortranFrame : private values::Debugger {
public:
    // `inGdb` is the same frame, for registers and for calls.
    FortranFrame(const symbols::Activation& activation, std::shared_ptr<symbols::Memory> memory,
                 CFrame& inGdb, UserVariables& variables, bool mayCall);

    values::Objects& objects() { return objects_; }
    values::Evaluation& evaluation() { return evaluation_; }
    values::Value value(std::string_view text) { return evaluation_.value(evaluation_.parse(text)); }
    // With `cut` and `expandable`, or the error if it cannot be read.
    Result<ValueText> answer(const std::function<values::Value()>& value, std::optional<char> format = {},
                             int budget = values::Printer::usualBudget);
    // The same without a format, and with the type if that is wanted.
    Result<ValueText> typedAnswer(const std::function<values::Value()>& value, bool typed,
                                  int budget = values::Printer::usualBudget);
    [[nodiscard]] bool hasCalled() const { return called_; }
    // Whether it is a $name whose value only GDB has, or a component of one.
    [[nodiscard]] bool isInGdb(const syntax::Expression& node) const;

private:
    values::Value variable(const std::string& name) override;
    void setVariable(const std::string& name, const values::Value& value) override;
    std::optional<values::Value> foreign(const syntax::Expression& node) override;
    values::Value borrowed(std::size_t position) override { return inGdb_.borrowed(position); }
    std::optional<values::Value> run(const values::ProgramCall& call) override;

    [[nodiscard]] std::string nameInGdb(const std::string& name) const;
    std::string textInC(const syntax::Expression& node);
    values::Value convenienceFunction(const syntax::Expression& call);

    values::Objects objects_;
    values::Evaluation evaluation_;
    CFrame& inGdb_;
    UserVariables& variables_;
    bool mayCall_;
    bool called_ = false;
};

} // namespace rankdbg::agent

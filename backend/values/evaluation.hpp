// Gives a Fortran expression its value in one frame.
#pragma once

#include "values/calls.hpp"
#include "values/names.hpp"
#include "values/sections.hpp"

namespace rankdbg::values {

// What an expression can reach besides the program's memory. A failure is a Problem.
class Debugger {
public:
    virtual ~Debugger() = default;
    // $rank, $1, $mine and $pc, by what follows the $.
    virtual Value variable(const std::string& name) = 0;
    virtual void setVariable(const std::string& name, const Value& value) = 0;
    // Of a designator that starts with a $name whose value is no Value, or of an assignment to one:
    // `$xmm0%v2_double(0)`, `$_strlen(s)`. Nothing for any other.
    virtual std::optional<Value> foreign(const syntax::Expression& /*node*/) { return std::nullopt; }
    // The @RANK(EXPR) that starts at this place of the text.
    virtual Value borrowed(std::size_t position) = 0;
    // Nothing for a subroutine.
    virtual std::optional<Value> run(const ProgramCall& call) = 0;
};

class Evaluation {
public:
    Evaluation(Objects& objects, Debugger& debugger);

    // Otherwise `parse` refuses an assignment.
    void allowAssignments(bool allowed) { mayAssign_ = allowed; }

    // Fails with a Problem, like everything here.
    syntax::Expression parse(std::string_view text);
    Value value(const syntax::Expression& node);
    // Nothing for a call of a subroutine.
    std::optional<Value> valueOrNothing(const syntax::Expression& node);
    // Whether every element is true. It evaluates no more of an .and. or an .or. than it must.
    bool holds(const syntax::Expression& node);
    // For its type alone: a function of the program is not called, and counts as giving zero.
    Value sample(const syntax::Expression& node);
    // Fails if a name means nothing in this scope. It reads no memory and needs no frame.
    void checkNames(const syntax::Expression& node) { names_.check(node); }
    // The derived type that a lone name stands for, if it does.
    std::optional<symbols::Type> typeNamed(const syntax::Expression& node);

    // For designator.hpp and casts.hpp.
    Objects& objects() { return objects_; }
    Names& names() { return names_; }
    [[nodiscard]] const DefaultKinds& defaults() const { return defaults_; }
    std::optional<Value> run(const ProgramCall& call);

private:
    Value operation(const syntax::Expression& node);
    Value continued(const Value& left, const syntax::Expression& node);
    Value prefixed(const syntax::Expression& node);
    Value assignment(const syntax::Expression& node);
    void addItems(const syntax::Expression& node, std::vector<Value>& items);
    Value constructor(const syntax::Expression& node);

    Objects& objects_;
    Debugger& debugger_;
    DefaultKinds defaults_;
    Names names_;
    int loopTurns_ = 0;
    bool sampling_ = false;
    bool mayAssign_ = true;
};

} // namespace rankdbg::values

#include "agent/evaluation/fortran_frame.hpp"

#include "agent/evaluation/c_exchange.hpp"
#include "agent/evaluation/fiber.hpp"
#include "agent/evaluation/gdb_expression.hpp"
#include "base/text.hpp"
#include "values/text/type_text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

using syntax::Expression;
using syntax::Node;
using values::Value;

const Expression& rootOf(const Expression& node) {
    return node.node == Node::Member || node.node == Node::Apply ? rootOf(node.operands[0]) : node;
}

} // namespace

FortranFrame::FortranFrame(const symbols::Activation& activation, std::shared_ptr<symbols::Memory> memory,
                           CFrame& inGdb, UserVariables& variables, bool mayCall)
    : objects_(activation, std::move(memory)), evaluation_(objects_, *this), inGdb_(inGdb),
      variables_(variables), mayCall_(mayCall) {}

Result<ValueText> FortranFrame::answer(const std::function<Value()>& value, std::optional<char> format,
                                       int budget) {
    return symbols::attempt([&] {
        const auto found = value();
        values::Printer printer(objects_, format, budget);
        return ValueText{.value = printer.print(found),
                         .cut = printer.cut() ? std::optional(true) : std::nullopt,
                         .expandable = values::hasParts(found) ? std::optional(true) : std::nullopt};
    });
}

Result<ValueText> FortranFrame::typedAnswer(const std::function<Value()>& value, bool typed, int budget) {
    std::optional<Value> found;
    auto text = answer([&] { return found.emplace(value()); }, {}, budget);
    if (text && found && typed) {
        if (const auto type = symbols::attempt([&] { return values::typeOf(*found); })) {
            text->type = *type;
        }
    }
    return text;
}

Value FortranFrame::variable(const std::string& name) {
    const auto kept = variables_.find(name);
    if (const auto* value = kept ? std::get_if<Value>(&*kept) : nullptr) {
        return *value;
    }
    return scalarFromGdb(inGdb_, nameInGdb(name));
}

void FortranFrame::setVariable(const std::string& name, const Value& value) {
    UserVariables::requireSettable(name);
    value.requirePresent();
    if (variables_.find(name) || !inGdb_.gdbHas(name)) {
        variables_.keep(name, value);
    } else {
        called_ = true; // a register may have changed
        obtain(inGdb_.gdb().expressions.evaluate(inGdb_.context(), '$' + name + " = " + literalInC(value),
                                                 mi::Language::C));
    }
}

bool FortranFrame::isInGdb(const Expression& node) const {
    if (node.node != Node::Dollar) {
        return node.node == Node::Member && isInGdb(node.operands[0]);
    }
    const auto kept = variables_.find(node.text);
    return !kept || !std::holds_alternative<Value>(*kept);
}

std::string FortranFrame::nameInGdb(const std::string& name) const {
    const auto kept = variables_.find(name);
    return kept ? std::get<std::string>(*kept) : '$' + name;
}

// Subscripts count from 0 here, since the arrays are C's.
std::string FortranFrame::textInC(const Expression& node) {
    if (node.node == Node::Dollar) {
        return nameInGdb(node.text);
    }
    if (node.node == Node::Member) {
        return textInC(node.operands[0]) + '.' + node.text;
    }
    if (node.operands.size() != 2) {
        symbols::invalid("An array of C takes one subscript in each pair of parentheses.");
    }
    return fmt::format("{}[{}]", textInC(node.operands[0]),
                       evaluation_.value(node.operands[1]).asIndex("A subscript"));
}

Value FortranFrame::convenienceFunction(const Expression& call) {
    const auto& name = call.operands[0].text;
    if ((name == "_creal" || name == "_cimag") && call.operands.size() == 2) {
        return objects_.component(evaluation_.value(call.operands[1]), name == "_creal" ? "re" : "im");
    }
    std::vector<std::string> arguments;
    for (const auto& argument : std::span(call.operands).subspan(1)) {
        arguments.push_back(isInGdb(argument) ? textInC(argument) : literalInC(evaluation_.value(argument)));
    }
    return scalarFromGdb(inGdb_,
                         evaluatedOnce(inGdb_, fmt::format("${}({})", name, join(arguments, ", ")), false));
}

std::optional<Value> FortranFrame::foreign(const Expression& node) {
    const Expression& designator = node.node == Node::Assign ? node.operands[0] : node;
    const Expression& root = rootOf(designator);
    if (&root == &designator || !isInGdb(root)) {
        return std::nullopt;
    }
    if (node.node == Node::Apply && node.operands.data() == &root &&
        isFunctionOfGdb(inGdb_, nameInGdb(root.text))) {
        return convenienceFunction(node);
    }
    const auto text = textInC(designator);
    if (node.node == Node::Assign) {
        const auto source = literalInC(evaluation_.value(node.operands[1]));
        called_ = true; // a register may change
        evaluatedOnce(inGdb_, text + " = " + source, false);
    }
    return scalarFromGdb(inGdb_, text);
}

std::optional<Value> FortranFrame::run(const values::ProgramCall& call) {
    if (!mayCall_) {
        symbols::invalid(refusedCall);
    }
    called_ = true;
    return callThroughGdb(inGdb_, call);
}

} // namespace rankdbg::agent

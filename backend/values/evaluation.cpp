#include "values/evaluation.hpp"

#include "syntax/analysis.hpp"
#include "values/assignment.hpp"
#include "values/casts.hpp"
#include "values/designator.hpp"
#include "values/literals.hpp"
#include "values/operators.hpp"
#include "values/pointers.hpp"

#include <fmt/core.h>
#include <ranges>

namespace rankdbg::values {

using symbols::Problem;
using syntax::Expression;
using syntax::Node;

Evaluation::Evaluation(Objects& objects, Debugger& debugger)
    : objects_(objects), debugger_(debugger), names_(objects, *this) {
    const auto scopes = objects.scope().activation().scopes();
    defaults_ = DefaultKinds::ofProducer(scopes.empty() ? "" : scopes.back().producer());
    objects.unchanging = [this](auto text, const auto& procedure) {
        return names_.unchanging(text, procedure);
    };
}

Expression Evaluation::parse(std::string_view text) {
    const syntax::FortranNames program{
        [this](const std::string& name) { return objects_.scope().modules().named(name).has_value(); },
        [this](const std::string& name) { return names_.isType(name); }};
    auto parsed = syntax::parseFortran(text, program);
    if (!parsed) {
        invalid(parsed.error().message);
    }
    if (!mayAssign_ && syntax::assigns(*parsed)) {
        invalid(syntax::assignmentRefused);
    }
    return std::move(*parsed);
}

std::optional<symbols::Type> Evaluation::typeNamed(const Expression& node) {
    const auto symbol = node.node == Node::Name ? names_.find(node) : std::nullopt;
    return symbol && symbol->isType() ? std::optional(symbols::Type(symbol->die, symbol->image))
                                      : std::nullopt;
}

std::optional<Value> Evaluation::valueOrNothing(const Expression& node) {
    if (node.node == Node::Cast) {
        return castValue(*this, node);
    }
    if (node.node != Node::Apply && node.node != Node::Member) {
        return value(node);
    }
    auto foreign = debugger_.foreign(node);
    return foreign ? foreign : designated(*this, node);
}

std::optional<Value> Evaluation::run(const ProgramCall& call) {
    if (!sampling_) {
        return debugger_.run(call);
    }
    return call.result ? std::optional(Value::ofBytes(
                             *call.result, std::string(static_cast<std::size_t>(call.result->size), '\0')))
                       : std::nullopt;
}

bool Evaluation::holds(const Expression& node) {
    if (node.node != Node::Binary || node.height > syntax::deepestNesting ||
        (node.text != ".and." && node.text != ".or.")) {
        return values::holds(value(node));
    }
    if (node.text == ".and.") {
        return holds(node.operands[0]) && holds(node.operands[1]);
    }
    const auto left = value(node.operands[0]);
    return left.isArray() ? values::holds(applyBinary(node.text, left, value(node.operands[1])))
                          : values::holds(left) || holds(node.operands[1]);
}

Value Evaluation::sample(const Expression& node) {
    sampling_ = true;
    auto found = value(node);
    sampling_ = false;
    return found;
}

Value Evaluation::value(const Expression& node) {
    switch (node.node) {
    case Node::Integer:
    case Node::Real:
    case Node::String:
    case Node::Logical: {
        const auto kind = node.qualifier.empty()
                              ? std::nullopt
                              : std::optional(value(parse(node.qualifier)).asInteger("A kind"));
        return literal(node, kind, defaults_);
    }
    case Node::Complex:
        return complexLiteral(value(node.operands[0]), value(node.operands[1]), defaults_);
    case Node::Name:
        return names_.valueOf(node);
    case Node::Dollar:
        return debugger_.variable(node.text);
    case Node::Borrowed:
        return debugger_.borrowed(node.begin);
    case Node::Unary:
        return prefixed(node);
    case Node::Binary:
        return operation(node);
    case Node::Assign:
        return assignment(node);
    case Node::Parentheses:
        return value(node.operands[0]);
    case Node::List:
        return constructor(node);
    case Node::Apply:
    case Node::Member:
    case Node::Cast:
        if (auto found = valueOrNothing(node)) {
            return std::move(*found);
        }
        invalid("A subroutine has no value.");
    case Node::TypeName: // of sizeof
        return writtenType(*this, node).value_or(Value::text(" "));
    default:
        invalid("A range or a keyword belongs among subscripts or arguments.");
    }
}

Value Evaluation::prefixed(const Expression& node) {
    const Expression& operand = node.operands[0];
    if (node.text == "&") {
        const auto bare = operand.node == Node::Name ? names_.withoutDebugInformation(operand) : std::nullopt;
        return bare ? Value::pointer(names_.addressOf(*bare)) : pointerTo(value(operand));
    }
    return node.text == "*" ? targetOf(objects_, value(operand)) : applyUnary(node.text, value(operand));
}

// A long sum is a tree that leans left, so that side is walked by a loop.
Value Evaluation::operation(const Expression& node) {
    std::vector<const Expression*> row = {&node};
    while (row.back()->operands[0].node == Node::Binary) {
        row.push_back(row.back()->operands.data());
    }
    auto result = value(row.back()->operands[0]);
    for (const auto& next : std::views::reverse(row)) {
        if (result.isArray() && node.height > syntax::deepestNesting) {
            invalid(fmt::format("An expression on arrays is limited to {} operators. Split it up.",
                                syntax::deepestNesting));
        }
        result = continued(result, *next);
    }
    return result;
}

Value Evaluation::continued(const Value& left, const Expression& node) {
    const bool conjunction = node.text == ".and.";
    const bool decided =
        (conjunction || node.text == ".or.") && !left.isArray() && values::holds(left) != conjunction;
    try {
        const auto right = value(node.operands[1]);
        if (auto moved = pointerArithmetic(node.text, left, right)) {
            return std::move(*moved);
        }
        return node.text == "@" ? inRow(left, right) : applyBinary(node.text, left, right);
    } catch (const Problem& problem) { // `allocated(a) .and. a(1) > 0` is false without a(1)
        if (!decided ||
            (problem.kind() != ErrorKind::Unavailable && problem.kind() != ErrorKind::OptimisedOut)) {
            throw;
        }
        return Value::logical(!conjunction);
    }
}

Value Evaluation::assignment(const Expression& node) {
    if (auto foreign = debugger_.foreign(node)) {
        return std::move(*foreign);
    }
    const auto source = value(node.operands[1]);
    if (node.operands[0].node == Node::Dollar) {
        debugger_.setVariable(node.operands[0].text, source);
        return debugger_.variable(node.operands[0].text);
    }
    auto target = value(node.operands[0]);
    assign(target, source);
    return target;
}

void Evaluation::addItems(const Expression& node, std::vector<Value>& items) {
    constexpr int mostTurns = 100'000;
    if (node.node != Node::ImpliedDo) {
        items.push_back(value(node));
        return;
    }
    const auto range = selectorOf(*this, node.operands[0]);
    const auto step = range.step.value_or(1);
    const auto outer = names_.loopVariables;
    for (auto i = range.first.value_or(0); step > 0 ? i <= range.last : i >= range.last; i += step) {
        if (++loopTurns_ > mostTurns || step == 0) {
            invalid(
                fmt::format("An implied loop is limited to {} turns, and its step cannot be 0.", mostTurns));
        }
        names_.loopVariables[node.text] = Value::integer(i, defaults_.integer);
        for (const auto& item : std::span(node.operands).subspan(1)) {
            addItems(item, items);
        }
    }
    names_.loopVariables = outer;
}

Value Evaluation::constructor(const Expression& node) {
    std::optional<Element> type;
    if (node.text == "typed") {
        const Expression& written = node.operands[0];
        const bool sized = written.node == Node::Apply && written.operands.size() == 2;
        type = builtInType(sized ? written.operands[0].text : written.text,
                           sized ? std::optional(argumentOf(*this, written.operands[1])) : std::nullopt,
                           defaults_);
    }
    std::vector<Value> items;
    for (const auto& item : std::span(node.operands).subspan(type ? 1 : 0)) {
        addItems(item, items);
    }
    return constructed(items, type);
}

} // namespace rankdbg::values

#include "values/designator.hpp"

#include "values/pointers.hpp"

#include <fmt/core.h>
#include <ranges>

namespace rankdbg::values {
namespace {

using syntax::Expression;
using syntax::Node;

struct DesignatorPart {
    bool isComponent = false;
    std::function<Value(const Value&)> select;
};

// A component of an array takes the rest of the parts with it to each element.
Value withParts(Value whole, const std::vector<DesignatorPart>& parts) {
    for (std::size_t next = 0; next < parts.size(); ++next) {
        whole.requirePresent();
        if (whole.isArray() && parts[next].isComponent) {
            return partOfEach(whole, [parts, next](Value element) {
                bool indirect = false;
                for (const auto& part : std::span(parts).subspan(next)) {
                    if (element.isArray() && part.isComponent) {
                        break;
                    }
                    element = part.select(element);
                    indirect = indirect || element.indirect;
                }
                element.indirect = indirect;
                return element;
            });
        }
        whole = parts[next].select(whole);
    }
    return whole;
}

DesignatorPart partFor(Evaluation& evaluation, const Expression& node) {
    if (node.node == Node::Member) {
        return {true, [&objects = evaluation.objects(), name = node.text](const Value& owner) {
                    auto part = objects.component(hasTarget(owner) ? targetOf(objects, owner) : owner, name);
                    part.indirect = part.indirect || hasTarget(owner);
                    return part;
                }};
    }
    std::vector<Selector> selectors;
    for (const auto& subscript : std::span(node.operands).subspan(1)) {
        selectors.push_back(selectorOf(evaluation, subscript));
    }
    // In names(:)(1:3) the second parentheses go with each string.
    const bool second = node.operands[0].node == Node::Apply;
    return {false, [selectors, second](const Value& whole) {
                if (whole.is(Category::Character) && (second || !whole.isArray()) && selectors.size() == 1) {
                    return substring(whole, selectors.front());
                }
                if (!whole.isArray()) {
                    whole.requirePresent();
                    invalid(fmt::format("One {} takes no subscripts.", whole.element.name()));
                }
                return section(whole, selectors);
            }};
}

struct Applied {
    bool called = false;
    std::optional<Value> value; // the call's result, or else what the parentheses select from
};

// A scalar called `size` does not hide the intrinsic, nor does a module's array that is not in scope.
Applied applied(Evaluation& evaluation, const Expression& node) {
    const Expression& name = node.operands[0];
    auto& names = evaluation.names();
    auto& objects = evaluation.objects();
    const bool intrinsic = name.qualifier.empty() && findIntrinsic(name.text) != nullptr;
    const auto symbol = intrinsic ? names.besideIntrinsic(name.text) : names.find(name);
    auto base = symbol && !symbol->isType() ? names.valueOf(*symbol) : Value();
    if (base.isArray() || base.is(Category::Character) || (base.absence != Absence::None && !intrinsic)) {
        return {false, base};
    }
    if (!base.is(Category::Procedure) && intrinsic) {
        return {true, callIntrinsic(name.text, argumentsOf(evaluation, node), evaluation.defaults())};
    }
    if (!symbol) {
        noSymbol(name);
    }
    if (!base.is(Category::Procedure)) {
        const auto procedure = symbol->isType() ? std::nullopt : objects.scope().procedure(name.text);
        if (!procedure) {
            invalid(fmt::format("{} is not an array, a string or a function.", name.text));
        }
        base = objects.valueOf(*procedure);
    }
    const auto returned = evaluation.run(prepareCall(base, argumentsOf(evaluation, node)));
    return {true, returned ? std::optional(resultOf(objects, base, *returned)) : std::nullopt};
}

} // namespace

std::optional<Value> designated(Evaluation& evaluation, const Expression& node) {
    std::vector<const Expression*> chain = {&node}; // the outermost first
    while (chain.back()->node == Node::Apply || chain.back()->node == Node::Member) {
        chain.push_back(chain.back()->operands.data());
    }
    const Expression& root = *chain.back();
    chain.pop_back();
    auto base = root.node == Node::Name && chain.back()->node == Node::Apply
                    ? applied(evaluation, *chain.back())
                    : Applied{false, evaluation.value(root)};
    chain.resize(chain.size() - (base.called ? 1 : 0));
    if (!base.value) {
        if (!chain.empty()) {
            invalid("A subroutine has no value.");
        }
        return std::nullopt;
    }
    std::vector<DesignatorPart> parts;
    for (const auto* part : std::views::reverse(chain)) {
        parts.push_back(partFor(evaluation, *part));
    }
    return withParts(std::move(*base.value), parts);
}

Argument argumentOf(Evaluation& evaluation, const Expression& argument) {
    const bool keyword = argument.node == Node::Keyword;
    return {keyword ? argument.text : "", evaluation.value(keyword ? argument.operands[0] : argument)};
}

std::vector<Argument> argumentsOf(Evaluation& evaluation, const Expression& call) {
    std::vector<Argument> arguments;
    for (const auto& argument : std::span(call.operands).subspan(1)) {
        arguments.push_back(argumentOf(evaluation, argument));
    }
    return arguments;
}

Selector selectorOf(Evaluation& evaluation, const Expression& subscript) {
    if (subscript.node != Node::Range) {
        return {evaluation.value(subscript)};
    }
    const auto bound = [&](std::size_t which) {
        const Expression& operand = subscript.operands[which];
        return operand.node == Node::Omitted ? std::nullopt
                                             : std::optional(evaluation.value(operand).asIndex("A bound"));
    };
    return {std::nullopt, bound(0), bound(1), bound(2)};
}

} // namespace rankdbg::values

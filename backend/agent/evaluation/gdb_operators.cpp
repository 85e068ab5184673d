#include "agent/evaluation/gdb_operators.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

using syntax::Expression;
using syntax::Node;

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool callsMathematics(const Expression& call) {
    const auto& callee = call.operands.front();
    std::string_view name = callee.text;
    name.remove_prefix(name.starts_with("std::") ? 5 : 0);
    if (callee.node != Node::Name) {
        return false;
    }
    if (call.operands.size() == 3) {
        return isOneOf(name, {"pow", "hypot", "atan2", "fmin", "fmax"});
    }
    return call.operands.size() == 2 &&
           isOneOf(name, {"sqrt", "fabs", "abs", "isnan", "isinf", "isfinite", "exp", "log", "log10", "sin",
                          "cos", "tan", "asin", "acos", "atan", "tanh", "floor", "ceil"});
}

bool callsContainerMethod(const Expression& call) {
    const auto& callee = call.operands.front();
    return callee.node == Node::Member && callee.qualifier == "." &&
           (call.operands.size() == 1
                ? isOneOf(callee.text, {"size", "length", "empty", "front", "back", "data", "c_str"})
                : call.operands.size() == 2 && isOneOf(callee.text, {"at", "count", "contains"}));
}

bool isStringLiteral(const Expression& node) {
    return node.node == Node::String && node.text.starts_with('"');
}

// Most comparisons are of numbers, and a condition is faster without Python.
bool mayBeString(const Expression& node) {
    if (node.node == Node::Parentheses) {
        return mayBeString(node.operands.front());
    }
    return isStringLiteral(node) || node.node == Node::Name || node.node == Node::Member ||
           node.node == Node::Index || node.node == Node::Apply ||
           (node.node == Node::Unary && node.text == "*");
}

class Rewriter {
public:
    Rewriter(std::string_view source, const Rewriting& how) : source_(source), how_(how) {}

    // `addressOnly`: under `&`, the element just past the end is as good as any.
    [[nodiscard]] std::string text(const Expression& node, bool addressOnly = false) const {
        if (node.node == Node::Unary && isOneOf(node.text, {"sizeof", "alignof"})) {
            return std::string(node.in(source_)); // GDB takes a stand-in that does not run for an int
        }
        if (node.node == Node::Apply && how_.functionObjects.contains(&node.operands.front())) {
            return fmt::format("({}).operator()({})", text(node.operands.front()), arguments(node, ""));
        }
        if (auto replaced = how_.standIns ? standIn(node, addressOnly) : std::string(); !replaced.empty()) {
            return replaced;
        }
        std::string whole;
        auto done = node.begin;
        for (const auto& operand : node.operands) {
            whole += source_.substr(done, operand.begin - done);
            whole += text(operand, node.node == Node::Unary && node.text == "&");
            done = operand.end;
        }
        return whole.append(source_.substr(done, node.end - done));
    }

private:
    [[nodiscard]] std::string arguments(const Expression& call, std::string_view lead) const {
        std::string list;
        for (std::size_t i = 1; i < call.operands.size(); ++i) {
            list.append(i == 1 ? lead : ", ").append(text(call.operands[i]));
        }
        return list;
    }

    // Empty if the node needs none.
    [[nodiscard]] std::string standIn(const Expression& node, bool addressOnly) const {
        const auto& operands = node.operands;
        if (node.node == Node::Index) {
            // The comma keeps an array from decaying to a pointer, which loses a variable-length row's size.
            return fmt::format("$_rankdbg_index((0, {}), ({}), {:d})", text(operands[0]), text(operands[1]),
                               addressOnly);
        }
        if (node.node == Node::Unary && node.text == "*") {
            return fmt::format("*$_rankdbg_pointer({})", text(operands[0]));
        }
        if (node.node == Node::Member && node.qualifier == "->") {
            return fmt::format("$_rankdbg_pointer({})->{}", text(operands[0]), node.text);
        }
        if (node.node == Node::Apply && callsMathematics(node)) {
            return fmt::format("$_rankdbg_cmath(\"{}\"{})", operands[0].text, arguments(node, ", "));
        }
        if (node.node == Node::Apply && callsContainerMethod(node)) {
            return fmt::format("$_rankdbg_method(\"{}\", {}{})", operands[0].text,
                               text(operands[0].operands.front()), arguments(node, ", "));
        }
        return node.node == Node::Binary ? binaryStandIn(node.text, operands[0], operands[1]) : "";
    }

    [[nodiscard]] std::string binaryStandIn(std::string_view sign, const Expression& left,
                                            const Expression& right) const {
        if (sign == "@") {
            return fmt::format("$_rankdbg_repeat({}, {})", text(left), text(right));
        }
        if (isOneOf(sign, {"==", "!=", "<", "<=", ">", ">="}) && mayBeString(left) && mayBeString(right)) {
            return fmt::format("$_rankdbg_compare(\"{}\", {:d}, {}, {})", sign,
                               isStringLiteral(left) || isStringLiteral(right), text(left), text(right));
        }
        if (sign != "&&" && sign != "||") {
            return "";
        }
        // GDB first tries the right side without running it, where `v[i].mass` would be a member of an int.
        const auto first = text(left);
        const auto second = text(right);
        if (second == right.in(source_)) {
            return fmt::format("{} {} {}", first, sign, second);
        }
        return sign == "&&" ? fmt::format("(({}) ? !!({}) : !1)", first, second)
                            : fmt::format("(({}) ? !0 : !!({}))", first, second);
    }

    std::string_view source_;
    const Rewriting& how_;
};

} // namespace

bool hasStandIn(const Expression& call) {
    return callsMathematics(call) || callsContainerMethod(call);
}

std::string rewriteOperators(const Expression& tree, std::string_view source, const Rewriting& how) {
    return Rewriter(source, how).text(tree);
}

} // namespace rankdbg::agent

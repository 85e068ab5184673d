#include "agent/evaluation/gdb_expression.hpp"

#include "agent/evaluation/gdb_operators.hpp"
#include "agent/evaluation/gdb_value_writer.hpp"
#include "syntax/analysis.hpp"

namespace rankdbg::agent {
namespace {

struct Prepared {
    std::string text;
    bool repeatable = false; // evaluating it again changes nothing, and costs little
};

void collectCallees(const syntax::Expression& node, std::vector<const syntax::Expression*>& callees) {
    if (node.node == syntax::Node::Apply && !hasStandIn(node)) {
        callees.push_back(&node.operands.front());
    }
    for (const auto& operand : node.operands) {
        collectCallees(operand, callees);
    }
}

// GDB calls an object only by `operator()`. It fails on a lambda's nameless class in any case.
Task<bool> isFunctionObject(mi::Gdb& gdb, mi::Context context, std::string callee) {
    const auto type = (co_await gdb.expressions.typeOf(context, std::move(callee), true)).value_or("");
    co_return (type.ends_with('}') || type.ends_with("} &")) && type.find("struct {") > type.find('\n');
}

Task<Prepared> prepare(mi::Gdb& gdb, mi::Context context, std::string expression, bool withStandIns) {
    const auto tree = syntax::parseC(expression);
    if (!tree) { // GDB reads more than the parser does, and has its own words for the rest
        co_return Prepared{std::move(expression)};
    }
    Rewriting how{.standIns = withStandIns};
    std::vector<const syntax::Expression*> callees;
    collectCallees(*tree, callees);
    for (const auto* callee : callees) {
        if (const bool object = co_await isFunctionObject(gdb, context, std::string(callee->in(expression)));
            object) {
            how.functionObjects.insert(callee);
        }
    }
    auto text = rewriteOperators(*tree, expression, how);
    const bool repeatable = text == tree->in(expression) && callees.empty() && !syntax::assigns(*tree);
    co_return Prepared{std::move(text), repeatable};
}

// Without Python the expression is evaluated as it is shown, and only a repeatable one may be read again.
Task<Result<mi::Held>> holdWithoutPython(mi::Gdb& gdb, mi::Context context, std::string text) {
    const auto type = (co_await gdb.expressions.typeOf(context, text)).value_or("");
    const bool reference = type.ends_with('&') || type.find("(&)[") != std::string::npos;
    co_return mi::Held{.text = reference ? "*&(" + text + ')' : text};
}

} // namespace

Task<Result<ValueText>> evaluateInGdb(mi::Gdb& gdb, mi::Context context, std::string expression,
                                      GdbEvaluation how) {
    const bool python = co_await gdb.expressions.defineOperators();
    auto prepared = co_await prepare(gdb, context, std::move(expression), python);
    prepared.repeatable = prepared.repeatable && !how.hiddenEffects;
    if (!python && prepared.repeatable) { // `v[5]` may be a call of the program's operator
        gdb.expressions.allowCalls(false);
        const auto tried = co_await gdb.expressions.evaluate(context, "(void) (" + prepared.text + ')');
        prepared.repeatable = tried || tried.error().kind != ErrorKind::Invalid;
    }
    gdb.expressions.allowCalls(how.calls);
    if (!python && !how.keepAs.empty()) {
        const auto kept =
            co_await gdb.expressions.evaluate(context, how.keepAs + " = (" + prepared.text + ')');
        if (!prepared.repeatable && !kept) {
            co_return fail(kept.error());
        }
        prepared.text = prepared.repeatable ? prepared.text : how.keepAs;
    }
    auto holding = python ? gdb.expressions.hold(context, prepared.text, prepared.repeatable,
                                                 how.format.has_value(), how.keepAs)
                          : holdWithoutPython(gdb, context, prepared.text);
    const auto held = co_await holding;
    if (!held) {
        co_return fail(held.error());
    }
    Result<std::string> value = held->scalar.value_or("");
    if (!held->scalar) {
        GdbValueWriter writer(gdb, context, how.format);
        auto writing = python || prepared.repeatable ? writer.write(held->text, held->className)
                                                     : writer.writeOnce(held->text, how.calls);
        value = co_await writing;
    }
    if (!value) {
        co_return fail(value.error());
    }
    auto answer = answerForGdbValue(std::move(*value));
    answer.expandable = how.format ? std::nullopt : answer.expandable;
    co_return answer;
}

Task<Result<std::string>> locateInGdb(mi::Gdb& gdb, mi::Context context, std::string expression) {
    const auto tree = syntax::parseC(expression);
    const Rewriting how;
    const auto text = tree && !syntax::assigns(*tree) ? rewriteOperators(*tree, expression, how) : "";
    if (text.empty() || text == tree->in(expression)) {
        co_return expression;
    }
    if (const bool python = co_await gdb.expressions.defineOperators(); !python) {
        co_return expression;
    }
    gdb.expressions.allowCalls(false);
    const auto held = co_await gdb.expressions.hold(context, text, false, true, "");
    if (!held) {
        co_return fail(held.error());
    }
    co_return held->text;
}

Task<Result<bool>> truthInGdb(mi::Gdb& gdb, mi::Context context, std::string expression, GdbEvaluation how) {
    const bool python = co_await gdb.expressions.defineOperators();
    const auto prepared = co_await prepare(gdb, context, std::move(expression), python);
    gdb.expressions.allowCalls(how.calls);
    const auto value = co_await gdb.expressions.evaluate(context, "!!(" + prepared.text + ')');
    if (!value) {
        co_return fail(value.error());
    }
    co_return *value == "1" || *value == "true";
}

Task<Result<>> checkInGdb(mi::Gdb& gdb, mi::ThreadId thread, mi::Address address, std::string expression) {
    const Rewriting how{.standIns = co_await gdb.expressions.defineOperators()};
    if (const auto tree = syntax::parseC(expression)) { // std::sqrt need not be in the program
        expression = rewriteOperators(*tree, expression, how);
    }
    co_return co_await gdb.breakpoints.checkExpression(thread, address, std::move(expression));
}

} // namespace rankdbg::agent

#include "agent/evaluator.hpp"

#include "agent/c_scope.hpp"
#include "agent/gdb_expression.hpp"
#include "agent/stack.hpp"
#include "agent/value_printer.hpp"
#include "model/text.hpp"

namespace rankdbg::agent {
namespace {

// Puts a word in the place of each name that fits, wherever it stands.
std::string replaceNames(std::string_view expression, const std::function<bool(const std::string&)>& fits) {
    std::string result;
    while (!expression.empty()) {
        const auto token = expression.substr(0, tokenLength(expression));
        expression.remove_prefix(token.size());
        const bool qualified = result.ends_with("::") || expression.starts_with("::");
        result += qualified || !fits(toLower(token)) ? token
                  : trim(result).ends_with('%')      ? "part"
                                                     : "$rankdbg";
    }
    return result;
}

} // namespace

std::unique_ptr<Scope> Evaluator::scope(const Evaluation& how) {
    if (how.fortran) {
        return std::make_unique<FortranScope>(workspace_, how);
    }
    return std::make_unique<CScope>(workspace_, how);
}

Task<Answer> Evaluator::value(std::string expression, Evaluation how) {
    if (const GdbEvaluation inGdb{how.format, how.calls}; !how.fortran) {
        co_return co_await evaluateInGdb(workspace_.gdb, how.context, withFacts(expression, how), inGdb);
    }
    const auto frame = scope(how);
    const auto item = co_await frame->find(withFacts(expression, how));
    ValuePrinter printer(*frame);
    auto answer = co_await printer.answer(item);
    // An assumed-rank argument can be a scalar on the rank that gave the type, and an array on this one.
    if (how.fortran && how.sharedAt && item && !item->isArray() && isPlainScalar(item->type) &&
        (answer.error || answer.value->find_first_of("(<") == 0)) {
        how.sharedAt.reset();
        answer = co_await value(expression, how);
    }
    co_return answer;
}

Task<Result<bool>> Evaluator::truth(std::string expression, Evaluation how) {
    if (const GdbEvaluation inGdb{.calls = how.calls}; !how.fortran) {
        co_return co_await truthInGdb(workspace_.gdb, how.context, withFacts(expression, how), inGdb);
    }
    const auto frame = scope(how);
    const auto test = (how.fortran ? ".not. .not. (" : "!!(") + withFacts(expression, how) + ')';
    const auto item = co_await frame->find(test);
    if (!item) {
        co_return fail(item.error());
    }
    co_return (co_await frame->evaluate(item->text)).map([](const std::string& text) {
        return text == "1" || text == "true" || text == ".TRUE.";
    });
}

Task<Result<>> Evaluator::check(std::string expression, mi::ThreadId thread, mi::CodePoint at) {
    const bool fortran = isFortran(at.place);
    expression = substituteFacts(expression, workspace_.facts, fortran);
    if (!fortran) {
        co_return co_await checkInGdb(workspace_.gdb, thread, at.address, expression);
    }
    // Keywords can be looked up only in a frame, so here they pass unchecked.
    expression = fortran ? replaceNames(expression, isKeyword) : expression;
    for (;;) {
        const auto checked = co_await workspace_.gdb.checkExpression(thread, at.address, expression);
        if (checked || !fortran || !checked.error().message.starts_with("No symbol \"")) {
            co_return checked;
        }
        const auto name = toLower(split(checked.error().message, '"')[1]);
        const auto found = co_await moduleVariable(workspace_, thread, name);
        const auto rest = replaceNames(expression, [&](const std::string& word) { return word == name; });
        if (!found || !*found || rest == expression) {
            co_return found ? checked : fail(found.error());
        }
        expression = rest;
    }
}

bool Evaluator::isConstantHere(std::string_view expression) const {
    return isConstant(substituteFacts(expression, workspace_.facts, false));
}

} // namespace rankdbg::agent

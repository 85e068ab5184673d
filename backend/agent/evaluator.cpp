#include "agent/evaluator.hpp"

#include "agent/stack.hpp"
#include "model/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {

Task<Result<std::string>> Evaluator::value(std::string expression, Evaluation how) {
    expression = substituteFacts(expression, facts_, how.fortran);
    auto result = co_await attempt(expression, how, false);
    // `size(a)` beside a scalar named size: users mean the intrinsic, though Fortran would not allow it.
    for (auto use = findKeyword(expression, 0); use && how.fortran && !result;
         use = findKeyword(expression, use->at + use->length)) {
        if (use->called && !use->ownerAt) {
            auto second = co_await attempt(expression, how, true);
            co_return second ? second : result;
        }
    }
    co_return result;
}

Task<Result<bool>> Evaluator::truth(std::string expression, Evaluation how) {
    const auto test = (how.fortran ? ".not. .not. (" : "!!(") + expression + ')';
    const auto result = co_await value(test, how);
    co_return result.map(
        [](const std::string& text) { return text == "1" || text == "true" || text == ".TRUE."; });
}

Task<Result<>> Evaluator::check(std::string expression, mi::ThreadId thread, const mi::CodePoint& at) {
    const bool fortran = isFortran(at.place);
    expression = substituteFacts(expression, facts_, fortran);
    // Keywords can be looked up only in a frame, so here they pass unchecked.
    while (const auto use = fortran ? findKeyword(expression, 0) : std::nullopt) {
        expression.replace(use->at, use->length, use->ownerAt ? "component" : "$rankdbg");
    }
    return gdb_.checkExpression(thread, at.address, expression);
}

bool Evaluator::isConstantHere(std::string_view expression) const {
    return isConstant(substituteFacts(expression, facts_, false));
}

Task<Result<std::string>> Evaluator::attempt(std::string expression, Evaluation how, bool preferIntrinsics) {
    std::size_t from = 0;
    while (const auto use = how.fortran ? findKeyword(expression, from) : std::nullopt) {
        const auto name = toLower(expression.substr(use->at, use->length));
        const auto start = use->ownerAt.value_or(use->at);
        from = use->at + use->length;
        Result<std::string> replacement;
        if (use->ownerAt) {
            const auto owner = expression.substr(start, expression.rfind('%', use->at) - start);
            replacement = co_await standInForComponent(owner, name, how.context);
        } else if (use->called && preferIntrinsics) {
            continue;
        } else if (const auto fullName = co_await gdb_.variableNamed(how.context, name); !fullName) {
            if (use->called) {
                continue;
            }
            replacement = fail(fmt::format("No symbol \"{}\" in current context.", name));
        } else if (fullName->find("::") != std::string::npos) {
            replacement = '(' + *fullName + ')';
        } else {
            replacement = co_await standIn(*fullName, how.context);
        }
        if (!replacement) {
            co_return replacement;
        }
        expression.replace(start, from - start, *replacement);
        from = start + replacement->size();
    }
    gdb_.allowCalls(how.calls);
    auto result = how.format ? gdb_.evaluateFormatted(how.context, expression, *how.format)
                             : gdb_.evaluate(how.context, expression);
    co_return co_await result;
}

Task<Result<std::string>> Evaluator::standInForComponent(std::string owner, std::string name,
                                                         mi::Context context) {
    const auto pointer = scratchVariable();
    auto taken = gdb_.evaluate(context, fmt::format("{} = &({})", pointer, owner));
    auto elements = gdb_.evaluate(context, fmt::format("size(*{})", pointer));
    if (const auto address = co_await taken; !address) {
        co_return address;
    }
    // C would quietly take the array's first element.
    if (co_await elements) {
        co_return fail(fmt::format("Name one element of the array before %{}.", name));
    }
    const auto component = pointer + "->" + name;
    co_return co_await standIn(component, context);
}

Task<Result<std::string>> Evaluator::standIn(std::string cExpression, mi::Context context) {
    const auto variable = scratchVariable();
    auto pointed = gdb_.evaluate(context, variable + " = &" + cExpression, mi::Language::C);
    if (co_await pointed) {
        co_return "(*" + variable + ')';
    }
    // It lives in a register, or nowhere.
    auto copying = gdb_.evaluate(context, variable + " = " + cExpression, mi::Language::C);
    const auto copied = co_await copying;
    co_return copied.map([&](const std::string&) { return '(' + variable + ')'; });
}

// The ranks of one GDB share these variables, and several evaluations of one rank can overlap.
std::string Evaluator::scratchVariable() {
    constexpr unsigned mostAtOnce = 128;
    return fmt::format("$rankdbg_{}_{}", facts_.rank.value, scratch_++ % mostAtOnce);
}

} // namespace rankdbg::agent

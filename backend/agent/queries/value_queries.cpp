// An expression's value, truth, type or address, and the variables of a frame.

#include "agent/evaluation/c_array.hpp"
#include "agent/evaluation/c_exchange.hpp"
#include "agent/evaluation/fortran_frame.hpp"
#include "agent/evaluation/gdb_expression.hpp"
#include "agent/evaluation/gdb_value_text.hpp"
#include "base/text.hpp"
#include "syntax/analysis.hpp"
#include "values/packing.hpp"
#include "values/text/type_text.hpp"

#include "agent/queries/queries.hpp"
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

using values::Category;
using wire::query::Want;

// A type is had without running or changing the program.
std::string fortranType(FortranFrame& frame, const std::string& text, bool whole) {
    auto& evaluation = frame.evaluation();
    const auto tree = evaluation.parse(text);
    if (const auto type = evaluation.typeNamed(tree)) {
        return whole ? values::definitionOf(*type) : values::declaredType(*type);
    }
    if (tree.node != syntax::Node::Assign && syntax::assigns(tree)) {
        symbols::invalid("Asking for a type must change nothing. Leave the assignment out.");
    }
    const auto value = evaluation.sample(tree.node == syntax::Node::Assign ? tree.operands[0] : tree);
    const bool record =
        whole && value.is(Category::Record) && value.element.type.kind() == symbols::Type::Kind::Record;
    return values::typeOf(value) + (record ? '\n' + values::definitionOf(value.element.type) : "");
}

std::string cType(Frames& frames, const std::string& text, bool whole) {
    const auto own = frames.forGdb(text);
    const std::string command = whole ? "ptype " : "whatis ";
    if (trim(own).starts_with('/')) { // it would be an option of GDB's command
        symbols::invalid("An expression or a type's name cannot start with /.");
    }
    const auto ask = [&](const std::string& what) {
        return frames.c.gdb().execution.runForUser(frames.c.context(), command + what);
    };
    const auto plain = waitFor(ask(own)); // fails where the program lacks a container's operator
    const auto said = plain ? *plain : obtain(ask(frames.c.located(own)));
    return std::string(trim(said.substr(said.find('=') + 1)));
}

std::string addressIn(Frames& frames, const std::string& text, const Evaluation& how) {
    if (frames.fortran == nullptr) {
        const auto own = frames.forGdb(text);
        const GdbEvaluation inGdb{'x', how.calls};
        const auto said = waitFor(evaluateInGdb(frames.c.gdb(), how.context, own, inGdb));
        if (!said) {
            symbols::raise(said.error());
        }
        const auto type = frames.c.typeOf(own, false).value_or("");
        const bool function = type.ends_with(')') && type.find("(*") == std::string::npos;
        return said->value.starts_with("0x") && !function ? said->value
                                                          : fmt::format("{:#x}", frames.c.addressOf(own));
    }
    auto value = frames.fortran->value(text);
    const bool number = value.is(Category::Pointer) || value.is(Category::Procedure) ||
                        (value.is(Category::Integer) && !value.indirect);
    if (value.isArray() || !number) {
        value = values::callIntrinsic("loc", {{"", value}}, {});
    }
    return fmt::format("{:#x}", static_cast<symbols::Address>(value.element.load(value.bytes().data())));
}

std::string packedValue(Frames& frames, const std::string& text) {
    if (frames.fortran != nullptr) {
        return values::packed(frames.fortran->value(text));
    }
    const auto own = frames.forGdb(text);
    const auto array = symbols::attempt([&] { return CArray::find(frames.c, own); }).value_or(std::nullopt);
    if (array) {
        return values::packed(array->numbers(frames.c, frames.memory));
    }
    const GdbEvaluation once{.keepAs = fmt::format("$rankdbg_lent_{}", frames.c.context().thread.value)};
    if (const auto said = waitFor(evaluateInGdb(frames.c.gdb(), frames.c.context(), own, once)); !said) {
        symbols::raise(said.error());
    }
    return values::packed(scalarFromGdb(frames.c, once.keepAs));
}

bool isWanted(command::Scope scope, bool argument) {
    return scope == command::Scope::Both || argument == (scope == command::Scope::Arguments);
}

using Named = std::vector<std::pair<std::string, Result<ValueText>>>;

Named fortranLocals(FortranFrame& frame, const command::Locals& query) {
    Named found;
    for (const auto& local : frame.objects().scope().locals()) {
        if (isWanted(query.scope, local.argument)) {
            found.emplace_back(
                local.name,
                frame.typedAnswer([&] { return frame.objects().valueOf(local.symbol); }, query.types));
        }
    }
    return found;
}

Named cLocals(CFrame& frame, const command::Locals& query) {
    Named found;
    std::set<std::string> seen; // an inner block's variable hides an outer one's
    for (const auto& local : obtain(frame.gdb().frames.locals(frame.context()))) {
        if (!isWanted(query.scope, local.argument) || local.name.ends_with("@entry") ||
            !seen.insert(local.name).second) {
            continue;
        }
        // GDB's own value serves for a scalar, and saves a command.
        found.emplace_back(local.name,
                           local.value && local.type.find('&') == std::string::npos
                               ? answerForGdbValue(*local.value)
                               : waitFor(evaluateInGdb(frame.gdb(), frame.context(), local.name, {})));
        if (auto& value = found.back().second; value && query.types) {
            value->type = local.type;
        }
    }
    return found;
}

Task<Result<ValueText>> answerTo(Evaluator& evaluator, wire::query::Evaluate query, Evaluation how) {
    if (query.want == Want::Value) {
        co_return co_await evaluator.value(query.expression, how);
    }
    if (query.want == Want::Truth) {
        const auto truth = co_await evaluator.truth(query.expression, how);
        co_return truth.map([](bool holds) { return ValueText{holds ? "true" : "false"}; });
    }
    const std::function<std::string(Frames&)> work = [&](Frames& frames) {
        const bool whole = query.want == Want::WholeType;
        return query.want == Want::Address  ? addressIn(frames, query.expression, how)
               : query.want == Want::Packed ? packedValue(frames, query.expression)
               : frames.fortran != nullptr  ? fortranType(*frames.fortran, query.expression, whole)
                                            : cType(frames, query.expression, whole);
    };
    const auto text = co_await evaluator.inFrame(how, work);
    co_return text.map([](const std::string& said) { return ValueText{said}; });
}

// The other ranks of the GDB may run, and a halt of theirs would make GDB abandon a call. Only an attempt
// tells whether the expression makes one, and the attempt must change nothing.
Task<Result<ValueText>> answerBehindGate(DebuggedRank& rank, wire::query::Evaluate query, Evaluation how) {
    auto attempt = how;
    attempt.calls = attempt.assigns = false;
    auto value = co_await answerTo(rank.evaluator(), query, attempt);
    if (!value) {
        co_await rank.gate().close();
        value = co_await answerTo(rank.evaluator(), query, how);
        rank.gate().open();
    }
    co_return value;
}

Task<Result<ValueText>> inspected(Evaluator& evaluator, std::string expression, Evaluation how) {
    const std::function<Result<ValueText>(Frames&)> work = [&](Frames& frames) {
        if (frames.fortran != nullptr) {
            return frames.fortran->typedAnswer([&] { return frames.fortran->value(expression); }, true);
        }
        const auto own = frames.forGdb(expression);
        auto value = waitFor(evaluateInGdb(frames.c.gdb(), frames.c.context(), own, {}));
        if (const auto type =
                value ? symbols::attempt([&] { return cType(frames, expression, false); }) : fail("")) {
            value->type = *type;
        }
        return value;
    };
    const auto value = co_await evaluator.inFrame(evaluator.inLanguageOf(expression, how), work);
    co_return value ? *value : fail(value.error());
}

} // namespace

Task<Result<Findings<CodePlace>>> answer(AskedRank asked, command::Inspect query) {
    const auto frame = co_await asked.frame();
    if (!frame) {
        co_return fail(frame.error());
    }
    const CodePlace place{{.function = frame->place().function}};
    Findings<CodePlace> findings{asked.answers(place)};
    const auto how = Evaluation::in(*frame);
    for (const auto& expression : query.expressions) {
        auto value = co_await inspected(asked.rank.evaluator(), expression, how);
        findings.variables.push_back(asked.variable(expression, std::move(value)));
    }
    co_return findings;
}

Task<Result<ValueText>> answer(AskedRank asked, wire::query::Evaluate query) {
    DebuggedRank& rank = asked.rank;
    const auto frame = co_await asked.frame();
    if (!frame) {
        co_return fail(frame.error());
    }
    auto how = rank.evaluator().inLanguageOf(query.expression, Evaluation::in(*frame));
    how.calls = query.calls;
    how.assigns =
        query.assigns || query.want == Want::Type || query.want == Want::WholeType; // neither is carried out
    how.format = query.format ? std::optional(query.format->front()) : std::nullopt;
    how.history = query.history;
    how.borrowed = std::exchange(query.borrowed, {});
    const int writes = rank.evaluator().writes();
    auto answering =
        query.calls ? answerBehindGate(rank, query, how) : answerTo(rank.evaluator(), query, how);
    auto value = co_await answering;
    if (rank.evaluator().writes() != writes) { // or a watchpoint would compare with the value from before
        co_await rank.watchpoints().restore(rank.thread());
    }
    if (!value && frame->isPython() &&
        (value.error().kind == ErrorKind::NoSymbol || value.error().kind == ErrorKind::NoDebugInfo)) {
        co_return fail(noVariablesInPython());
    }
    co_return value;
}

Task<Result<Findings<CodePlace>>> answer(AskedRank asked, command::Locals query) {
    const auto frame = co_await asked.frame();
    if (!frame) {
        co_return fail(frame.error());
    }
    if (frame->isPython()) {
        co_return fail(noVariablesInPython());
    }
    const Place& place = frame->place();
    if (!place.line) {
        co_return fail(ErrorKind::NoDebugInfo,
                       place.function.value_or("This frame") +
                           " has no debug information. Compile it with -g, or go `up`.");
    }
    const std::function<Findings<CodePlace>(Frames&)> work = [&](Frames& frames) {
        Findings<CodePlace> findings{asked.answers(CodePlace{{.function = place.function}})};
        for (auto& [name, value] :
             frames.fortran != nullptr ? fortranLocals(*frames.fortran, query) : cLocals(frames.c, query)) {
            findings.variables.push_back(asked.variable(name, std::move(value)));
        }
        return findings;
    };
    const auto how = Evaluation::in(*frame);
    co_return co_await asked.rank.evaluator().inFrame(how, work);
}

} // namespace rankdbg::agent

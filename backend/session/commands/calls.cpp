// `call` and `printf`, which take their values from the same evaluator as `print`.

#include "session/commands/commands.hpp"

#include "base/text.hpp"
#include "syntax/commands/printf_format.hpp"

namespace rankdbg::session::commands {
namespace {

using wire::query::Want;

// Asking for a type evaluates nothing.
Task<RankSet> ranksWithSinglePrecision(Call call, std::string expression) {
    const wire::query::Evaluate query{.expression = std::move(expression), .want = Want::Type};
    const auto types = (co_await askStopped(call, query)).groups;
    RankSet single;
    for (const auto& [ranks, answer] : types) {
        const auto type = toLower(answer ? answer->value : "");
        const bool fits = type == "float" || type == "const float" || type == "real(kind=4)" ||
                          type == "real(4)" || type == "real*4" || type == "real";
        single |= fits ? ranks : RankSet();
    }
    co_return single;
}

// Each rank's text for one argument, or its error.
Task<Answers<ValueText>> convert(Call call, Conversion conversion, std::string expression) {
    // With /d an enumerator or a character is its number.
    const wire::query::Evaluate query{.expression = expression,
                                      .format = conversion.takesInteger() ? std::optional<std::string>("d")
                                                                          : std::nullopt,
                                      .calls = true,
                                      .want = conversion.letter == 'p' ? Want::Address : Want::Value,
                                      .assigns = conversion.letter != 'p'};
    const auto values = (co_await askStopped(call, query)).groups;
    RankSet single;
    if (conversion.takesReal()) {
        single = co_await ranksWithSinglePrecision(call, expression);
    }
    Merger<Result<ValueText>> texts;
    for (const auto& [ranks, answer] : values) {
        for (const bool isSingle : {true, false}) {
            const auto text =
                !answer ? fail(answer.error())
                : answer->cut
                    ? fail(ErrorKind::TooLarge, expression + " is too long for printf. Use `print` or `x/s`.")
                    : conversion.apply(answer->value, isSingle);
            texts.add(isSingle ? ranks & single : ranks - single, text.map([&](const std::string& converted) {
                return ValueText{conversion.before + converted};
            }));
        }
    }
    co_return texts.take();
}

} // namespace

Execution<command::CallFunction> execute(Call call, command::CallFunction command) {
    Engine& engine = call.engine;
    const wire::query::Evaluate query{
        .expression = command.expression, .calls = true, .history = engine.lastHistory + 1, .assigns = true};
    auto findings = co_await askStopped(call, query, engine.options.mostValues);
    auto response = co_await withAdvice(call, std::move(findings.groups));
    std::erase_if(response.reply.groups, [](const auto& group) {
        return group.value && (group.value->value == "void" || group.value->value.empty());
    });
    if (anyAnswered(response.reply.groups)) { // as in GDB, only a result takes a number
        response.reply.history = ++engine.lastHistory;
    }
    if (response.ok) {
        co_await refreshWatches(call);
    }
    co_return response;
}

Execution<command::Printf> execute(Call call, command::Printf command) {
    const auto format = parsePrintfFormat(command.format, command.expressions.size());
    if (!format) {
        co_return fail(format.error());
    }
    std::map<Rank, std::string> lines;
    Merger<Result<ValueText>> answers;
    Call going = call; // a rank that has failed evaluates no more arguments
    for (std::size_t i = 0; i < command.expressions.size() && !going.ranks.empty(); ++i) {
        const auto texts = co_await convert(going, format->conversions[i], command.expressions[i]);
        for (const auto& [ranks, text] : texts) {
            if (!text) {
                answers.add(ranks, text);
                going.ranks -= ranks;
                continue;
            }
            for (const Rank rank : ranks.list()) {
                lines[rank] += text->value;
            }
        }
    }
    for (const Rank rank : going.ranks.list()) {
        auto line = lines[rank] + format->end;
        if (line.ends_with('\n')) { // each answer is shown as whole lines anyway
            line.pop_back();
        }
        answers.add(RankSet(rank), ValueText{std::move(line)});
    }
    co_return co_await withAdvice(call, answers.take());
}

} // namespace rankdbg::session::commands

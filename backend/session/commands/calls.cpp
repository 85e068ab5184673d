// `call` and `printf`, which take their values from the same evaluator as `print`.

#include "session/commands/commands.hpp"

#include "base/text.hpp"
#include "syntax/commands/printf_format.hpp"

namespace rankdbg::session::commands {
namespace {

using wire::query::Want;

// Asking for a type evaluates nothing.
Task<RankSet> ranksWithSinglePrecision(Call call, std::string expression) {
    const wire::Query query = wire::query::Evaluate{.expression = std::move(expression), .want = Want::Type};
    const auto types = (co_await askStopped(call, query)).groups;
    RankSet single;
    for (const auto& [ranks, answer] : types) {
        const auto type = toLower(answer.value.value_or(""));
        const bool fits = type == "float" || type == "const float" || type == "real(kind=4)" ||
                          type == "real(4)" || type == "real*4" || type == "real";
        single |= fits ? ranks : RankSet();
    }
    co_return single;
}

// Each rank's text for one argument, or its error.
Task<Answers> convert(Call call, Conversion conversion, std::string expression) {
    // With /d an enumerator or a character is its number.
    const wire::Query query = wire::query::Evaluate{
        .expression = expression,
        .format = conversion.takesInteger() ? std::optional<std::string>("d") : std::nullopt,
        .calls = true,
        .want = conversion.letter == 'p' ? Want::Address : Want::Value};
    const auto values = (co_await askStopped(call, query)).groups;
    RankSet single;
    if (conversion.takesReal()) {
        single = co_await ranksWithSinglePrecision(call, expression);
    }
    Merger<Answer> texts;
    for (const auto& [ranks, answer] : values) {
        for (const bool isSingle : {true, false}) {
            const auto text = !answer.value ? fail(answer.error.value_or("It has no value."))
                              : answer.cut
                                  ? fail(expression + " is too long for printf. Use `print` or `x/s`.")
                                  : conversion.apply(*answer.value, isSingle);
            texts.add(isSingle ? ranks & single : ranks - single,
                      text ? Answer{.value = conversion.before + *text}
                           : Answer::failure(text.error().message));
        }
    }
    co_return texts.take();
}

} // namespace

Task<CommandResult> execute(Call call, command::CallFunction command) {
    Engine& engine = call.engine;
    const wire::Query query = wire::query::Evaluate{
        .expression = command.expression, .calls = true, .history = engine.lastHistory + 1};
    auto findings = co_await askStopped(call, query, engine.options.mostValues);
    auto result = co_await withAdvice(call, std::move(findings.groups));
    std::erase_if(*result.groups,
                  [](const auto& group) { return group.value.value == "void" || group.value.value == ""; });
    // As in GDB, only a result takes a number.
    if (std::ranges::any_of(*result.groups,
                            [](const auto& group) { return group.value.value.has_value(); })) {
        result.history = ++engine.lastHistory;
    }
    if (result.ok && engine.watches.numbers().size() > 1) { // $rank alone cannot have changed
        co_await engine.watches.show(call.ranks & engine.table.in(RankState::Stopped));
    }
    co_return result;
}

Task<CommandResult> execute(Call call, command::Printf command) {
    const auto format = parsePrintfFormat(command.format, command.expressions.size());
    if (!format) {
        co_return failed(format.error());
    }
    std::map<Rank, std::string> lines;
    Merger<Answer> answers;
    Call going = call; // a rank that has failed evaluates no more arguments
    for (std::size_t i = 0; i < command.expressions.size() && !going.ranks.empty(); ++i) {
        const auto texts = co_await convert(going, format->conversions[i], command.expressions[i]);
        for (const auto& [ranks, text] : texts) {
            if (text.error) {
                answers.add(ranks, text);
                going.ranks -= ranks;
                continue;
            }
            for (const Rank rank : ranks.list()) {
                lines[rank] += *text.value;
            }
        }
    }
    for (const Rank rank : going.ranks.list()) {
        auto line = lines[rank] + format->end;
        if (line.ends_with('\n')) { // each answer is shown as whole lines anyway
            line.pop_back();
        }
        answers.add(RankSet(rank), {.value = std::move(line)});
    }
    co_return co_await withAdvice(call, answers.take());
}

} // namespace rankdbg::session::commands

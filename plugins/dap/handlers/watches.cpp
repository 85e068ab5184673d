// Hovers and watches. A watch shows the rank's own value, and then how the others in focus differ.

#include "dap/handlers/handlers.hpp"

#include "base/text.hpp"
#include "present/comparison.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

// The session evaluates a watch on every rank. `/=` passes, since in Fortran it compares.
bool assigns(std::string_view expression) {
    char quote = 0;
    for (std::size_t i = 0; i < expression.size(); ++i) {
        const char c = expression[i];
        const auto pair = expression.substr(i, 2);
        if (quote != 0 || c == '"' || c == '\'') {
            quote = quote == 0 ? c : quote == c ? '\0' : quote;
        } else if (pair == "==" || pair == "!=" || pair == "<=" || pair == ">=" || pair == "/=") {
            ++i;
        } else if (c == '=' || pair == "++" || pair == "--" || expression.substr(i, 3) == "<<=" ||
                   expression.substr(i, 3) == ">>=") {
            return true;
        }
    }
    return false;
}

// "[3] 127", or a summary if that would be long.
std::string differences(const Answers<ValueText>& values, const Group<Result<ValueText>>& own) {
    constexpr std::size_t longest = 60;
    std::string list;
    for (const auto& group : values) {
        if (&group != &own && list.size() <= longest) {
            list += fmt::format("{}[{}] {}", list.empty() ? "" : "  ", group.ranks.toString(),
                                valueText(group.value));
        }
    }
    if (list.size() <= longest) {
        return list;
    }
    const auto others = ranksOf(values) - own.ranks;
    const auto comparison = compareRanks(values);
    auto text = others.ranges().size() <= 3 ? others.describe() : fmt::format("{} ranks", others.size());
    if (comparison.min && comparison.max) {
        text += fmt::format("; min {}, max {}", *comparison.min, *comparison.max);
    }
    if (const auto odd = ranksOf(comparison.odd); !odd.empty() && odd.ranges().size() <= 3) {
        text += "; odd: " + odd.describe();
    }
    return text;
}

} // namespace

Task<Reply> handle(Call call, request::Evaluate arguments) {
    Context& context = call.context;
    if (arguments.context == "repl") {
        co_return co_await runCommand(call, arguments);
    }
    const std::string expression(trim(arguments.expression));
    if (assigns(expression)) {
        co_return fail("A watch or a hover cannot change a value. Use `set var` in the debug console.");
    }
    const auto frame = co_await context.frames.frame(arguments.frameId);
    if (!frame || expression.empty()) {
        co_return fail(frame ? "The expression is empty." : frame.error().message);
    }
    const auto compared =
        arguments.context == "watch" ? context.job.focus & context.job.stopped() : RankSet();
    const auto where = co_await context.frames.align(*frame, compared);
    if (!where) {
        co_return fail(where.error());
    }
    // A call into the program could block in MPI.
    const command::Print print{.expression = expression, .calls = false, .history = false};
    auto values = co_await context.frames.print(*where, print);
    const auto* own = values ? client::groupOf(*values, frame->rank) : nullptr;
    if (own == nullptr || !own->value) {
        co_return fail(own != nullptr ? own->value.error()
                       : values       ? Error{"No rank answered."}
                                      : values.error());
    }
    const auto row = rowFor(context.frames, *frame, "", own->value, expression);
    body::Evaluated body{row.value, row.variablesReference};
    const auto absent = compared - where->ranks;
    // Values that are cut may differ past the cut, or not: they are listed, but nothing is claimed.
    if (values->size() > 1 && !own->value->cut) {
        body.result += "  ≠ " + differences(*values, *own);
    }
    if (!absent.empty()) {
        body.result += fmt::format(
            "  ({} not in {})",
            absent.size() == 1 ? absent.describe() : fmt::format("{} ranks", absent.size()), where->function);
        values->push_back({absent, fail("not in " + where->function)});
    }
    if (values->size() > 1) {
        body.variablesReference = context.frames.add({.kind = Reference::Kind::Comparison,
                                                      .frame = *frame,
                                                      .expression = expression,
                                                      .values = std::move(*values)});
    }
    co_return body;
}

// The rank's own group comes first, and only that opens further.
std::vector<Row> comparisonRows(Frames& frames, const Reference& comparison) {
    constexpr std::size_t mostRows = 200;
    const auto* own = client::groupOf(comparison.values, comparison.frame.rank);
    const auto first =
        rowFor(frames, comparison.frame, own->ranks.describe(), own->value, comparison.expression);
    std::vector<Row> rows = {fact(first.name, first.value, first.variablesReference)};
    for (const auto& group : comparison.values) {
        if (&group != own && rows.size() < mostRows) {
            rows.push_back(fact(group.ranks.describe(), valueText(group.value)));
        }
    }
    if (comparison.values.size() > mostRows) {
        rows.push_back(fact(fmt::format("{} more values", comparison.values.size() - mostRows),
                            "Narrow the focus, or use `compare` in the debug console."));
    }
    return rows;
}

} // namespace rankdbg::dap

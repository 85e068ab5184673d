#include "dap/handlers/handlers.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

using Kind = Reference::Kind;
using Rows = Result<std::vector<Row>>;

constexpr int pageSize = 100;
constexpr int largestPage = 1000; // of the session

// `table#3` is the session's name for a part that the language has no expression for.
bool isExpression(const std::string& text) {
    return !text.empty() && splitOutside(text, '#').size() == 1;
}

std::vector<Row> rowsOf(Frames& frames, int id, FrameAt frame, const std::vector<Variable>& variables) {
    std::vector<Row> rows;
    Table parts;
    for (const auto& variable : variables) {
        if (!variable.groups.empty()) {
            const Result<ValueText>& answer = variable.groups.front().value;
            parts[variable.name] = answer ? answer->expression.value_or(variable.name) : variable.name;
            rows.push_back(rowFor(frames, frame, variable.name, answer, parts[variable.name]));
        }
    }
    frames.rememberParts(id, parts);
    return rows;
}

Task<Rows> locals(Context& context, int id, FrameAt frame) {
    auto reading = context.frames.read(frame, command::Locals{command::Scope::Both});
    const auto result = co_await reading;
    if (!result.ok()) { // as in MPI's frames: not worth an error at each stop
        co_return std::vector(1, fact("(none)", result.error().message));
    }
    auto rows = rowsOf(context.frames, id, frame, result.reply().variables);
    if (const auto* stop = context.job.stopOf(frame.rank);
        stop != nullptr && stop->value.stop.returned && frame.level == 0) {
        rows.insert(rows.begin(), fact("(returned)", *stop->value.stop.returned));
    }
    co_return rows;
}

// Not every editor pages, so a long value opens as at most 100 stretches, and each of those likewise.
std::vector<Row> stretches(Frames& frames, const Reference& value, std::int64_t count) {
    std::int64_t each = pageSize;
    while ((count - 1) / each >= pageSize) {
        each *= pageSize;
    }
    std::vector<Row> rows;
    for (std::int64_t done = 0; done < count; done += each) {
        const Reference part{Kind::Value, value.frame, value.expression, value.first + done,
                             std::min(each, count - done)};
        // Counted from 1 and in storage order, since they are no subscripts.
        rows.push_back(fact(fmt::format("elements {} to {}", part.first + 1, part.first + *part.count), "",
                            frames.add(part)));
    }
    return rows;
}

Task<Rows> parts(Frames& frames, int id, Reference value, request::Variables page) {
    const auto expand = [&](std::int64_t first, std::int64_t count) {
        return frames.read(value.frame, command::Expand{value.expression, first, static_cast<int>(count)});
    };
    if (page.count.value_or(0) > 0) {
        const std::int64_t start = page.start.value_or(0);
        const auto count = std::min<std::int64_t>(std::min(*page.count, largestPage),
                                                  value.count ? *value.count - start : largestPage);
        if (count < 1) {
            co_return Rows();
        }
        const auto result = co_await expand(value.first + start, count);
        co_return result.ok() ? Rows(rowsOf(frames, id, value.frame, result.reply().variables))
                              : fail(result.error());
    }
    if (!value.count && value.first == 0) {
        const auto probe = co_await expand(0, 1);
        if (!probe.ok()) {
            co_return fail(probe.error());
        }
        value.count = probe.reply().groups.front().value->total;
    }
    if (value.count > pageSize || value.count == 0) {
        co_return stretches(frames, value, *value.count);
    }
    const auto result = co_await expand(value.first, value.count.value_or(pageSize));
    if (!result.ok()) {
        co_return fail(result.error());
    }
    auto rows = rowsOf(frames, id, value.frame, result.reply().variables);
    if (!value.count &&
        result.reply().groups.front().value->cut) { // a pretty-printer does not tell how many there are
        rows.push_back(fact(
            "more", "...", frames.add({Kind::Value, value.frame, value.expression, value.first + pageSize})));
    }
    co_return rows;
}

Task<Reply> assign(Context& context, FrameAt frame, std::string expression, std::string value) {
    const Request request{
        command::Assign{expression + " = " + value}, RankSet(frame.rank).toString(), {.frame = frame.level}};
    const auto result = co_await context.session.ask(request);
    if (!result->ok) {
        co_return fail(client::firstErrorOf(*result));
    }
    context.stops.invalidate("variables");
    const auto row = rowFor(context.frames, frame, "",
                            client::replyOf<reply::Values>(*result).groups.front().value, expression);
    body::Assigned body{row.value, row.variablesReference};
    co_return body;
}

} // namespace

std::string valueText(const Result<ValueText>& answer) {
    return answer ? answer->value + (answer->cut ? " (cut)" : "") : '<' + answer.error().message + '>';
}

Row rowFor(Frames& frames, FrameAt frame, std::string name, const Result<ValueText>& answer,
           const std::string& expression) {
    return {std::move(name), valueText(answer),
            answer && answer->expandable.value_or(false) ? frames.add({Kind::Value, frame, expression}) : 0,
            isExpression(expression) ? Text(expression) : std::nullopt};
}

Row fact(std::string name, std::string value, int reference) {
    return {std::move(name), std::move(value), reference, std::nullopt, Hint{{"readOnly"}}};
}

Result<std::string> expressionOf(const Reference& owner, const std::string& name) {
    const auto part = owner.parts.find(name);
    if (part == owner.parts.end() && owner.kind == Kind::Locals && !name.empty() &&
        std::ranges::all_of(name, isNameChar)) {
        return name;
    }
    if (part == owner.parts.end() || !isExpression(part->second)) {
        return fail(fmt::format("\"{}\" is not a variable that the program could name.", name));
    }
    return part->second;
}

Task<Reply> handle(Call call, request::Variables arguments) {
    Context& context = call.context;
    const int id = arguments.variablesReference;
    const auto found = context.frames.find(id);
    if (!found || arguments.start.value_or(0) < 0 || arguments.count.value_or(0) < 0) {
        co_return fail(found ? R"("start" and "count" cannot be negative.)" : found.error().message);
    }
    Rows rows = fail("That is the number of a frame. Ask for its scopes.");
    if (found->kind == Kind::Locals) {
        rows = co_await locals(context, id, found->frame);
    } else if (found->kind == Kind::Mpi) {
        rows = co_await mpiRows(context, found->frame.rank);
    } else if (found->kind == Kind::Modules || found->kind == Kind::Globals ||
               found->kind == Kind::GlobalScope) {
        rows = co_await globalRows(context, id, *found);
    } else if (found->kind == Kind::Value) {
        rows = co_await parts(context.frames, id, *found, arguments);
    } else if (found->kind == Kind::Comparison) {
        rows = comparisonRows(context.frames, *found);
    }
    co_return rows.map([](const std::vector<Row>& all) { return Body(body::Variables{all}); });
}

Task<Reply> handle(Call call, request::SetVariable arguments) {
    const auto owner = call.context.frames.find(arguments.variablesReference);
    const auto expression =
        owner.and_then([&](const Reference& found) { return expressionOf(found, arguments.name); });
    if (!expression) {
        co_return fail(expression.error());
    }
    co_return co_await assign(call.context, owner->frame, *expression, arguments.value);
}

Task<Reply> handle(Call call, request::SetExpression arguments) {
    const auto frame = co_await call.context.frames.frame(arguments.frameId);
    if (!frame) {
        co_return fail(frame.error());
    }
    co_return co_await assign(call.context, *frame, arguments.expression, arguments.value);
}

} // namespace rankdbg::dap

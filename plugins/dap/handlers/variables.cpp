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

std::vector<Row> rowsOf(Frames& frames, int id, FrameAt frame, const CommandResult& result) {
    std::vector<Row> rows;
    Table parts;
    for (const auto& variable : result.variables.value_or(std::vector<Variable>())) {
        if (!variable.groups.empty()) {
            const Answer& answer = variable.groups.front().value;
            parts[variable.name] = answer.expression.value_or(variable.name);
            rows.push_back(rowFor(frames, frame, variable.name, answer, parts[variable.name]));
        }
    }
    frames.rememberParts(id, parts);
    return rows;
}

Task<Rows> locals(Adapter& adapter, int id, FrameAt frame) {
    const Command command = command::Locals{command::Scope::Both};
    const auto result = co_await adapter.frames.ask(frame, command);
    if (!result.ok) { // as in MPI's frames: not worth an error at each stop
        co_return std::vector(1, fact("(none)", failureOf(result).message));
    }
    auto rows = rowsOf(adapter.frames, id, frame, result);
    if (const auto* stop = groupOf(adapter.job.stops, frame.rank);
        stop != nullptr && stop->value.returned && frame.level == 0) {
        rows.insert(rows.begin(), fact("(returned)", *stop->value.returned));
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
        return frames.ask(value.frame, command::Expand{value.expression, first, static_cast<int>(count)});
    };
    if (page.count.value_or(0) > 0) {
        const std::int64_t start = page.start.value_or(0);
        const auto count = std::min<std::int64_t>(std::min(*page.count, largestPage),
                                                  value.count ? *value.count - start : largestPage);
        if (count < 1) {
            co_return Rows();
        }
        const auto result = co_await expand(value.first + start, count);
        co_return result.ok ? Rows(rowsOf(frames, id, value.frame, result)) : fail(failureOf(result));
    }
    if (!value.count && value.first == 0) {
        const auto probe = co_await expand(0, 1);
        if (!probe.ok) {
            co_return fail(failureOf(probe));
        }
        value.count = probe.groups->front().value.total;
    }
    if (value.count > pageSize || value.count == 0) {
        co_return stretches(frames, value, *value.count);
    }
    const auto result = co_await expand(value.first, value.count.value_or(pageSize));
    if (!result.ok) {
        co_return fail(failureOf(result));
    }
    auto rows = rowsOf(frames, id, value.frame, result);
    if (!value.count &&
        result.groups->front().value.cut) { // a pretty-printer does not tell how many there are
        rows.push_back(fact(
            "more", "...", frames.add({Kind::Value, value.frame, value.expression, value.first + pageSize})));
    }
    co_return rows;
}

Task<Reply> assign(Adapter& adapter, FrameAt frame, std::string expression, std::string value) {
    const Command command = command::Assign{expression + " = " + value};
    const auto result = co_await adapter.frames.ask(frame, command);
    if (!result.ok) {
        co_return fail(failureOf(result));
    }
    adapter.stops.invalidate("variables");
    const auto row = rowFor(adapter.frames, frame, "", result.groups->front().value, expression);
    body::Assigned body{row.value, row.variablesReference};
    co_return body;
}

} // namespace

std::string valueText(const Answer& answer) {
    return answer.error ? '<' + *answer.error + '>'
                        : answer.value.value_or("") + (answer.cut ? " (cut)" : "");
}

Row rowFor(Frames& frames, FrameAt frame, std::string name, const Answer& answer,
           const std::string& expression) {
    return {std::move(name), valueText(answer),
            answer.expandable.value_or(false) ? frames.add({Kind::Value, frame, expression}) : 0,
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
    Adapter& adapter = call.adapter;
    const int id = arguments.variablesReference;
    const auto found = adapter.frames.find(id);
    if (!found || arguments.start.value_or(0) < 0 || arguments.count.value_or(0) < 0) {
        co_return fail(found ? R"("start" and "count" cannot be negative.)" : found.error().message);
    }
    Rows rows = fail("That is the number of a frame. Ask for its scopes.");
    if (found->kind == Kind::Locals) {
        rows = co_await locals(adapter, id, found->frame);
    } else if (found->kind == Kind::Mpi) {
        rows = co_await mpiRows(adapter, found->frame.rank);
    } else if (found->kind == Kind::Value) {
        rows = co_await parts(adapter.frames, id, *found, arguments);
    } else if (found->kind == Kind::Comparison) {
        rows = comparisonRows(adapter.frames, *found);
    }
    co_return rows.map([](const std::vector<Row>& all) { return Body(body::Variables{all}); });
}

Task<Reply> handle(Call call, request::SetVariable arguments) {
    const auto owner = call.adapter.frames.find(arguments.variablesReference);
    const auto expression =
        owner.and_then([&](const Reference& found) { return expressionOf(found, arguments.name); });
    if (!expression) {
        co_return fail(expression.error());
    }
    co_return co_await assign(call.adapter, owner->frame, *expression, arguments.value);
}

Task<Reply> handle(Call call, request::SetExpression arguments) {
    const auto frame = co_await call.adapter.frames.frame(arguments.frameId);
    if (!frame) {
        co_return fail(frame.error());
    }
    co_return co_await assign(call.adapter, *frame, arguments.expression, arguments.value);
}

} // namespace rankdbg::dap

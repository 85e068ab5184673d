// The debug console is rankdbg's prompt, except that nothing waits for the ranks.

#include "dap/handlers/handlers.hpp"

#include "base/text.hpp"
#include "present/format.hpp"
#include "syntax/commands/command_parser.hpp"
#include "syntax/commands/command_table.hpp"

namespace rankdbg::dap {
namespace {

using client::isAnyOf;

// The prompt would read `u(1,2)` as `until (1,2)`, and `f->x` as `frame ->x`.
bool beginsAsExpression(std::string_view line) {
    const auto end = std::ranges::find_if_not(line, isNameChar);
    const auto rest = trim({end, line.end()});
    return end != line.end() &&
           (std::string_view(" \t\r\n/&").find(*end) == std::string_view::npos || rest.starts_with('='));
}

Reply printed(std::string text, bool ok = true) {
    text.erase(text.find_last_not_of('\n') + 1);
    return ok ? Reply(body::Evaluated{text}) : fail(text);
}

// A frame that the user has picked in the editor counts for the ranks that have it.
Task<Alignment> pickedFrames(Context& context, Number frameId, Request request) {

    const auto picked = context.frames.find(frameId.value_or(0));
    if (!picked || picked->frame.selected || isAnyOf<command::Where>(request.command) ||
        client::outdatedBy(request.command) == client::Outdated::Stacks) {
        co_return Alignment();
    }
    const auto ranks = request.ranks ? context.job.ranks : context.job.focus;
    const auto aligned = co_await context.frames.align(picked->frame, ranks);
    co_return aligned.value_or(Alignment());
}

Task<Reply> askSession(Context& context, Request request, Number frameId) {
    const auto where = co_await pickedFrames(context, frameId, request);
    std::string text;
    context.reporter.intercept = [&](const Event& event) {
        const auto before = text.size();
        if (const auto* diagnosis = std::get_if<event::Diagnosis>(&event);
            diagnosis != nullptr && isAnyOf<command::Why>(request.command)) {
            text += diagnosis->text;
        } else if (const auto* queues = std::get_if<event::Queues>(&event)) {
            text += queues->text;
        } else if (const auto* watch = std::get_if<event::Watch>(&event);
                   watch != nullptr && isAnyOf<command::Display>(request.command)) {
            text += formatWatch(*watch);
        }
        return text.size() > before;
    };
    const auto result = co_await context.frames.ask(where, request);
    context.reporter.intercept = nullptr;
    if (const auto outdated = client::outdatedBy(request.command); outdated == client::Outdated::Stacks) {
        context.frames.reselected();
        context.stops.invalidate("stacks");
    } else if (outdated == client::Outdated::Values) {
        context.stops.invalidate("variables");
    }
    text += formatResult(*result);
    text += text.empty() || text.ends_with('\n') ? "" : "\n";
    co_return printed(text + result->error.value_or(""), result->ok);
}

// `x` and `skip` are common names for variables, which the console printed before there were such commands.
Task<bool> beginsWithVariable(Context& context, std::string line, Number frameId) {
    const auto found = findCommand(line);
    const std::string name(line.begin(), std::ranges::find_if_not(line, isNameChar));
    // `info line` and the like are no expressions, whatever `i` may be.
    if (!found || found->spec->generation < gdbGeneration ||
        found->spec->name.find(' ') != std::string_view::npos) {
        co_return false;
    }
    const Request probe{command::Print{.expression = name, .calls = false, .history = false}};
    const auto where = co_await pickedFrames(context, frameId, probe);
    const auto result = co_await context.frames.ask(where, probe);
    // A function prints as {void (int)} 0x5555 <advance>.
    co_return std::ranges::any_of(client::replyOf<reply::Values>(*result).groups, [&](const auto& group) {
        return group.value && group.value->value.find("} 0x") == std::string::npos;
    });
}

bool isScript(std::string_view line) {
    const auto found = findCommand(line);
    return found && found->spec->section == findCommand("repeat")->spec->section;
}

// A script may run for long, and Pause must not wait behind it. So its result is shown when it comes.
Task<> runScript(Context& context, std::string text) {
    ++context.scriptsUnderWay;
    const auto result = co_await context.session.askText(text);
    --context.scriptsUnderWay;
    context.reporter.showResult(*result);
}

// The protocol counts in UTF-16.
int unitsOf(char byte) {
    const auto bits = static_cast<unsigned char>(byte);
    return (bits & 0xC0U) == 0x80U ? 0 : bits >= 0xF0 ? 2 : 1;
}

} // namespace

Task<Reply> runCommand(Call call, request::Evaluate arguments) {
    Context& context = call.context;
    const std::string line(trim(arguments.expression));
    if (isScript(line) && !beginsAsExpression(line)) {
        runScript(context, line);
        co_return printed("");
    }
    auto request = parseCommand(line);
    if (!line.empty() && (!request || beginsAsExpression(line))) {
        const Request print{command::Print{line}};
        auto reply = co_await askSession(context, print, arguments.frameId);
        if (!reply && !request && !beginsAsExpression(line)) {
            const bool oneWord = splitWord(line).second.empty();
            reply = fail(request.error().message +
                         (oneWord ? "\nAs an expression:\n" + reply.error().message : ""));
        }
        co_return reply;
    }
    if (!request) {
        co_return fail(request.error());
    }
    if (const bool variable = co_await beginsWithVariable(context, line, arguments.frameId); variable) {
        const Request print{command::Print{line}};
        // What is no expression, such as `x/4xw &x`, is the command after all.
        if (auto reply = co_await askSession(context, print, arguments.frameId);
            reply || splitWord(line).second.empty()) {
            co_return reply;
        }
    }
    if (isAnyOf<command::Resume>(request->command)) {
        const auto result = co_await resume(context, *request);
        co_return printed(formatResult(*result) + result->error.value_or(""), result->ok);
    }
    if (isAnyOf<command::Wait>(request->command)) {
        co_return fail("There is no need to wait here: the editor shows each stop when it comes.");
    }
    if (isAnyOf<command::Restart>(request->command)) {
        co_return call.lifecycle.restart(std::nullopt).and_then([] { return printed(""); });
    }
    if (const auto* quit = std::get_if<command::Quit>(&request->command)) {
        if (quit->detach) { // which the session may refuse
            const auto result = co_await context.session.ask(*request);
            if (!result->ok) {
                co_return fail(client::firstErrorOf(*result));
            }
        }
        call.lifecycle.end();
        co_return printed("");
    }
    if (auto* interrupt = std::get_if<command::Interrupt>(&request->command)) {
        interrupt->background = true;
        context.stops.continuing = {};
    }
    co_return co_await askSession(context, *request, arguments.frameId);
}

Task<Reply> handle(Call call, request::Completions arguments) {
    std::string typed;
    int column = call.context.editor.firstColumn();
    for (const char byte : arguments.text) {
        if (column >= arguments.column && unitsOf(byte) > 0) {
            break;
        }
        typed += byte;
        column += unitsOf(byte);
    }
    // nvim-dap replaces only the name before the cursor, so the `$` of `$ra` and the `a%` of `a%b` must stay.
    const auto word = typed.substr(typed.find_last_of(command::Complete::separators) + 1);
    const auto replaced = std::find_if_not(word.rbegin(), word.rend(), isNameChar) - word.rbegin();
    const auto kept = word.size() - static_cast<std::size_t>(replaced);
    auto completing = call.context.session.ask(command::Complete{typed});
    const auto result = co_await completing;
    body::Completions body;
    for (const auto& name : result.reply().names.value_or(Words())) {
        body.targets.push_back({name, static_cast<int>(replaced),
                                kept > 0 && kept <= name.size() ? Text(name.substr(kept)) : Text()});
    }
    co_return body;
}

} // namespace rankdbg::dap

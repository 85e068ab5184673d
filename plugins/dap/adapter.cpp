#include "dap/adapter.hpp"

#include "base/durations.hpp"
#include "dap/handlers/handlers.hpp"
#include "syntax/commands/command_parser.hpp"

namespace rankdbg::dap {
namespace {

using client::isAnyOf;

Text typedIn(const Arguments& arguments) {
    const auto* evaluate = std::get_if<request::Evaluate>(&arguments);
    return evaluate != nullptr && evaluate->context == "repl" ? Text(evaluate->expression) : std::nullopt;
}

bool pauses(const Arguments& arguments) {
    if (const auto typed = typedIn(arguments)) {
        const auto request = parseCommand(*typed);
        return request && std::holds_alternative<command::Interrupt>(request->command);
    }
    return isAnyOf<request::Pause>(arguments);
}

Task<Reply> dispatch(Context& context, Lifecycle& lifecycle, const Message& message) {
    const Call call{context, lifecycle, message.ticket.command};
    return std::visit(
        [&](const auto& arguments) {
            if constexpr (requires { handle(call, arguments); }) {
                return handle(call, arguments);
            } else {
                return Promise<Reply>().task(); // receive() answers the others itself
            }
        },
        *message.arguments);
}

} // namespace

Adapter::Adapter(io::Loop& loop, JobSettings defaults)
    : context_(loop, {{[this](const Event& event) { heard(event); },
                       [this](const std::string& advice) {
                           context_.editor.say(advice, "important");
                           lifecycle_.end();
                       }},
                      [this](std::string_view line) { lifecycle_.complained(std::string(line), "stderr"); },
                      [this](const Exit& exit) { closed(exit); }}),
      requests_(loop, context_, [this] { announce(); }),
      lifecycle_(loop, context_, requests_, std::move(defaults)), endTimer_(loop) {}

void Adapter::receive(Message message) {
    if (!message.arguments) {
        context_.editor.respond(message.ticket, fail(message.arguments.error()));
    } else if (isAnyOf<request::End>(*message.arguments)) { // which must not wait behind a rank that hangs
        endFor(message.ticket);
    } else if (const auto* what = std::get_if<request::Cancel>(&*message.arguments)) {
        cancel(message.ticket, *what);
    } else if (const auto* answer =
                   std::get_if<request::Answer>(&*message.arguments)) { // all others wait for it
        context_.session.client().answer(answer->number, answer->text);
        context_.editor.respond(message.ticket, body::None());
    } else if (isAnyOf<request::Threads>(*message.arguments) && lifecycle_.phase() == Phase::Starting) {
        context_.editor.respond(message.ticket, body::Threads());
    } else {
        const auto run = [this, message] {
            const auto allowed = allows(*message.arguments);
            return allowed ? dispatch(context_, lifecycle_, message) : now(fail(allowed.error()));
        };
        requests_.add({message.ticket, run, typedIn(*message.arguments), pauses(*message.arguments)});
    }
}

Result<> Adapter::allows(const Arguments& arguments) const {
    using namespace request;
    const auto phase = lifecycle_.phase();
    if (isAnyOf<Initialize>(arguments) != (phase == Phase::Uninitialized)) {
        return fail("\"initialize\" must be the first request, and come only once.");
    }
    if (isAnyOf<Configuration>(arguments)) {
        return phase == Phase::Idle ? Result<>()
                                    : fail("An adapter debugs one job. Start another, or restart.");
    }
    if (phase == Phase::Ready ||
        isAnyOf<Initialize, ConfigurationDone, SetBreakpoints, SetExceptionBreakpoints, Threads>(arguments)) {
        return {};
    }
    return fail(phase == Phase::Idle       ? "There is no job yet. Launch or attach first."
                : phase == Phase::Starting ? "The ranks are not attached yet."
                                           : "The session has ended.");
}

void Adapter::cancel(const Ticket& ticket, const request::Cancel& what) {
    requests_.withdraw(what.requestId);
    context_.editor.respond(ticket, body::None());
    const bool progress = context_.editor.isProgress(what.progressId);
    const bool running = requests_.isRunning(what.requestId);
    if ((progress || running) && requests_.cancelTyped()) {
        return;
    }
    if (progress || (running && lifecycle_.accepting())) {
        lifecycle_.end();
    }
}

void Adapter::endFor(const Ticket& ticket) {
    ends_.push_back(ticket);
    leaving_ = leaving_ || ticket.command == "disconnect";
    if (!context_.session.isOpen()) {
        if (lifecycle_.endWithoutSession() && !leaving_) {
            context_.editor.tell("terminated");
        }
        answerEnds();
        return;
    }
    lifecycle_.end(); // the job is cancelled even if we are killed now
    endTimer_.start(durations::answerDisconnect, [this] { answerEnds(); });
}

void Adapter::answerEnds() {
    for (const auto& ticket : std::exchange(ends_, {})) {
        context_.editor.respond(ticket, body::None());
    }
}

void Adapter::leave() {
    leaving_ = true;
    lifecycle_.end();
}

void Adapter::heard(const Event& event) {
    const bool settled = !std::exchange(settled_, context_.job.settled()) && settled_;
    if (lifecycle_.replacing()) {
        return;
    }
    lifecycle_.note(event);
    if (const auto& intercept = context_.reporter.intercept; !intercept || !intercept(event)) {
        track(event);
        context_.reporter.show(event);
    }
    if (settled) {
        lifecycle_.settled();
    }
    if (!requests_.busy() &&
        (settled || isAnyOf<event::Running, event::Breakpoints, event::Settings>(event))) {
        announce();
    }
    if (settled && lifecycle_.phase() == Phase::Ready && !context_.job.anyLives()) {
        lifecycle_.ranksEnded();
    }
}

// Keeps the parts in step with the job.
void Adapter::track(const Event& event) {
    if (const auto* moved = client::ranksMovedBy(event)) { // a `gdb` command can move even a stopped rank
        context_.frames.forget(*moved);
    }
    context_.stops.note(event);
    std::visit(
        Overloaded{[&](const event::Settings& settings) {
                       context_.stops.noteFocus(settings.focus, lifecycle_.begun());
                   },
                   [&](const event::Ready&) { context_.globals.reset(); },
                   [&](const event::Stopped& stopped) { context_.editorBreakpoints.noteHit(stopped); },
                   [&](const event::Breakpoints& list) { context_.breakpoints.update(list.breakpoints); },
                   [&](const CommandResult& result) {
                       if (result.id) {
                           requests_.sessionAnswered();
                       } else { // a script's command may have selected a frame
                           context_.frames.reselected();
                       }
                   },
                   [](const auto&) {}},
        event);
}

void Adapter::announce() {
    if (lifecycle_.phase() != Phase::Ready) {
        return;
    }
    context_.consoleBreakpoints.follow(context_.job.breakpoints);
    context_.breakpoints.announce();
    if (lifecycle_.begun() && context_.job.settled()) {
        context_.stops.announce();
    }
}

void Adapter::closed(const Exit& exit) {
    lifecycle_.closed(exit);
    if (lifecycle_.phase() == Phase::Ended) {
        answerEnds();
    }
}

} // namespace rankdbg::dap

// The editor's side: which request may come when, and in what order they are answered.

#include "dap/adapter.hpp"

#include "dap/handlers/handlers.hpp"
#include "syntax/commands/command_parser.hpp"

namespace rankdbg::dap {
namespace {

using namespace std::chrono_literals;

template <class... Requests>
bool isAnyOf(const Arguments& arguments) {
    return (std::holds_alternative<Requests>(arguments) || ...);
}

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

Task<Reply> dispatch(Adapter& adapter, const Message& message) {
    const Call call{adapter, message.ticket.command};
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
    : link(loop, {[this](const Event& event) { heard(event); },
                  [this](std::string_view line) { complained(std::string(line), "stderr"); },
                  [this](const Exit& exit) { closed(exit); }}),
      loop_(loop), defaults_(std::move(defaults)) {}

void Adapter::receive(Message message) {
    if (!message.arguments) {
        editor.respond(message.ticket, fail(message.arguments.error()));
    } else if (isAnyOf<request::End>(*message.arguments)) { // which must not wait behind a rank that hangs
        endFor(message.ticket);
    } else if (const auto* what = std::get_if<request::Cancel>(&*message.arguments)) {
        cancel(message.ticket, *what);
    } else if (isAnyOf<request::Threads>(*message.arguments) && phase_ == Phase::Starting) {
        editor.respond(message.ticket, body::Threads());
    } else {
        const auto run = [this, message] {
            const auto allowed = allows(*message.arguments);
            return allowed ? dispatch(*this, message) : now(fail(allowed.error()));
        };
        queue_.push_back({message.ticket, run, typedIn(*message.arguments), pauses(*message.arguments)});
        if (queue_.back().pauses) {
            breakOff();
        }
        if (!std::exchange(working_, true)) {
            work();
        }
    }
}

Result<> Adapter::allows(const Arguments& arguments) const {
    using namespace request;
    if (isAnyOf<Initialize>(arguments) != (phase_ == Phase::Uninitialized)) {
        return fail("\"initialize\" must be the first request, and come only once.");
    }
    if (isAnyOf<Configuration>(arguments)) {
        return phase_ == Phase::Idle ? Result<>()
                                     : fail("An adapter debugs one job. Start another, or restart.");
    }
    if (phase_ == Phase::Ready ||
        isAnyOf<Initialize, ConfigurationDone, SetBreakpoints, SetExceptionBreakpoints, Threads>(arguments)) {
        return {};
    }
    return fail(phase_ == Phase::Idle       ? "There is no job yet. Launch or attach first."
                : phase_ == Phase::Starting ? "The ranks are not attached yet."
                                            : "The session has ended.");
}

// After the present request's response, and before the requests that wait.
void Adapter::later(Task<> (Adapter::*step)()) {
    const auto run = [](Task<> running) -> Task<Reply> {
        co_await running;
        co_return body::None();
    };
    queue_.push_front({std::nullopt, [=, this] { return run((this->*step)()); }});
    if (!std::exchange(working_, true)) {
        loop_.post([this] { work(); });
    }
}

Task<> Adapter::work() {
    while (!queue_.empty()) {
        const auto next = std::move(queue_.front());
        queue_.pop_front();
        current_ = next.ticket;
        typed_ = phase_ == Phase::Ready ? next.typed : std::nullopt;
        if (typed_) { // an editor offers no Pause while the ranks are stopped, but this has a Cancel button
            slowTimer_.start(1s, [this] { editor.beginProgress("Waiting for " + typed_.value_or("")); });
        }
        auto running = next.run();
        const auto reply = co_await running;
        if (std::exchange(typed_, std::nullopt)) {
            slowTimer_.cancel();
            editor.endProgress();
        }
        if (const auto ticket = std::exchange(current_, std::nullopt)) {
            editor.respond(*ticket, std::exchange(cancelled_, false) && !reply ? fail("cancelled") : reply);
        }
        announce();
    }
    working_ = false;
}

void Adapter::announce() {
    if (phase_ != Phase::Ready) {
        return;
    }
    breakpoints.announce();
    if (begun_) {
        stops.announce();
    }
}

void Adapter::initialize(const request::Initialize& abilities) {
    editor.abilities = abilities;
    phase_ = Phase::Idle;
    // Breakpoints are best asked for when the ranks can check them. But an editor may also hold back its
    // `launch` until it has sent them.
    offerTimer_.start(1s, [this] { offerConfiguration(); });
}

void Adapter::offerConfiguration() {
    if (!std::exchange(offered_, true)) {
        editor.tell("initialized");
    }
}

void Adapter::configure() {
    if (!std::exchange(configured_, true) && phase_ == Phase::Ready) {
        later(&Adapter::begin);
    }
}

void Adapter::cancel(const Ticket& ticket, const request::Cancel& what) {
    const auto isMeant = [&](const std::optional<Ticket>& one) { return one && one->seq == what.requestId; };
    if (const auto waiting = std::ranges::find_if(queue_, isMeant, &Work::ticket); waiting != queue_.end()) {
        editor.respond(*waiting->ticket, fail("cancelled"));
        queue_.erase(waiting);
    }
    editor.respond(ticket, body::None());
    if (typed_ && (editor.isProgress(what.progressId) || isMeant(current_))) {
        cancelled_ = true;
        breakOff();
    } else if (editor.isProgress(what.progressId) || (accepted_ && isMeant(current_))) {
        end();
    }
}

// As Ctrl-C at the prompt. The session gives up only the request that it has reached, which may be one before
// the one that hangs. So this goes on until the way is free.
void Adapter::breakOff() {
    if (!cancelled_ && std::ranges::none_of(queue_, &Work::pauses)) {
        return;
    }
    if (typed_ || scriptsUnderWay > 0) {
        link.ask(command::Interrupt{.background = true, .abandon = true}, RankSet()); // and pauses no rank
    }
    breakOffTimer_.start(500ms, [this] { breakOff(); });
}

void Adapter::endFor(const Ticket& ticket) {
    ends_.push_back(ticket);
    leaving_ = leaving_ || ticket.command == "disconnect";
    if (!link.isOpen()) {
        if (const auto before = std::exchange(phase_, Phase::Ended); before != Phase::Ended && !leaving_) {
            editor.tell("terminated");
        }
        answerEnds();
        return;
    }
    end();
    // A scheduler can take many seconds, and VS Code waits for two. The job is cancelled even if we are
    // killed.
    endTimer_.start(1500ms, [this] { answerEnds(); });
}

void Adapter::answerEnds() {
    for (const auto& ticket : std::exchange(ends_, {})) {
        editor.respond(ticket, body::None());
    }
}

void Adapter::leave() {
    leaving_ = true;
    end();
}

} // namespace rankdbg::dap

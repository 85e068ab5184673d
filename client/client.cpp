#include "client/client.hpp"

#include "api/json.hpp"

namespace rankdbg::client {
namespace {

void endUnanswered(const ResultHandler& handler) {
    if (handler) {
        handler(std::make_shared<const event::CommandResult>(
            resultOf(Error{"The session has ended.", ErrorKind::Cancelled})));
    }
}

} // namespace

void Client::opened() {
    job_ = {};
    writable_ = true;
    releaseCheck_.reset();
}

void Client::receive(const std::shared_ptr<const Event>& event) {
    apply(*event);
    if (std::holds_alternative<event::Ready>(*event) && !releaseCheck_) {
        checkRelease();
    }
    listener_.onEvent(*event);
    const auto* result = std::get_if<event::CommandResult>(event.get());
    if (result == nullptr || !result->id) {
        return;
    }
    if (const auto request = pending_.extract(*result->id)) {
        const Pending& pending = request.mapped();
        if (pending.stale && pending.onStale) {
            pending.onStale();
        } else if (!pending.stale && pending.handler) {
            pending.handler(SharedResult(event, result));
        }
    }
}

void Client::closed() {
    writable_ = false;
    for (const auto& [id, pending] : std::exchange(pending_, {})) {
        endUnanswered(pending.handler);
    }
}

void Client::quit() {
    send({command::Quit{}});
    hangUp();
}

void Client::hangUp() {
    if (std::exchange(writable_, false)) {
        transport_.closeInput();
    }
}

void Client::send(const Request& request, ResultHandler handler) {
    // A `continue` of -ex gives way only to the request right behind it, and that is our check of the
    // release.
    if (releaseCheck_ && pending_.contains(*releaseCheck_) && traitsOf(request.command).endsWait) {
        const Request giveWay{command::Interrupt{.background = true, .abandon = true}, RankSet().toString()};
        write(encodeRequest(++lastId_, giveWay), {});
    }
    write(encodeRequest(++lastId_, request), {std::move(handler)});
}

void Client::sendText(std::string_view lines, ResultHandler handler) {
    write(encodeRequest(++lastId_, lines), {std::move(handler)});
}

void Client::sendAtStop(Command command, const RankSet& ranks, const Viewpoint& at, ResultHandler handler,
                        std::function<void()> onStale) {
    write(encodeRequest(++lastId_, {std::move(command), ranks.toString(), at}),
          {std::move(handler), ranks, std::move(onStale)});
}

void Client::answer(int number, std::optional<std::string> text) {
    if (writable_) {
        transport_.write(encodeAnswer({number, std::move(text)}) + '\n');
    }
}

void Client::continueAtOnce(const RankSet& ranks) {
    send({command::Resume{.background = true}, ranks.toString()});
    apply(event::Running{ranks});
}

void Client::renameStops(const Groups<Stop>& stops) {
    for (auto& [ranks, status] : job_.statuses) {
        if (const auto* stop = status.state == RankState::Stopped ? valueOf(stops, ranks.front()) : nullptr) {
            status.stop.place = stop->place;
        }
    }
}

void Client::beginRestart() {
    markStale(job_.ranks);
    job_.restart();
}

void Client::write(const std::string& line, Pending pending) {
    if (!writable_) {
        endUnanswered(pending.handler);
        return;
    }
    pending_.emplace(lastId_, std::move(pending));
    transport_.write(line + '\n');
}

void Client::apply(const Event& event) {
    job_.apply(event);
    if (const auto* moved = ranksMovedBy(event)) {
        markStale(*moved);
    }
}

void Client::markStale(const RankSet& moved) {
    for (auto& [id, pending] : pending_) {
        pending.stale = pending.stale || (!pending.stopped.empty() && pending.stopped.intersects(moved));
    }
}

// The first release also says "protocol 1", but knows no `state`, and its errors have no kind. The events
// keep the Job whole, so the reply itself is not needed, and one rank's is the cheapest.
void Client::checkRelease() {
    const auto one = job_.ranks.empty() ? RankChoice() : RankChoice(RankSet(job_.ranks.front()));
    send(command::State{}, one, [this](const event::CommandResult& result, const reply::State& /*state*/) {
        if (!result.ok && !result.errorKind) {
            listener_.onTooOld("The remote rankdbg is older than this one, and must be updated. Install the "
                               "same release on both machines.");
        }
    });
    releaseCheck_ = lastId_;
}

} // namespace rankdbg::client

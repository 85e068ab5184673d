#include "dap/link.hpp"

#include "api/json.hpp"
#include "io/process.hpp"

namespace rankdbg::dap {
namespace {

CommandResult unanswered() {
    return {.ok = false, .error = "The session has ended."};
}

} // namespace

Link::Link(io::Loop& loop, Listener listener)
    : loop_(loop), listener_(std::move(listener)), events_([this](std::string_view line) { received(line); }),
      complaints_(listener_.onComplaint) {}

Result<> Link::open(const Words& command) {
    auto in = io::makePipe();
    auto out = io::makePipe();
    auto err = io::makePipe();
    // In a session of its own: an editor that kills our process group must leave it time to cancel the job.
    const auto pid = io::spawn(
        {.argv = command, .descriptors = {{0, in.read.get()}, {1, out.write.get()}, {2, err.write.get()}}});
    if (!pid) {
        return fail(pid.error());
    }
    open_ = true;
    hungUp_ = false;
    input_.emplace(loop_, std::move(in.write));
    output_.emplace(
        loop_, std::move(out.read), [this](std::string_view bytes) { events_.feed(bytes); }, nullptr);
    errors_.emplace(
        loop_, std::move(err.read), [this](std::string_view bytes) { complaints_.feed(bytes); }, nullptr);
    // Not the end of its output, which an ssh master process may hold open.
    loop_.onChildExit(*pid, [this](int status) { closed(io::exitOf(status)); });
    return {};
}

Task<CommandResult> Link::send(const std::string& line) {
    const Promise<CommandResult> promise;
    if (open_ && !hungUp_) {
        asked_[lastId_] = promise;
        input_->write(line + '\n');
    } else {
        promise.resolve(unanswered());
    }
    return promise.task();
}

Task<CommandResult> Link::ask(const Request& request) {
    return send(encodeRequest(++lastId_, request));
}

Task<CommandResult> Link::askText(std::string_view command) {
    return send(encodeRequest(++lastId_, command));
}

Task<CommandResult> Link::ask(Command command, const RankSet& ranks) {
    return ask({std::move(command), ranks.toString()});
}

void Link::hangUp() {
    if (open_ && !std::exchange(hungUp_, true)) {
        input_->onDrained = [this] { input_.reset(); };
        input_->write("\n");
    }
}

void Link::received(std::string_view line) {
    // A login script's greeting, or an event of a newer rankdbg, is no reason to stop.
    auto event = decodeEvent(line);
    if (!event) {
        return;
    }
    listener_.onEvent(*event);
    if (auto* result = std::get_if<CommandResult>(&*event)) {
        if (const auto asker = asked_.extract(result->id.value_or(0))) {
            asker.mapped().resolve(std::move(*result));
        }
    }
}

void Link::closed(const Exit& exit) {
    hungUp_ = true;
    output_->drain();
    errors_->drain();
    events_.finish();
    complaints_.finish();
    input_.reset();
    output_.reset();
    errors_.reset();
    open_ = false;
    for (const auto& [id, promise] : std::exchange(asked_, {})) {
        promise.resolve(unanswered());
    }
    listener_.onClosed(exit);
}

Error failureOf(const CommandResult& result) {
    if (result.error) {
        return {*result.error};
    }
    for (const auto& [ranks, answer] : result.groups.value_or(Answers())) {
        if (answer.error) {
            return {*answer.error};
        }
    }
    return {result.message.value_or("No rank answered.")};
}

} // namespace rankdbg::dap

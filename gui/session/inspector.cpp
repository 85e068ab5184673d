#include "gui/client/inspector.hpp"

namespace rankdbg::gui {
namespace {

constexpr int gatherStopsMs = 20;
// A step is usually over by then, so the views do not blink empty in between.
constexpr int clearAfterMs = 400;

} // namespace

Inspector::Inspector(Session& session) : session_(&session) {
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &Inspector::refresh);
    connect(session_, &Session::ranksChanged, this, [this] {
        stacksStale_ = true;
        schedule();
    });
    connect(session_, &Session::settingsChanged, this, &Inspector::schedule);
    connect(session_, &Session::currentMoved, this, &Inspector::schedule);
    connect(session_, &Session::began, this, [this] { setStacks({}); });
}

void Inspector::selectFrame(const RankSet& ranks, int depth) {
    const auto stopped = ranks & session_->picture().inState(RankState::Stopped);
    if (!session_->debugging() || stopped.empty()) {
        return;
    }
    if (const auto current = session_->picture().current; !current || !stopped.contains(*current)) {
        session_->setCurrent(stopped.front());
    }
    if (session_->launch().target == Target::Report) { // it has one frame's variables
        return;
    }
    Merger<int> levels;
    for (const auto& [group, answer] : stacks_) {
        if (answer.frames) {
            levels.add(group & stopped, static_cast<int>(answer.frames->size()) - 1 - depth);
        }
    }
    for (const auto& [group, level] : levels.take()) {
        session_->perform({command::SelectFrame{.level = level}, group.toString()});
    }
    followSelection();
    following_ = false; // the caller knows the place, and shows it at once
}

void Inspector::followSelection() {
    session_->ask({command::Display{}, "all"}, this, {});
    stacksStale_ = following_ = true;
    schedule();
}

void Inspector::schedule() {
    ++generation_;
    const auto& picture = session_->picture();
    const int delay =
        picture.focus.intersects(picture.inState(RankState::Stopped)) ? gatherStopsMs : clearAfterMs;
    if (!timer_.isActive() || timer_.remainingTime() > delay) {
        timer_.start(delay);
    }
}

void Inspector::ask(const Request& request, QObject* receiver, Connection::Reply reply) {
    session_->ask(request, receiver,
                  [this, asked = generation_, reply = std::move(reply)](const auto& result) {
                      if (asked == generation_) {
                          reply(result);
                      }
                  });
}

void Inspector::refresh() {
    if (session_->phase() != Phase::Debugging) {
        return;
    }
    const auto& stopped = session_->picture().inState(RankState::Stopped);
    if (stopped.empty()) {
        setStacks({});
    } else if (stacksStale_) {
        ask({command::Where{}, stopped.toString()}, this, [this](const auto& result) {
            stacksStale_ = false;
            setStacks(result.groups.value_or(Answers{}));
        });
    }
    Q_EMIT settled();
}

void Inspector::setStacks(Answers stacks) {
    if (stacks != stacks_) {
        stacks_ = std::move(stacks);
        Q_EMIT stacksChanged();
    }
    const auto current = session_->picture().current;
    if (!std::exchange(following_, false) || !current) {
        return;
    }
    for (const auto& [ranks, stack] : stacks_) {
        if (ranks.contains(*current) && stack.frames && stack.level &&
            *stack.level < std::ssize(*stack.frames)) {
            Q_EMIT frameSelected((*stack.frames)[*stack.level].place, ranks);
        }
    }
}

} // namespace rankdbg::gui

#include "gui/session/inspector.hpp"

#include "base/durations.hpp"

namespace rankdbg::gui {

Inspector::Inspector(Session& session) : session_(&session) {
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &Inspector::refresh);
    connect(session_, &Session::ranksChanged, this, [this] {
        stacksStale_ = true;
        schedule();
    });
    connect(session_, &Session::settled, this, &Inspector::schedule);
    connect(session_, &Session::settingsChanged, this, &Inspector::schedule);
    connect(session_, &Session::currentMoved, this, &Inspector::schedule);
    connect(session_, &Session::began, this, [this] { setStacks({}); });
}

void Inspector::selectFrame(const RankSet& ranks, int depth) {
    const auto stopped = ranks & session_->job().stopped();
    if (!session_->debugging() || stopped.empty()) {
        return;
    }
    if (const auto current = session_->current(); !current || !stopped.contains(*current)) {
        session_->setCurrent(stopped.front());
    }
    if (session_->launch().target == Target::Report) { // it has one frame's variables
        return;
    }
    Merger<int> levels;
    for (const auto& [group, answer] : stacks_) {
        if (answer) {
            levels.add(group & stopped, static_cast<int>(answer->frames.size()) - 1 - depth);
        }
    }
    for (const auto& [group, level] : levels.take()) {
        session_->perform({command::SelectFrame{.level = level}, group.toString()});
    }
    followSelection();
    following_ = false; // the caller knows the place, and shows it at once
}

void Inspector::moveFrame(int up) {
    const auto* own = session_->current() ? client::groupOf(stacks_, *session_->current()) : nullptr;
    if (own == nullptr || !own->value || !session_->debugging()) {
        return;
    }
    const auto level = own->value->level + up;
    if (!stacksStale_ && (level < 0 || level >= std::ssize(own->value->frames))) {
        return;
    }
    session_->ask({command::SelectFrame{.up = up}, (own->ranks & session_->job().stopped()).toString()}, this,
                  {});
    followSelection();
}

void Inspector::followSelection() {
    session_->ask({command::Display{}, "all"}, this, {});
    stacksStale_ = following_ = true;
    schedule();
}

void Inspector::schedule() {
    ++generation_;
    const auto& job = session_->job();
    // Even with no delay, all the changes of one turn of the event loop share a refresh.
    const auto delay =
        job.focus.intersects(job.stopped()) ? std::chrono::milliseconds(0) : durations::clearViews;
    if (!timer_.isActive() || timer_.remainingTimeAsDuration() > delay) {
        timer_.start(delay);
    }
}

void Inspector::askForView(Command command, const RankSet& ranks, QObject* receiver,
                           client::ResultHandler handler) {
    session_->askAtStop(std::move(command), ranks, receiver,
                        [this, asked = generation_, handler = std::move(handler)](const auto& result) {
                            if (asked == generation_) {
                                handler(result);
                            }
                        });
}

void Inspector::refresh() {
    if (session_->phase() != Phase::Debugging || !session_->job().settled()) {
        return;
    }
    const auto& stopped = session_->job().stopped();
    if (stopped.empty()) {
        setStacks({});
    } else if (stacksStale_) {
        ask(command::Where{}, stopped, this, [this](const auto& /*result*/, const reply::Stacks& stacks) {
            stacksStale_ = false;
            setStacks(stacks.groups);
        });
    }
    Q_EMIT refreshDue();
}

void Inspector::setStacks(Answers<Backtrace> stacks) {
    if (stacks != stacks_) {
        stacks_ = std::move(stacks);
        Q_EMIT stacksChanged();
    }
    const auto current = session_->current();
    if (!std::exchange(following_, false) || !current) {
        return;
    }
    for (const auto& [ranks, stack] : stacks_) {
        if (ranks.contains(*current) && stack && stack->level < std::ssize(stack->frames)) {
            Q_EMIT frameSelected(stack->frames[stack->level].place, ranks);
        }
    }
}

} // namespace rankdbg::gui

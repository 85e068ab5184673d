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
    connect(session_, &Session::ranksChanged, this, &Inspector::schedule);
    connect(session_, &Session::settingsChanged, this, &Inspector::schedule);
    connect(session_, &Session::began, this, [this] {
        setStacks({});
        Q_EMIT localsChanged({});
    });
}

void Inspector::selectFrame(const RankSet& ranks, int depth) {
    if (!session_->debugging()) {
        return;
    }
    const auto stopped = ranks & session_->picture().inState(RankState::Stopped);
    Merger<int> levels;
    for (const auto& [group, answer] : stacks_) {
        if (answer.frames) {
            levels.add(group & stopped, static_cast<int>(answer.frames->size()) - 1 - depth);
        }
    }
    for (const auto& [group, level] : levels.take()) {
        session_->perform({command::SelectFrame{.level = level}, group.toString()});
    }
    if (!stopped.empty()) {
        session_->ask({command::Display{}, stopped.toString()}, this, {});
        schedule();
    }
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

void Inspector::refresh() {
    if (session_->phase() != Phase::Debugging) {
        return;
    }
    const auto stopped = session_->picture().inState(RankState::Stopped);
    const auto focused = stopped & session_->picture().focus;
    if (stopped.empty()) {
        setStacks({});
    } else {
        session_->ask({command::Where{}, stopped.toString()}, this,
                      [this, asked = generation_](const auto& result) {
                          if (asked == generation_) {
                              setStacks(result.groups.value_or(Answers{}));
                          }
                      });
    }
    if (focused.empty()) {
        Q_EMIT localsChanged({});
        return;
    }
    session_->ask({command::Locals{command::Scope::Both}, focused.toString()}, this,
                  [this, asked = generation_](const auto& result) {
                      if (asked == generation_) {
                          Q_EMIT localsChanged(result.variables.value_or(std::vector<Variable>{}));
                      }
                  });
}

void Inspector::setStacks(Answers stacks) {
    if (stacks != stacks_) {
        stacks_ = std::move(stacks);
        Q_EMIT stacksChanged(stacks_);
    }
}

} // namespace rankdbg::gui

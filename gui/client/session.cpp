#include "gui/client/session.hpp"

#include "gui/client/wording.hpp"

#include <QPointer>

namespace rankdbg::gui {
namespace {

template <class... Kinds>
bool isOneOf(const Event& event) {
    return (std::holds_alternative<Kinds>(event) || ...);
}

Connection::Reply guarded(QObject* receiver, Connection::Reply reply) {
    return [alive = QPointer(receiver), reply = std::move(reply)](const event::CommandResult& result) {
        if (alive && reply) {
            reply(result);
        }
    };
}

} // namespace

Session::Session(std::string rankdbg) : rankdbg_(std::move(rankdbg)) {
    connect(&connection_, &Connection::received, this, &Session::receive);
    connect(&connection_, &Connection::complained, this,
            [this](const QString& line) { report(Severity::Warning, line); });
    // Queued, so that the next job does not start from inside the old process's signal.
    connect(&connection_, &Connection::closed, this, &Session::closed, Qt::QueuedConnection);
}

void Session::start(const Launch& launch) {
    if (alive()) {
        end();
        next_ = launch;
        return;
    }
    launch_ = launch;
    picture_ = {};
    endedByUser_ = explained_ = false;
    phase_ = Phase::Starting;
    Q_EMIT began();
    Q_EMIT ranksChanged();
    Q_EMIT settingsChanged();
    Q_EMIT breakpointsChanged();
    Q_EMIT progressed();
    connection_.open(serveCommand(launch_, rankdbg_), launch_.host.empty() ? launch_.folder : "");
}

void Session::end() {
    next_.reset();
    if (alive()) {
        endedByUser_ = true;
        connection_.close();
        enter(Phase::Ending);
    }
}

void Session::perform(const Request& request, QObject* receiver, Connection::Reply reply) {
    Q_EMIT performing();
    ask(request, this, [this, reply = guarded(receiver, std::move(reply))](const auto& result) {
        if (const auto failure = failureOf(result); !failure.isEmpty()) {
            report(result.ok ? Severity::Warning : Severity::Error, failure);
        }
        reply(result);
    });
}

void Session::ask(const Request& request, QObject* receiver, Connection::Reply reply) {
    const bool breaking = std::holds_alternative<command::Break>(request.command);
    connection_.send(request,
                     [this, breaking, reply = guarded(receiver, std::move(reply))](const auto& result) {
                         // A mistyped location is accepted as pending, and only this message says so.
                         if (breaking && result.ok && result.message) {
                             report(Severity::Warning, text(*result.message));
                         }
                         reply(result);
                     });
}

void Session::receive(const Event& event) {
    // Ranks that die because we end the job are no news, and the last stop is worth more on the screen.
    if (phase_ == Phase::Ending && !isOneOf<event::Job, event::Output, event::Notice>(event)) {
        return;
    }
    const bool moved = picture_.apply(event);
    if (isOneOf<event::Ready>(event)) {
        phase_ = Phase::Debugging;
    }
    if (isOneOf<event::Ready, event::Running, event::Stopped, event::Exited, event::Lost>(event)) {
        Q_EMIT ranksChanged();
    }
    if (isOneOf<event::Ready, event::Job, event::Progress>(event)) {
        Q_EMIT progressed();
    }
    if (isOneOf<event::Ready, event::Settings>(event)) {
        Q_EMIT settingsChanged();
    }
    if (isOneOf<event::Breakpoints>(event)) {
        Q_EMIT breakpointsChanged();
    }
    if (moved) {
        Q_EMIT currentMoved();
    }
    Q_EMIT received(event);
    announce(event);
}

void Session::announce(const Event& event) {
    std::visit(Overloaded{
                   [&](const event::Notice& news) { report(news.severity, text(news.text)); },
                   [&](const event::Stopped& news) {
                       if (news.stop.failure()) {
                           report(Severity::Error,
                                  statusSentence(news.ranks, {RankState::Stopped, news.stop}) + '.');
                       }
                       if (news.stop.note) {
                           report(Severity::Warning,
                                  capitalize(rankPhrase(news.ranks)) + ": " + text(*news.stop.note));
                       }
                   },
                   [&](const event::Exited& news) {
                       if (!news.exit.clean()) {
                           report(Severity::Warning,
                                  statusSentence(news.ranks, {RankState::Exited, {}, news.exit}) + '.');
                       }
                       if (picture_.inState(RankState::Exited) == picture_.ranks) {
                           report(Severity::Info, "Every rank has exited.");
                       }
                   },
                   [&](const event::Lost& news) {
                       report(Severity::Error, "Lost " + rankPhrase(news.ranks) + ": " + text(news.reason));
                   },
                   [&](const event::Job& news) {
                       if (news.state == JobState::Ended && phase_ == Phase::Debugging) {
                           report(Severity::Info,
                                  ("The job has ended. " + text(news.explanation.value_or(""))).trimmed());
                       }
                   },
                   [](const auto&) {},
               },
               event);
}

void Session::report(Severity severity, const QString& message) {
    explained_ = explained_ || severity == Severity::Error;
    Q_EMIT notice(severity, message);
}

void Session::closed(const QString& how) {
    const QString who = launch_.host.empty() ? "rankdbg " : "ssh ";
    if (phase_ == Phase::Debugging) {
        report(Severity::Error,
               "The session has died: " + who + how + ". The window shows what it last knew.");
    } else if (phase_ == Phase::Starting && !explained_) {
        report(Severity::Error, "The job did not start: " + who + how + '.');
    } else if (phase_ == Phase::Ending && !picture_.ranks.empty()) {
        report(Severity::Info, "The session has ended. The window shows what it last knew.");
    }
    enter(Phase::Ended);
    if (const auto next = std::exchange(next_, std::nullopt)) {
        start(*next);
    }
}

void Session::enter(Phase phase) {
    phase_ = phase;
    Q_EMIT progressed();
}

} // namespace rankdbg::gui

#include "gui/client/session.hpp"

#include "gui/client/wording.hpp"

#include <QPointer>

namespace rankdbg::gui {
namespace {

template <class... Kinds>
bool isOneOf(const Event& event) {
    return (std::holds_alternative<Kinds>(event) || ...);
}

template <class Reply>
auto guarded(QObject* receiver, Reply reply) {
    return [alive = QPointer(receiver), reply = std::move(reply)](const auto& result) {
        if (alive && reply) {
            reply(result);
        }
    };
}

} // namespace

Session::Session(std::string rankdbg) : rankdbg_(std::move(rankdbg)) {
    connect(&connection_, &Connection::received, this, &Session::receive);
    connect(&connection_, &Connection::paused, this, &Session::publish);
    connect(&connection_, &Connection::watchesChanged, this,
            [this](const std::shared_ptr<const WatchTable>& table) {
                watches_ = table;
                news_.watches = true;
            });
    connect(&connection_, &Connection::complained, this,
            [this](const QString& line) { report(Severity::Warning, line); });
    connect(&connection_, &Connection::scriptAnswered, this, &Session::scriptAnswered);
    patience_.setSingleShot(true);
    patience_.setInterval(std::chrono::seconds(2));
    connect(&patience_, &QTimer::timeout, this, &Session::heldUpChanged);
    // Queued, so that the next job does not start from inside the old process's signal.
    connect(&connection_, &Connection::closed, this, &Session::closed, Qt::QueuedConnection);
}

bool Session::debugging() const {
    // A report tells of a job that has ended.
    return phase_ == Phase::Debugging && !picture_.ranks.empty() &&
           (!picture_.jobEnded() || launch_.target == Target::Report);
}

bool Session::controlling() const {
    return debugging() && (launch_.target == Target::NewJob || launch_.target == Target::RunningJob);
}

void Session::start(const Launch& launch) {
    if (alive()) {
        end();
        next_ = launch;
        return;
    }
    launch_ = launch;
    endedByUser_ = detached_ = false;
    groups_.clear();
    Q_EMIT groupsChanged();
    beginRun(false);
    connection_.open(commandFor(launch_, rankdbg_), launch_.host.empty() ? launch_.folder : "");
}

void Session::runAgain() {
    if (phase_ != Phase::Debugging || picture_.jobEnded() || launch_.target != Target::NewJob) {
        start(Launch(launch_));
        return;
    }
    if (orders_ > 0) {
        pause();
    }
    beginRun(true);
    perform({command::Restart{}}, this, [this](const event::CommandResult& /*result*/) {
        if (phase_ == Phase::Starting) { // it failed, and the allocation waits for another try
            enter(Phase::Debugging);
        }
    });
}

void Session::beginRun(bool restart) {
    auto last = std::exchange(picture_, {});
    if (restart) {
        picture_.job = last.job;
        picture_.breakpoints = std::move(last.breakpoints);
    }
    watches_ = std::make_shared<WatchTable>();
    explained_ = false;
    phase_ = Phase::Starting;
    Q_EMIT began(restart);
    news_ = {.progress = true, .ranks = true, .settings = true, .breakpoints = true, .watches = true};
    publish();
}

void Session::end() {
    next_.reset();
    if (alive()) {
        endedByUser_ = true;
        connection_.close();
        enter(Phase::Ending);
    }
}

void Session::detach() {
    if (orders_ > 0) {
        pause();
    }
    perform({command::Quit{.detach = true}}, this, [this](const event::CommandResult& result) {
        detached_ = result.ok;
        if (result.ok) {
            end();
        }
    });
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
    askShared(request, this,
              [this, breaking, reply = guarded(receiver, std::move(reply))](const SharedResult& result) {
                  // A mistyped location is accepted as pending, and only this message says so.
                  if (breaking && result->ok && result->message) {
                      report(Severity::Warning, text(*result->message));
                  }
                  reply(*result);
              });
}

void Session::askShared(const Request& request, QObject* receiver, Connection::SharedReply reply) {
    connection_.send(request, guarded(receiver, std::move(reply)));
    if (const auto* naming = std::get_if<command::NameGroup>(&request.command);
        naming != nullptr && naming->group) {
        readGroups();
    }
}

void Session::order(const Order& order, QObject* receiver, Connection::SharedReply reply) {
    Q_EMIT performing();
    countOrders(orders_ + 1);
    const auto answered = [this, reply = guarded(receiver, std::move(reply))](const SharedResult& result) {
        countOrders(std::max(orders_ - 1, 0));
        reply(result);
    };
    if (const auto* request = std::get_if<Request>(&order)) {
        askShared(*request, this, answered);
    } else {
        connection_.sendScript(std::get<std::string>(order), answered);
    }
}

void Session::countOrders(int unanswered) {
    if (std::exchange(orders_, unanswered) == 0 || unanswered == 0) {
        patience_.start();
        Q_EMIT heldUpChanged();
    }
}

void Session::pause() {
    if (debugging()) {
        perform({command::Interrupt{.background = true, .abandon = true}});
    }
}

void Session::readGroups() {
    connection_.send({command::NameGroup{}}, [this](const SharedResult& result) {
        groups_ = result->groups.value_or(Answers());
        Q_EMIT groupsChanged();
    });
}

Result<RankSet> Session::ranksNamed(const std::string& typed) const {
    for (const auto& [ranks, name] : groups_) {
        if (name.value == typed) {
            return ranks;
        }
    }
    return typed == "all" ? picture_.ranks : RankSet::parse(typed);
}

void Session::setFocus(const RankSet& ranks) {
    if (debugging()) {
        perform({command::Focus{ranks.empty() ? "all" : ranks.toString()}});
    }
}

void Session::setCurrent(Rank rank) {
    if (picture_.ranks.contains(rank) && std::exchange(picture_.current, rank) != rank) {
        Q_EMIT currentMoved();
    }
}

void Session::watch(const QString& expression) {
    if (debugging() && !expression.trimmed().isEmpty()) {
        perform({command::Display{expression.trimmed().toStdString()}, "all"});
    }
}

void Session::receive(const Event& event) {
    // Ranks that die because we end the job are no news, and the last stop is worth more on the screen.
    if (phase_ == Phase::Ending && !isOneOf<event::Job, event::Output, event::Notice>(event)) {
        return;
    }
    if (phase_ == Phase::Debugging && isOneOf<event::Progress>(event)) { // a script of the user's restarts
        beginRun(true);
    }
    news_.current |= picture_.apply(event);
    if (isOneOf<event::Ready>(event)) {
        phase_ = Phase::Debugging;
        news_.ready = true;
        readGroups();
    }
    news_.ranks |= isOneOf<event::Ready, event::Running, event::Stopped, event::Exited, event::Lost>(event);
    news_.progress |= isOneOf<event::Ready, event::Job, event::Progress>(event);
    news_.settings |= isOneOf<event::Ready, event::Settings>(event);
    news_.breakpoints |= isOneOf<event::Breakpoints>(event);
    Q_EMIT received(event);
    announce(event);
}

void Session::publish() {
    const auto news = std::exchange(news_, {});
    for (const auto& [due, signal] : {std::pair{news.ranks, &Session::ranksChanged},
                                      {news.progress, &Session::progressed},
                                      {news.settings, &Session::settingsChanged},
                                      {news.breakpoints, &Session::breakpointsChanged},
                                      {news.watches, &Session::watchesChanged},
                                      {news.ready, &Session::ready},
                                      {news.current, &Session::currentMoved}}) {
        if (due) {
            (this->*signal)();
        }
    }
}

void Session::announce(const Event& event) {
    std::visit(Overloaded{
                   [&](const event::Notice& news) { report(news.severity, text(news.text)); },
                   [&](const event::Stopped& news) {
                       const auto note = text(news.stop.note.value_or(""));
                       if (news.stop.failure()) {
                           report(Severity::Error,
                                  statusSentence(news.ranks, {RankState::Stopped, news.stop}) + ". " + note);
                       } else if (!note.isEmpty()) {
                           report(Severity::Warning, capitalize(rankPhrase(news.ranks)) + ": " + note);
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
                       if (news.state == JobState::Ended && phase_ == Phase::Debugging &&
                           launch_.target != Target::Report) {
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
    if (detached_) {
        report(Severity::Info, "Detached. The window shows what it last knew.");
    } else if (phase_ == Phase::Debugging) {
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
    if (phase != Phase::Debugging) {
        countOrders(0);
    }
    Q_EMIT progressed();
}

} // namespace rankdbg::gui

#include "gui/session/session.hpp"

#include "base/durations.hpp"
#include "gui/session/notices.hpp"
#include "gui/session/wording.hpp"

#include <QPointer>

namespace rankdbg::gui {
namespace {

using client::isAnyOf;

// A result without an id tells that the session has gone, and the window then keeps what it last knew.
client::ResultHandler guarded(QObject* receiver, client::ResultHandler reply) {
    return [alive = QPointer(receiver), reply = std::move(reply)](const client::SharedResult& result) {
        if (alive && reply && result->id) {
            reply(result);
        }
    };
}

} // namespace

Session::Session(std::string rankdbg)
    : rankdbg_(std::move(rankdbg)), client_(process_, {[this](const Event& event) { note(event); },
                                                       [this](const std::string& advice) {
                                                           report(Severity::Error, text(advice));
                                                           quit();
                                                       }}),
      files_(rankdbg_) {
    connect(&files_, &ProgramFiles::asked, this, &Session::received);
    connect(&process_, &ServeProcess::received, this, &Session::receive);
    connect(&process_, &ServeProcess::batchEnded, this, &Session::publish);
    connect(&process_, &ServeProcess::watchesChanged, this,
            [this](const std::shared_ptr<const client::WatchTable>& table) {
                watches_ = table;
                news_.watches = true;
            });
    connect(&process_, &ServeProcess::complained, this,
            [this](const QString& line) { report(Severity::Warning, line); });
    patience_.setSingleShot(true);
    patience_.setInterval(durations::commandHeldUp);
    connect(&patience_, &QTimer::timeout, this, &Session::heldUpChanged);
    // Queued, so that the next job does not start from inside the old process's signal.
    connect(&process_, &ServeProcess::closed, this, &Session::closed, Qt::QueuedConnection);
}

Session::~Session() {
    client_.quit();
}

bool Session::debugging() const {
    // A report tells of a job that has ended.
    return phase_ == Phase::Debugging && !job().ranks.empty() &&
           (!job().ended() || launch_.target == Target::Report);
}

bool Session::controlling() const {
    return debugging() && (launch_.target == Target::NewJob || launch_.target == Target::RunningJob);
}

bool Session::planning() const {
    const auto gone = job().inState(RankState::Exited).size() + job().inState(RankState::Lost).size();
    return phase_ != Phase::Idle &&
           (launch_.target == Target::NewJob || launch_.target == Target::RunningJob) &&
           (phase_ != Phase::Debugging || gone == job().ranks.size());
}

void Session::setPlan(std::optional<Plan> plan) {
    plan_ = std::move(plan);
    plannedWatches_ = plan_ ? std::make_shared<client::WatchTable>(plan_->watches()) : nullptr;
    showBreakpoints(plan_ ? plan_->described(job().ranks) : inSession_);
    news_.watches = true;
    publish();
}

void Session::showBreakpoints(std::vector<BreakpointInfo> breakpoints) {
    client_.showBreakpoints(std::move(breakpoints));
    news_.breakpoints = true;
}

const Group<client::RunState>* Session::currentStop() const {
    return current() ? job().stopOf(*current()) : nullptr;
}

RankSet Session::inspected() const {
    constexpr int mostCompared = 256;
    const auto& focus = job().focus;
    const auto wanted =
        (focus.size() <= mostCompared ? focus : RankSet()) | (current() ? RankSet(*current()) : RankSet());
    return wanted & job().stopped();
}

void Session::start(const Launch& launch) {
    open(launch, true);
}

void Session::prepare(const Launch& launch) {
    open(launch, false);
}

void Session::open(const Launch& launch, bool started) {
    if (alive()) {
        end();
        next_ = {launch, started};
        return;
    }
    // A job that is attached to has no program to be remembered by, so its plan is handed on here.
    const bool handedOn = launch.program.empty() && launch.arguments == launch_.arguments;
    plan_ = handedOn ? plan_ : std::nullopt;
    launch_ = launch;
    endedByUser_ = detached_ = greeted_ = false;
    inSession_.clear();
    groups_.clear();
    Q_EMIT groupsChanged();
    beginRun(false, started ? Phase::Starting : Phase::Prepared);
    if (started) {
        process_.open(sessionCommandFor(launch_, rankdbg_), launch_.host.empty() ? launch_.folder : "");
    }
    files_.open(launch_, started ? &client_ : nullptr);
}

void Session::runAgain() {
    if (phase_ != Phase::Debugging || job().ended() || launch_.target != Target::NewJob) {
        start(Launch(launch_));
        return;
    }
    if (executing_ > 0) {
        pause();
    }
    beginRun(true);
    perform({command::Restart{}}, this, [this](const event::CommandResult& /*result*/) {
        if (phase_ == Phase::Starting) { // it failed, and the allocation waits for another try
            enter(Phase::Debugging);
        }
    });
}

void Session::beginRun(bool restart, Phase phase) {
    restart ? client_.beginRestart() : client_.opened();
    current_ = {};
    heldRuns_.reset();
    // The session keeps the watches over a restart, so a plan that is made meanwhile must have them.
    lastWatches_ = !restart ? nullptr : lastWatches_ ? lastWatches_ : watches_;
    watches_ = std::make_shared<client::WatchTable>();
    if (plan_) {
        showBreakpoints(plan_->described(job().ranks));
    }
    explained_ = false;
    phase_ = phase;
    Q_EMIT began(restart);
    news_ = {.progress = true, .ranks = true, .settings = true, .breakpoints = true, .watches = true};
    publish();
}

void Session::end() {
    next_.reset();
    if (alive()) {
        endedByUser_ = true;
        quit();
    }
}

void Session::quit() {
    if (alive()) {
        client_.quit();
        files_.sessionEnded(greeted_);
        enter(Phase::Ending);
    }
}

void Session::kill() {
    if (executing_ > 0) {
        pause();
    }
    killing_ = true;
    perform({command::Kill{}}, this, [this](const event::CommandResult& result) {
        killing_ = false;
        if (result.ok) {
            report(Severity::Info,
                   "The program has been stopped. The job is kept, so Run Again does not wait.");
        }
    });
}

void Session::locate(const std::string& builtPath, const std::string& foundPath) {
    files_.located(builtPath, foundPath);
    if (debugging()) { // the stops that were told have the old paths
        ask(command::State{}, "all", this, [this](const auto& /*result*/, const reply::State& state) {
            client_.renameStops(state.stops);
            news_.ranks = news_.settled = true;
            publish();
        });
    }
}

void Session::answer(int number, std::optional<std::string> text) {
    if (!files_.answer(number, text)) {
        client_.answer(number, std::move(text));
    }
}

void Session::detach() {
    if (executing_ > 0) {
        pause();
    }
    perform({command::Quit{.detach = true}}, this, [this](const event::CommandResult& result) {
        detached_ = result.ok;
        if (result.ok) {
            end();
        }
    });
}

void Session::holdRuns(bool held) {
    const auto waiting =
        std::exchange(heldRuns_, std::nullopt).value_or(std::vector<std::function<void()>>());
    if (held) {
        heldRuns_.emplace();
    }
    for (const auto& run : waiting) {
        run();
    }
}

void Session::perform(const Request& request, QObject* receiver, Handler reply) {
    if (heldRuns_ && std::holds_alternative<command::Resume>(request.command)) {
        heldRuns_->emplace_back([=, this, alive = QPointer(receiver)] { perform(request, alive, reply); });
        return;
    }
    Q_EMIT performing();
    ask(request, this,
        [this, alive = QPointer(receiver), reply = std::move(reply)](const event::CommandResult& result) {
            if (const auto failure = failureOf(result); !failure.isEmpty()) {
                report(result.ok ? Severity::Warning : Severity::Error, failure);
            }
            if (alive && reply) {
                reply(result);
            }
        });
}

void Session::ask(const Request& request, QObject* receiver, Handler reply) {
    const bool breaking = std::holds_alternative<command::Break>(request.command);
    askShared(request, this,
              [this, breaking, alive = QPointer(receiver),
               reply = std::move(reply)](const client::SharedResult& result) {
                  // A mistyped location is accepted as pending, and only this message says so.
                  if (breaking && result->ok && result->message) {
                      report(Severity::Warning, text(*result->message));
                  }
                  if (alive && reply) {
                      reply(*result);
                  }
              });
}

void Session::askAtStop(Command command, const RankSet& ranks, QObject* receiver,
                        client::ResultHandler reply) {
    client_.sendAtStop(std::move(command), ranks, {}, guarded(receiver, std::move(reply)));
}

void Session::askShared(const Request& request, QObject* receiver, client::ResultHandler reply) {
    if (planning() && Plan::takes(request.command)) {
        auto plan = plan_ ? *plan_ : Plan(inSession_, lastRanks_, *(lastWatches_ ? lastWatches_ : watches_));
        auto result = plan.carryOut(request, job().ranks);
        result.id = 0; // which no request has
        setPlan(std::move(plan));
        guarded(receiver, std::move(reply))(std::make_shared<const event::CommandResult>(std::move(result)));
        return;
    }
    client_.send(request, guarded(receiver, std::move(reply)));
    if (const auto* naming = std::get_if<command::NameGroup>(&request.command);
        naming != nullptr && naming->group) {
        readGroups();
    }
}

void Session::execute(const UserCommand& typed, QObject* receiver, client::ResultHandler reply) {
    if (const auto* request = std::get_if<Request>(&typed);
        heldRuns_ && (request == nullptr || !std::holds_alternative<command::Interrupt>(request->command))) {
        heldRuns_->emplace_back([=, this, alive = QPointer(receiver)] { execute(typed, alive, reply); });
        return;
    }
    Q_EMIT performing();
    countExecuting(executing_ + 1);
    const auto answered = [this,
                           reply = guarded(receiver, std::move(reply))](const client::SharedResult& result) {
        countExecuting(std::max(executing_ - 1, 0));
        reply(result);
    };
    if (const auto* request = std::get_if<Request>(&typed)) {
        askShared(*request, this, answered);
    } else {
        client_.sendText(std::get<std::string>(typed), guarded(this, answered));
    }
}

void Session::countExecuting(int unanswered) {
    if (std::exchange(executing_, unanswered) == 0 || unanswered == 0) {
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
    ask(command::NameGroup{}, {}, this, [this](const auto& /*result*/, const reply::NamedGroups& named) {
        groups_ = named.groups;
        Q_EMIT groupsChanged();
    });
}

Result<RankSet> Session::ranksNamed(const std::string& typed) const {
    for (const auto& [ranks, name] : groups_) {
        if (name.value == typed) {
            return ranks;
        }
    }
    return typed == "all" ? job().ranks : RankSet::parse(typed);
}

void Session::setFocus(const RankSet& ranks) {
    if (debugging()) {
        perform({command::Focus{ranks.empty() ? "all" : ranks.toString()}});
    }
}

void Session::setCurrent(Rank rank) {
    if (job().ranks.contains(rank) && current_.choose(rank)) {
        Q_EMIT currentMoved();
    }
}

void Session::watch(const QString& expression, bool calls) {
    if (takesWatches() && !expression.trimmed().isEmpty()) {
        perform({command::Display{expression.trimmed().toStdString(), {}, calls}, "all"});
    }
}

void Session::receive(const std::shared_ptr<const Event>& event) {
    if (const auto* result = std::get_if<event::CommandResult>(event.get())) {
        publish(); // a handler must find the views as the events before its result have left them
        if (!result->id) {
            Q_EMIT scriptAnswered(client::SharedResult(event, result));
        }
    } else if (phase_ == Phase::Ending && !isAnyOf<event::Job, event::Output, event::Notice>(*event)) {
        return; // ranks that die because we end the job are no news, and the last stop is worth more
    } else if (phase_ == Phase::Debugging && isAnyOf<event::Progress>(*event)) { // a script restarts
        beginRun(true);
    }
    client_.receive(event);
}

void Session::note(const Event& event) {
    if (isAnyOf<event::CommandResult>(event)) {
        return;
    }
    news_.current |= current_.follow(event, job());
    if (isAnyOf<event::Ready>(event)) {
        phase_ = Phase::Debugging;
        news_.ready = true;
        lastRanks_ = job().ranks;
        lastWatches_.reset();
        readGroups();
    }
    greeted_ = greeted_ || isAnyOf<event::Hello>(event);
    if (isAnyOf<event::Breakpoints>(event)) {
        inSession_ = job().breakpoints;
    }
    if (plan_ && isAnyOf<event::Ready, event::Breakpoints>(event)) {
        showBreakpoints(plan_->described(job().ranks));
    }
    news_.ranks |= client::ranksMovedBy(event) != nullptr;
    news_.settled |= isAnyOf<event::Settled>(event);
    news_.progress |= isAnyOf<event::Ready, event::Job, event::Progress>(event);
    news_.settings |= isAnyOf<event::Ready, event::Settings>(event);
    news_.breakpoints |= isAnyOf<event::Breakpoints>(event);
    Q_EMIT received(event);
    const bool live = phase_ == Phase::Debugging && launch_.target != Target::Report;
    const bool expected = killing_ && isAnyOf<event::Exited>(event);
    for (const auto& [severity, message] :
         expected ? std::vector<Notice>() : noticesFor(event, job(), live)) {
        report(severity, message);
    }
}

void Session::publish() {
    const auto news = std::exchange(news_, {});
    for (const auto& [due, signal] : {std::pair{news.ranks, &Session::ranksChanged},
                                      {news.progress, &Session::progressed},
                                      {news.settings, &Session::settingsChanged},
                                      {news.breakpoints, &Session::breakpointsChanged},
                                      {news.watches, &Session::watchesChanged},
                                      {news.ready, &Session::ready},
                                      {news.current, &Session::currentMoved},
                                      {news.settled, &Session::settled}}) {
        if (due) {
            (this->*signal)();
        }
    }
    if (news.ready) { // the program may have been built again, and only now are its libraries known
        Q_EMIT files_.changed();
    }
}

void Session::report(Severity severity, const QString& message) {
    explained_ = explained_ || severity == Severity::Error;
    Q_EMIT notice(severity, message);
}

void Session::closed(const QString& how) {
    files_.sessionEnded(greeted_);
    client_.closed();
    const QString who = launch_.host.empty() ? "rankdbg " : "ssh ";
    if (detached_) {
        report(Severity::Info, "Detached. The window shows what it last knew.");
    } else if (phase_ == Phase::Debugging) {
        report(Severity::Error,
               "The session has died: " + who + how + ". The window shows what it last knew.");
    } else if (phase_ == Phase::Starting && !explained_) {
        report(Severity::Error, "The job did not start: " + who + how + '.');
    } else if (phase_ == Phase::Ending && !job().ranks.empty()) {
        report(Severity::Info, "The session has ended. The window shows what it last knew.");
    }
    enter(Phase::Ended);
    if (const auto next = std::exchange(next_, std::nullopt)) {
        open(next->first, next->second);
    }
}

void Session::enter(Phase phase) {
    phase_ = phase;
    if (phase != Phase::Debugging) {
        countExecuting(0);
    }
    Q_EMIT progressed();
}

} // namespace rankdbg::gui

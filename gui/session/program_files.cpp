#include "gui/session/program_files.hpp"

#include "gui/launch/stored.hpp"

namespace rankdbg::gui {

void ProgramFiles::open(const Launch& launch, client::Client* session) {
    if (const auto last = std::exchange(browser_, nullptr)) {
        last->client().quit();
    }
    launch_ = launch;
    session_ = session;
    ++generation_;
    if (session != nullptr) {
        tellMoves(*session);
    }
    Q_EMIT changed();
}

void ProgramFiles::sessionEnded(bool reached) {
    session_ = nullptr;
    reached_ = reached;
}

void ProgramFiles::tellMoves(client::Client& client) const {
    for (const auto& [from, to] : movedSources(launch_.host)) {
        client.send({.command = command::SubstitutePath{from, to, true}, .overtake = true});
    }
}

void ProgramFiles::located(const std::string& builtPath, const std::string& foundPath) {
    const auto [from, to] = rememberSource(launch_.host, builtPath, foundPath);
    askShared(command::SubstitutePath{from, to, true}, this,
              [this](const auto& /*result*/) { Q_EMIT changed(); });
}

bool ProgramFiles::answer(int number, const std::optional<std::string>& text) {
    if (browser_) {
        browser_->client().answer(number, text);
    }
    return !browser_.isNull();
}

client::Client& ProgramFiles::client() {
    if (session_ != nullptr) {
        return *session_;
    }
    if (!browser_) {
        auto* browser = new Browser(launch_, rankdbg_, this);
        browser_ = browser;
        connect(browser, &Browser::asked, this, &ProgramFiles::asked);
        connect(browser, &Browser::ending, this,
                [this, browser] { browser_ = browser_ == browser ? nullptr : browser_.data(); });
        tellMoves(browser->client());
    }
    return browser_->client();
}

void ProgramFiles::askShared(const Command& command, QObject* receiver, const client::ResultHandler& reply) {
    auto& asked = client();
    asked.send({.command = command, .overtake = true}, [=, this, alive = QPointer(receiver),
                                                        generation = generation_, browser = browser_](
                                                           const client::SharedResult& result) {
        if (!alive || generation != generation_) {
            return;
        }
        const bool unanswered = !result->id || result->errorKind == ErrorKind::Cancelled;
        if (unanswered && !browser && session_ == nullptr && (reached_ || launch_.host.empty())) {
            askShared(command, receiver, reply);
        } else if (unanswered && browser) {
            const auto why = "The program's files cannot be read. " + browser->complaint().toStdString();
            reply(std::make_shared<const event::CommandResult>(resultOf(Error{why})));
        } else {
            // A job that was attached to names its program only while the session lasts.
            if (const auto* files = result->as<reply::Files>();
                files != nullptr && !files->programs.empty() && launch_.target == Target::RunningJob) {
                launch_.arguments = {"--", files->programs.front()};
            }
            reply(result);
        }
    });
}

} // namespace rankdbg::gui

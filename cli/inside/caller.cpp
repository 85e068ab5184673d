#include "cli/inside/frames.hpp"

#include "api/json.hpp"
#include "base/text.hpp"
#include "cli/terminal/text_view.hpp"
#include "io/files.hpp"
#include "io/streams.hpp"
#include "session/launch/job.hpp"
#include "wire/channel.hpp"

#include "base/durations.hpp"
#include <csignal>
#include <filesystem>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>

namespace rankdbg::cli::inside {
namespace {

constexpr int notStarted = 3;
constexpr int jobLost = 4;

class Caller {
public:
    Caller(const Arguments& arguments, const std::vector<std::string>& words)
        : arguments_(arguments), words_(words), view_(console_), clock_(loop_),
          timeLeft_(loop_, [this](const Event& event) { show(event); }) {
        show(event::Hello{});
        if (keepsOutput(arguments)) {
            view_.standAside(false);
        }
        loop_.onSignal(SIGUSR1, [this] {
            if (link_) {
                link_->send(frame(Kind::Signal, std::to_string(SIGUSR1)));
            }
        });
        for (const int signal : {SIGTERM, SIGHUP, SIGINT, SIGQUIT}) {
            loop_.onSignal(signal, [this, signal] {
                link_ ? link_->send(frame(Kind::Signal, std::to_string(signal))) : finish(128 + signal);
            });
        }
    }

    int run() {
        if (const auto submitted = submit(); !submitted) {
            giveUp(submitted.error().message);
        }
        loop_.runUntil([this] { return status_ || console_.broken(); });
        clock_.cancel();
        if (terminalBefore_) {
            ::tcsetattr(STDIN_FILENO, TCSADRAIN, &*terminalBefore_);
        }
        if (link_) {
            link_->close();
        }
        if (const auto cancelled = guard_ ? loop_.run(guard_->cancel()) : Result<>(); !cancelled) {
            show(event::Notice{Severity::Error, cancelled.error().message});
        }
        return status_.value_or(128 + SIGPIPE);
    }

private:
    Result<> submit() {
        const auto& options = arguments_.session;
        const auto line = session::planLaunch(options);
        auto plan = line.and_then([&](const auto& known) { return session::planJob(options, known); });
        if (!plan) {
            return fail(plan.error());
        }
        contact_ = {.key = wire::randomHex(32), .graceSeconds = options.lostGraceSeconds};
        const auto contactFile = plan->privateFiles.front();
        answerFile_ = plan->privateFiles.emplace_back(contactFile + answerSuffix);
        plan->supervisor = {io::installedFile("bin/rankdbg"), "--host-session", contactFile};
        const launcher::Guard::Listener listener{
            .onJob = [this](const event::Job& job) { changed(job); },
            .onRefused = [this](const Error& error) { giveUp(error.message); },
            .onNotice = [this](const event::Notice& notice) { show(notice); }};
        return wire::writeContact(contactFile, contact_)
            .and_then([&] { return launcher::Guard::start(loop_, *plan, -1, listener); })
            .map([this](auto guard) {
                guard_ = std::move(guard);
                lookForAnswer();
            });
    }

    void changed(const event::Job& job) {
        show(job);
        timeLeft_.follow(job);
        if (job.state == JobState::Ended && !link_) {
            giveUp("The job ended before its session started. See " + job.outputFile.value_or("its output") +
                   '.');
        }
    }

    void lookForAnswer() {
        // A client that has closed serve's input wants no job, even while that waits in the queue.
        pollfd input{STDIN_FILENO, 0, 0};
        if (arguments_.serve && ::poll(&input, 1, 0) > 0) {
            finish(0);
        }
        // Listing the folder makes NFS forget that the file was missing.
        std::error_code ignored;
        const std::filesystem::directory_iterator listing(std::filesystem::path(answerFile_).parent_path(),
                                                          ignored);
        if (const auto node = wire::readContact(answerFile_)) {
            dial(*node);
        } else {
            clock_.start(durations::hostedSessionPoll, [this] { lookForAnswer(); });
        }
    }

    Task<> dial(wire::Contact node) {
        guard_->refresh();
        const wire::Destination destination{node.addresses, node.port, contact_.key,
                                            std::chrono::seconds(contact_.graceSeconds)};
        const auto link = co_await wire::connect(loop_, destination);
        if (!link) {
            giveUp(
                fmt::format("Cannot reach the session on {} ({}). Run rankdbg in an interactive job instead.",
                            node.host, link.error().message));
            co_return;
        }
        link_ = *link;
        link_->start(
            {.onFrame = [this](std::string_view bytes) { receive(bytes); },
             .onClosed =
                 [this](const std::string& why) { giveUp("The job's session is gone: " + why + '.'); }});
        for (const auto& word : words_) {
            link_->send(frame(Kind::Argument, word));
        }
        if (!arguments_.json && !arguments_.session.batch && ::isatty(STDIN_FILENO) != 0 &&
            ::isatty(STDOUT_FILENO) != 0) {
            lendTerminal();
        }
        link_->send(frame(Kind::Start));
        const auto forward = [this](std::string_view bytes) {
            link_->send(frame(Kind::Input, bytes));
            input_->pause();
        };
        input_.emplace(loop_, io::duplicate(STDIN_FILENO), forward,
                       [this] { link_->send(frame(Kind::Input)); });
        beat();
    }

    // Keys go through as they are. Ctrl-C stays a signal, which is passed on.
    void lendTerminal() {
        termios modes{};
        ::tcgetattr(STDIN_FILENO, &modes);
        terminalBefore_ = modes;
        modes.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | IEXTEN);
        modes.c_cc[VSUSP] = _POSIX_VDISABLE; // the host would take a suspended caller for a dead one
        modes.c_cc[VMIN] = 1;
        ::tcsetattr(STDIN_FILENO, TCSADRAIN, &modes);
        const auto sendSize = [this] {
            winsize window{};
            ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
            link_->send(frame(Kind::Terminal, fmt::format("{} {}", window.ws_row, window.ws_col)));
        };
        sendSize();
        loop_.onSignal(SIGWINCH, [this, sendSize] {
            sendSize();
            link_->send(frame(Kind::Signal, std::to_string(SIGWINCH)));
        });
    }

    void beat() {
        link_->send({});
        clock_.start(wire::heartbeatInterval(contact_.graceSeconds), [this] { beat(); });
    }

    void receive(std::string_view bytes) {
        const auto kind = static_cast<Kind>(bytes.at(0));
        bytes.remove_prefix(1);
        if (kind == Kind::Output && arguments_.json) {
            lines_.feed(bytes); // whole lines, so that our own events never land inside one
        } else if (kind == Kind::Output || kind == Kind::Errors) {
            console_.put(bytes, kind == Kind::Output ? Stream::Stdout : Stream::Stderr);
        } else if (kind == Kind::InputTaken) {
            input_->resume();
        } else if (kind == Kind::Exit) {
            finish(parseInt(bytes).value_or(jobLost));
        }
    }

    void show(const Event& event) {
        arguments_.json ? console_.put(encodeEvent(event) + '\n') : view_.show(event);
    }
    void finish(int status) { status_ = status_.value_or(status); }
    void giveUp(const std::string& why) {
        if (!status_) {
            show(event::Notice{Severity::Error, why});
            finish(link_ ? jobLost : notStarted);
        }
    }

    const Arguments& arguments_;
    const std::vector<std::string>& words_;
    io::Loop loop_;
    Console console_;
    TextView view_;
    io::LineSplitter lines_{[this](std::string_view line) { console_.put(std::string(line) + '\n'); }};
    io::Timer clock_;
    session::TimeLeft timeLeft_;
    wire::Contact contact_;
    std::string answerFile_;
    std::unique_ptr<launcher::Guard> guard_;
    std::shared_ptr<wire::Link> link_;
    std::optional<io::Reader> input_;
    std::optional<termios> terminalBefore_;
    std::optional<int> status_;
};

} // namespace

int call(const Arguments& arguments, const std::vector<std::string>& words) {
    return Caller(arguments, words).run();
}

} // namespace rankdbg::cli::inside

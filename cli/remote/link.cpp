#include "base/durations.hpp"
#include "base/remote_command.hpp"
#include "base/text.hpp"
#include "cli/remote/questions.hpp"
#include "cli/remote/remote.hpp"
#include "cli/remote/resumable_stream.hpp"
#include "cli/remote/ssh_process.hpp"
#include "io/files.hpp"
#include "wire/channel.hpp"

#include <csignal>
#include <fmt/core.h>

namespace rankdbg::cli::remote {
namespace {

constexpr int connectionFailed = 255; // as ssh says it

class SessionLink {
public:
    SessionLink(Remote remote, int graceSeconds, bool asks)
        : remote_(std::move(remote)), grace_(std::chrono::seconds(graceSeconds)),
          tick_(wire::heartbeatInterval(graceSeconds)), asks_(asks) {}

    int run(Words arguments) {
        for (const int signal : {SIGTERM, SIGHUP, SIGINT}) {
            loop_.onSignal(signal, [this] { endInput(); });
        }
        io::LineSplitter lines([this](std::string_view line) { fromFrontEnd(line); }, std::string::npos);
        const io::Reader input(
            loop_, io::duplicate(STDIN_FILENO), [&](std::string_view bytes) { lines.feed(bytes); },
            [this] { endInput(); });
        if (keeps()) {
            arguments.insert(arguments.begin(), {"--join", name_, remote_.grace});
            tick();
        }
        dial(arguments);
        loop_.runUntil([this] { return status_.has_value(); });
        ssh_.kill();
        return *status_;
    }

private:
    [[nodiscard]] bool keeps() const { return grace_.count() > 0; }

    void dial(const Words& arguments) {
        Words options = {"ServerAliveInterval=5"};
        if (!asks_ && !io::environmentVariable("SSH_ASKPASS")) { // or ssh would try empty passwords
            options.emplace_back("BatchMode=yes");
        }
        // A shared connection may have died with ours, and then it hangs.
        if (attempts_ > 0 && attempts_ % 2 == 0) {
            options.emplace_back("ControlPath=none");
        }
        if (attempts_ > 0) {
            options.emplace_back("ConnectTimeout=10");
        }
        io::Launch launch{.argv = rankdbgThroughSsh(remote_, arguments, options)};
        if (asks_) {
            questions_.prepare(launch);
        }
        dialling_ = {};
        if (const auto started = ssh_.start(launch, attempts_ > 0); !started) {
            giveUp(started.error().message);
        } else if (keeps()) {
            stream_.connected();
        }
    }

    void fromFrontEnd(std::string_view line) {
        if (const auto answer = decodeAnswer(line)) {
            if (questions_.awaits(answer->number)) {
                answer->text ? questions_.answer(*answer->text)
                             : giveUp("The login was cancelled." + fateOfJob());
            }
        } else if (keeps()) {
            stream_.send(Piece::Data, std::string(line) + '\n');
        } else {
            ssh_.write(std::string(line) + '\n');
        }
    }

    void endInput() {
        if (std::exchange(inputEnded_, true)) {
            return;
        }
        keeps() ? stream_.send(Piece::EndOfInput) : ssh_.closeInput();
        if (questions_.awaitsAny()) {
            giveUp("The login was not finished." + fateOfJob());
        } else if (reached_ && !stream_.isOpen()) {
            limitLastWords();
        }
    }

    void limitLastWords() {
        if (!lastWords_.active()) {
            lastWords_.start(durations::lastWords,
                             [this] { giveUp(remote_.host + " is out of reach." + fateOfJob()); });
        }
    }

    void fromSsh(std::string_view bytes) {
        if (!keeps()) {
            toFrontEnd(bytes);
        } else if (stream_.feed(bytes)) {
            silence_ = {};
        }
    }

    // Whole lines, so that our own events never land inside one.
    void toFrontEnd(std::string_view bytes) {
        const auto whole = bytes.rfind('\n') + 1;
        if (whole > 0) {
            io::writeAll(STDOUT_FILENO, std::exchange(partial_, {}).append(bytes.substr(0, whole)));
        }
        partial_ += bytes.substr(whole);
    }

    void tell(const Event& event) {
        if (inputEnded_ && std::holds_alternative<event::Question>(event)) {
            giveUp("The login was not finished." + fateOfJob());
        } else {
            io::writeAll(STDOUT_FILENO, encodeEvent(event) + '\n');
        }
    }

    void receive(Piece piece, std::string_view bytes) {
        if (piece == Piece::Data) {
            toFrontEnd(bytes);
        } else if (piece == Piece::Complaint) {
            io::writeAll(STDERR_FILENO, bytes);
        } else if (piece == Piece::Exit) {
            sessionStatus_ = parseInt(bytes).value_or(1);
            stream_.confirm();
            loop_.post([this] { ssh_.closeInput(); });
        }
    }

    void opened() {
        reached_ = true;
        lastWords_.cancel();
        if (std::exchange(attempts_, 0) > 0) {
            tell(event::Notice{Severity::Info, "The connection to " + remote_.host + " is back."});
        }
    }

    void sshEnded(int status) {
        stream_.disconnected();
        questions_.drop();
        if (sessionStatus_ || !reached_) {
            status_ = status_.value_or(sessionStatus_.value_or(status));
        } else if (status == sessionIsGone) {
            giveUp("The session on " + remote_.host + " ended while the connection was down.");
        } else {
            redial();
        }
    }

    void redial() {
        if (attempts_ == 0) {
            tell(
                event::Notice{Severity::Warning, fmt::format("The connection to {} has dropped. The job goes "
                                                             "on, and rankdbg tries to reconnect for {} s.",
                                                             remote_.host, remote_.grace)});
        }
        if (inputEnded_) {
            limitLastWords();
        }
        const auto pause = std::min({tick_ * attempts_, grace_ / 10, durations::slowestRedial});
        ++attempts_;
        redial_.start(pause, [this] { dial({"--join", name_}); });
    }

    // Time is counted in ticks, so that a laptop that wakes up first finds out whether the session still
    // lives.
    void tick() {
        ticker_.start(tick_, [this] { tick(); });
        stream_.confirm();
        silence_ += reached_ ? tick_ : io::Duration();
        dialling_ = stream_.isOpen() || questions_.awaitsAny() ? io::Duration() : dialling_ + tick_;
        if (silence_ > grace_ + tick_) {
            giveUp(fmt::format("{} was out of reach for {} s, so the session there has ended, and has "
                               "cancelled a job that it started.\n{}",
                               remote_.host, remote_.grace, trim(ssh_.lastComplaint())));
        } else if (stream_.isOpen() ? silence_ > 3 * tick_
                                    : reached_ && dialling_ > std::min(durations::loginAttempt, grace_ / 3)) {
            ssh_.kill();
        }
    }

    [[nodiscard]] std::string fateOfJob() const {
        return reached_
                   ? fmt::format(" The session there ends within {} s, and cancels a job that it started.",
                                 remote_.grace)
                   : "";
    }

    void giveUp(const std::string& why) {
        if (!status_) {
            status_ = connectionFailed;
            io::writeAll(STDOUT_FILENO,
                         encodeEvent(event::Notice{Severity::Error, std::string(trim(why))}) + '\n');
        }
    }

    Remote remote_;
    io::Duration grace_;
    io::Duration tick_;
    bool asks_;
    std::string name_ = wire::randomHex(8);
    io::Loop loop_;
    io::Timer ticker_{loop_};
    io::Timer redial_{loop_};
    io::Timer lastWords_{loop_};
    Questions questions_{loop_, [this](const Event& event) { tell(event); }};
    SshProcess ssh_{loop_, [this](std::string_view bytes) { fromSsh(bytes); },
                    [this](int status) { sshEnded(status); }};
    ResumableStream stream_{
        {.write = [this](std::string_view bytes) { ssh_.write(bytes); },
         .onPiece = [this](Piece piece, std::string_view bytes) { receive(piece, bytes); },
         .onOpen = [this] { opened(); }}};
    std::string partial_;
    io::Duration silence_{};  // since the keeper was last heard
    io::Duration dialling_{}; // since this login began, or the user last answered
    int attempts_ = 0;        // since the connection dropped
    bool reached_ = false;    // the keeper has answered at least once
    bool inputEnded_ = false;
    std::optional<int> sessionStatus_;
    std::optional<int> status_;
};

} // namespace

int linkToSession(const Words& words) {
    const Remote remote{words[0], words[1], words[2], words[3]};
    const auto grace = remote.grace.empty() ? 0 : parseGrace(remote.grace);
    if (!grace) {
        io::writeAll(STDERR_FILENO, "rankdbg: " + grace.error().message + '\n');
        return 2;
    }
    return SessionLink(remote, *grace, words[4] == "asks").run({words.begin() + 5, words.end()});
}

} // namespace rankdbg::cli::remote

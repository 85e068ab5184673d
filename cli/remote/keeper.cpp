#include "base/durations.hpp"
#include "base/text.hpp"
#include "cli/remote/remote.hpp"
#include "cli/remote/resumable_stream.hpp"
#include "io/end_of_lines.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"
#include "wire/channel.hpp"

#include <csignal>
#include <fmt/core.h>

namespace rankdbg::cli::remote {
namespace {

class Keeper {
public:
    Keeper(std::string file, int graceSeconds, Words command)
        : file_(std::move(file)), graceSeconds_(graceSeconds), command_(std::move(command)) {}
    ~Keeper() { ::unlink(file_.c_str()); }
    Keeper(const Keeper&) = delete;
    Keeper& operator=(const Keeper&) = delete;

    // On every address, since the next login may land on another of the site's login nodes.
    Result<> listen() {
        wire::Contact contact{.host = io::hostName(),
                              .addresses = wire::localAddresses(),
                              .key = wire::randomHex(32),
                              .graceSeconds = graceSeconds_};
        return wire::Server::open(loop_, contact.key, false,
                                  [this](std::shared_ptr<wire::Link> link) { joined(std::move(link)); })
            .and_then([&](std::unique_ptr<wire::Server> server) {
                server_ = std::move(server);
                contact.port = server_->port();
                return wire::writeContact(file_, contact);
            });
    }

    void run() {
        for (const int signal : {SIGTERM, SIGHUP, SIGINT}) {
            loop_.onSignal(signal, [this] { giveUp(); });
        }
        heard();
        beat();
        loop_.runUntil(
            [this] { return !session_ && (givenUp_ || (ended_ && stream_.unconfirmedBytes() == 0)); });
    }

private:
    void joined(std::shared_ptr<wire::Link> link) {
        if (link_) {
            link_->close();
        }
        link_ = std::move(link);
        link_->start({.onFrame =
                          [this](std::string_view bytes) {
                              if (!givenUp_ && stream_.feed(bytes)) {
                                  heard();
                              }
                          },
                      .onClosed = [this](const std::string&) { stream_.disconnected(); }});
        stream_.connected();
    }

    void heard() {
        grace_.start(std::chrono::seconds(graceSeconds_), [this] { giveUp(); });
        throttle();
    }

    // The session then waits, as it does for any slow reader.
    void throttle() {
        constexpr std::size_t mostKept = std::size_t{64} << 20U;
        if (output_) {
            !givenUp_&& stream_.unconfirmedBytes() > mostKept ? output_->pause() : output_->resume();
        }
    }

    void beat() {
        stream_.confirm();
        heartbeat_.start(wire::heartbeatInterval(graceSeconds_), [this] { beat(); });
    }

    // Only now, so that no job is submitted for a front end that never got through.
    void startSession() {
        if (session_ || ended_) {
            return;
        }
        auto in = io::makePipe();
        auto out = io::makePipe();
        auto err = io::makePipe();
        const auto pid =
            io::spawn({.argv = command_,
                       .descriptors = {{0, in.read.get()}, {1, out.write.get()}, {2, err.write.get()}}});
        if (!pid) {
            pass(Piece::Complaint, "rankdbg: " + pid.error().message + '\n');
            sessionEnded(1);
            return;
        }
        session_ = *pid;
        input_.emplace(loop_, std::move(in.write));
        output_.emplace(
            loop_, std::move(out.read), [this](std::string_view bytes) { pass(Piece::Data, bytes); },
            nullptr);
        errors_.emplace(
            loop_, std::move(err.read), [this](std::string_view bytes) { pass(Piece::Complaint, bytes); },
            nullptr);
        loop_.onChildExit(*pid, [this](int status) {
            output_->drain();
            errors_->drain();
            sessionEnded(io::exitOf(status).code.value_or(1));
        });
    }

    void pass(Piece piece, std::string_view bytes) {
        if (!givenUp_) {
            stream_.send(piece, bytes);
            throttle();
        }
    }

    void sessionEnded(int status) {
        session_.reset();
        ended_ = true;
        pass(Piece::Exit, std::to_string(status));
    }

    void receive(Piece piece, std::string_view bytes) {
        if (input_ && piece == Piece::Data) {
            input_->write(bytes);
        } else if (piece == Piece::EndOfInput) {
            io::endLines(input_);
        }
    }

    // As when ssh ends without a keeper: the session cancels its job.
    void giveUp() {
        givenUp_ = true;
        ::unlink(file_.c_str());
        throttle();
        if (session_) {
            ::kill(*session_, SIGHUP);
        }
    }

    std::string file_;
    int graceSeconds_;
    Words command_;
    io::Loop loop_;
    io::Timer grace_{loop_};
    io::Timer heartbeat_{loop_};
    std::unique_ptr<wire::Server> server_;
    std::shared_ptr<wire::Link> link_;
    ResumableStream stream_{
        {.write = [this](std::string_view bytes) { link_->send(bytes); },
         .onPiece = [this](Piece piece, std::string_view bytes) { receive(piece, bytes); },
         .onOpen = [this] { startSession(); }}};
    std::optional<int> session_;
    std::optional<io::Writer> input_;
    std::optional<io::Reader> output_;
    std::optional<io::Reader> errors_;
    bool ended_ = false;
    bool givenUp_ = false;
};

} // namespace

Result<int> parseGrace(const std::string& text) {
    const std::chrono::seconds grace(parseInt(text).value_or(0));
    if (grace < durations::shortestRemoteGrace || grace > durations::longestRemoteGrace) {
        return fail(fmt::format("The time to reconnect must be from {} to {} seconds, and \"{}\" is not.",
                                durations::shortestRemoteGrace.count() / 1000,
                                durations::longestRemoteGrace.count() / 1000, text));
    }
    return static_cast<int>(grace.count());
}

// The joiner waits for the end of our standard error, which says why if we cannot listen.
int keepSession(const Words& words) {
    Words command(words.begin() + 1, words.end());
    command.front() = io::installedFile("bin/rankdbg");
    const auto grace = parseGrace(words[1]);
    Keeper keeper(words[0], grace.value_or(0), std::move(command));
    if (const auto listening = grace.and_then([&](int) { return keeper.listen(); }); !listening) {
        io::writeAll(STDERR_FILENO, listening.error().message);
        return 1;
    }
    ::dup2(STDOUT_FILENO, STDERR_FILENO);
    keeper.run();
    return 0;
}

} // namespace rankdbg::cli::remote

#include "cli/inside/frames.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"
#include "wire/channel.hpp"

#include "base/durations.hpp"
#include <csignal>
#include <fcntl.h>
#include <sys/ioctl.h>

namespace rankdbg::cli::inside {
namespace {

class Host {
public:
    Host(io::Loop& loop, io::Duration grace) : loop_(loop), grace_(grace), silence_(loop) {
        heard();
        loop.onSignal(SIGTERM, [this] { hangUp(); });
    }

    void accept(std::shared_ptr<wire::Link> link) {
        if (link_) {
            return; // the caller tried several of our addresses
        }
        // The one that it kept is the one that speaks.
        link->start({.onFrame =
                         [this, weak = std::weak_ptr(link)](std::string_view bytes) {
                             link_ = weak.lock();
                             heard();
                             if (!bytes.empty()) {
                                 obey(static_cast<Kind>(bytes[0]), bytes.substr(1));
                             }
                         },
                     .onClosed =
                         [this, self = link.get()](const std::string&) {
                             if (self == link_.get()) {
                                 hangUp();
                             }
                         },
                     .onDrained = [this] { resumeOutput(); }});
    }

    [[nodiscard]] bool done() const { return !session_ && (gone_ || exited_); }
    [[nodiscard]] bool gone() const { return gone_; }

private:
    void heard() {
        silence_.start(grace_, [this] { hangUp(); });
    }

    void hangUp() {
        gone_ = true;
        resumeOutput();
        if (session_) {
            ::kill(*session_, SIGTERM);
        }
    }

    void obey(Kind kind, std::string_view bytes) {
        if (kind == Kind::Argument) {
            argv_.emplace_back(bytes);
        } else if (kind == Kind::Terminal) {
            resize(bytes);
        } else if (kind == Kind::Start) {
            start();
        } else if (kind == Kind::Input && input_) {
            input_->onDrained = [this, last = bytes.empty()] {
                last ? input_.reset() : link_->send(frame(Kind::InputTaken));
            };
            input_->write(bytes);
        } else if (kind == Kind::Signal && session_) {
            ::kill(*session_, parseInt(bytes).value_or(SIGTERM));
        }
    }

    void resize(std::string_view size) {
        if (!terminal_) {
            terminal_.reset(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
            ::unlockpt(terminal_.get());
        }
        const auto [rows, columns] = splitWord(size);
        const winsize window{static_cast<unsigned short>(parseInt(rows).value_or(24)),
                             static_cast<unsigned short>(parseInt(columns).value_or(80))};
        ::ioctl(terminal_.get(), TIOCSWINSZ, &window);
    }

    void start() {
        auto in = io::makePipe();
        auto out = io::makePipe();
        auto err = io::makePipe();
        if (terminal_) {
            const io::Fd inner(::open(::ptsname(terminal_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
            in = {io::duplicate(inner.get()), io::duplicate(terminal_.get())};
            out = {io::duplicate(terminal_.get()), io::duplicate(inner.get())};
            err.write = io::duplicate(inner.get());
        }
        const auto pid =
            io::spawn({.argv = argv_,
                       .environment = {{insideVariable, "1"}},
                       .descriptors = {{0, in.read.get()}, {1, out.write.get()}, {2, err.write.get()}}});
        if (!pid) {
            link_->send(frame(Kind::Errors, "rankdbg: " + pid.error().message + '\n'));
            ended(3);
            return;
        }
        session_ = *pid;
        input_.emplace(loop_, std::move(in.write));
        forward(0, std::move(out.read), Kind::Output);
        forward(1, std::move(err.read), Kind::Errors);
        loop_.onChildExit(
            *pid, [this](int status) { ended(io::exitOf(status).code.value_or(128 + WTERMSIG(status))); });
    }

    void forward(std::size_t slot, io::Fd from, Kind kind) {
        const auto send = [this, slot, kind](std::string_view bytes) {
            if (!gone_) {
                link_->send(frame(kind, bytes));
                output_[slot]->pause(); // until the link has taken it
            }
        };
        output_[slot].emplace(loop_, std::move(from), send, nullptr);
    }

    void resumeOutput() {
        for (auto& reader : output_) {
            if (reader) {
                reader->resume();
            }
        }
    }

    void ended(int status) {
        for (auto& reader : output_) {
            if (reader) {
                reader->drain();
            }
        }
        link_->send(frame(Kind::Exit, std::to_string(status)));
        session_.reset();
        exited_ = true;
    }

    io::Loop& loop_;
    io::Duration grace_;
    io::Timer silence_;
    std::shared_ptr<wire::Link> link_;
    std::vector<std::string> argv_ = {io::installedFile("bin/rankdbg")};
    io::Fd terminal_;
    std::optional<int> session_;
    std::optional<io::Writer> input_;
    std::array<std::optional<io::Reader>, 2> output_;
    bool exited_ = false;
    bool gone_ = false;
};

} // namespace

int host(const std::string& contactFile) {
    io::Loop loop;
    auto contact = wire::readContact(contactFile);
    const int grace = contact ? contact->graceSeconds : 0;
    Host host(loop, std::chrono::seconds(grace) - wire::heartbeatInterval(grace) * 3);
    const auto server = contact.and_then([&](const wire::Contact& known) {
        return wire::Server::open(loop, known.key, false, [&](auto link) { host.accept(std::move(link)); });
    });
    const auto answered =
        !server ? fail(server.error())
                : wire::writeContact(contactFile + answerSuffix, {.host = io::hostName(),
                                                                  .addresses = wire::localAddresses(),
                                                                  .port = (*server)->port()});
    if (!answered) {
        io::writeAll(STDERR_FILENO, "rankdbg: " + answered.error().message + '\n');
        return 1;
    }
    loop.runUntil([&] { return host.done(); });
    // Leaving with a heartbeat unread would reset the connection, and could cost the caller the last frames.
    const auto patience = loop.sleep(durations::afterInputCloses);
    loop.runUntil([&] { return host.gone() || patience.done(); });
    return 0;
}

} // namespace rankdbg::cli::inside

#include "guard/guard.hpp"

#include "guard/messages.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"

#include <array>
#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>

namespace rankdbg::launcher {
namespace {

// Listeners and waiters may destroy this object, so whatever calls them checks `alive_` afterwards.
class GuardProcess final : public Guard {
public:
    GuardProcess(io::Loop& loop, const JobPlan& plan, Listener listener)
        : loop_(loop), order_{.plan = plan, .session = ProcessIdentity::of(::getpid())},
          listener_(std::move(listener)) {}
    GuardProcess(const GuardProcess&) = delete;
    GuardProcess& operator=(const GuardProcess&) = delete;
    ~GuardProcess() override { *alive_ = false; }

    Result<> spawn(int input) {
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
            return fail(fmt::format("Cannot make a socket: {}. See `ulimit -n`.", std::strerror(errno)));
        }
        io::Fd ours(ends[0]);
        io::Fd theirs(ends[1]);
        const io::Fd nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
        const auto pid = io::spawn({.argv = {program_},
                                    .descriptors = {{channelDescriptor, theirs.get()},
                                                    {inputDescriptor, input >= 0 ? input : nothing.get()}}});
        if (!pid) {
            return fail(pid.error().message + " This installation of rankdbg is incomplete: build it again.");
        }
        theirs.reset();
        loop_.onChildExit(*pid, [](int /*status*/) {});
        channel_ = std::move(ours);
        io::writeAll(channel_.get(), encodeFrame(order_));
        watch_.emplace(loop_, channel_.get(), io::Watch::For::Reading);
        watch_->once([this] { read(); });
        return {};
    }

    void refresh() override { send(Instruction::Refresh); }

    Task<Result<>> cancel() override {
        const Promise<Result<>> done;
        if (outcome_) {
            done.resolve(*outcome_);
        } else {
            cancels_.push_back(done);
            instruct(Instruction::Cancel);
        }
        return done.task();
    }

    Task<> release() override {
        const Promise<> done;
        if (outcome_ || lastWord_ == Instruction::Cancel) {
            done.resolve();
        } else {
            releases_.push_back(done);
            instruct(Instruction::Release);
        }
        return done.task();
    }

private:
    void send(Instruction instruction) {
        // The send never blocks: a guard that has thousands of unread refreshes needs no more of them.
        ::send(channel_.get(), &instruction, 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    }

    // Only the first instruction counts, and it is repeated to a guard that replaces a dead one.
    void instruct(Instruction instruction) {
        lastWord_ = lastWord_.value_or(instruction);
        const auto byte = static_cast<char>(*lastWord_);
        io::writeAll(channel_.get(), {&byte, 1});
    }

    void read() {
        std::array<char, 4096> buffer{};
        const auto count = ::recv(channel_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) {
            replaceGuard();
            return;
        }
        watch_->once([this] { read(); });
        received_.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
        for (const auto alive = alive_; *alive;) {
            const auto report = takeReport(received_);
            if (!report) {
                break;
            }
            deliver(report->value_or(Report{}));
        }
    }

    void disconnect() {
        watch_.reset();
        channel_.reset();
        received_.clear();
    }

    void replaceGuard() {
        constexpr int mostReplacements = 10;
        disconnect();
        order_.adopt = true;
        const auto spawned = ++replacements_ <= mostReplacements ? spawn(-1) : fail("It keeps dying.");
        if (spawned) {
            if (lastWord_) {
                instruct(*lastWord_);
            }
            return;
        }
        const auto text = fmt::format("Lost rankdbg-guard, which would have ended the job. {} Run `rankdbg "
                                      "cleanup` after this session.",
                                      spawned.error().message);
        outcome_ = fail(text);
        const event::Notice notice{.severity = Severity::Error, .text = text};
        deliver(
            {.notice = notice, .refusal = job_ ? std::nullopt : std::optional(text), .cancelFailure = text});
    }

    // A new guard may not know how the job ended, or that it ever began.
    Report completed(Report report) const {
        if (lastWord_ == Instruction::Release) {
            return {.last = true};
        }
        if (!report.job && job_) {
            report.job = {.scheduler = job_->scheduler,
                          .id = job_->id,
                          .state = JobState::Ended,
                          .outputFile = job_->outputFile};
        } else if (!report.job && !report.refusal && !lastWord_) {
            report.refusal = "rankdbg-guard was ended before it had submitted the job. Try again.";
        }
        return report;
    }

    void deliver(Report report) {
        if (report.last) {
            disconnect();
            outcome_ = Result<>{};
            report = completed(std::move(report));
        }
        if (report.job) {
            job_ = report.job;
        }
        // The guard also cancels unasked. No caller then awaits a failure, so the failure becomes a notice.
        if (report.cancelFailure && cancels_.empty() && !report.notice) {
            report.notice = {.severity = Severity::Warning, .text = *report.cancelFailure};
        }
        const auto alive = alive_;
        const auto listener = listener_;
        const auto result = report.cancelFailure ? fail(*report.cancelFailure) : Result<>{};
        const auto cancels = outcome_ || !result ? std::exchange(cancels_, {}) : decltype(cancels_){};
        const auto releases = outcome_ ? std::exchange(releases_, {}) : decltype(releases_){};
        if (report.notice && listener.onNotice) {
            listener.onNotice(*report.notice);
        }
        if (*alive && report.refusal && listener.onRefused) {
            listener.onRefused({*report.refusal});
        }
        if (*alive && report.job && listener.onJob) {
            listener.onJob(*report.job);
        }
        for (const auto& waiter : cancels) {
            if (*alive) {
                waiter.resolve(result);
            }
        }
        for (const auto& waiter : releases) {
            if (*alive) {
                waiter.resolve();
            }
        }
    }

    io::Loop& loop_;
    std::string program_ = io::installedFile("bin/rankdbg-guard");
    Order order_;
    Listener listener_;
    io::Fd channel_;
    std::optional<io::Watch> watch_;
    std::string received_;
    std::optional<event::Job> job_;
    std::optional<Instruction> lastWord_;
    std::optional<Result<>> outcome_; // set once there is no guard any more
    std::vector<Promise<Result<>>> cancels_;
    std::vector<Promise<>> releases_;
    int replacements_ = 0;
    std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);
};

} // namespace

Result<std::unique_ptr<Guard>> Guard::start(io::Loop& loop, const JobPlan& plan, int input,
                                            Listener listener) {
    if (const auto path = entryPath(plan.tag); !path) {
        return fail(path.error());
    }
    if (plan.supervisor.empty()) {
        return fail("The job has no command to run.");
    }
    auto guard = std::make_unique<GuardProcess>(loop, plan, std::move(listener));
    if (const auto spawned = guard->spawn(plan.scheduler == "local" ? input : -1); !spawned) {
        return fail(spawned.error());
    }
    return guard;
}

} // namespace rankdbg::launcher

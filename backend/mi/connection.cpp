#include "mi/connection.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/process_facts.hpp"

#include "mi/decode.hpp"
#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <fmt/core.h>

namespace rankdbg::mi {

Connection::Connection(io::Loop& loop, const std::string& program, const std::optional<std::string>& logFile,
                       Listener listener)
    : listener_(std::move(listener)), watchdog_(loop),
      lines_([this](std::string_view line) { readLine(line); }) {
    if (logFile) {
        logFile_.reset(::open(logFile->c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    }
    library_.reset(::open(io::installedFile("lib/rankdbg/librankdbg-gdb.so").c_str(), O_RDONLY | O_CLOEXEC));
    const auto library =
        library_ ? std::optional(fmt::format("/proc/{}/fd/{}", ::getpid(), library_.get())) : std::nullopt;
    auto input = io::makePipe();
    auto output = io::makePipe();
    // -nx: a user's `set output-radix 16` would change results. C.UTF-8: or non-ASCII text stays octal.
    // The job's Python settings are for another Python than GDB's, and can keep it from starting.
    // PYTHONUNBUFFERED makes it write MI a byte at a time, which took a third of the time to attach.
    const auto pid = io::spawn({
        .argv = {program, "-nx", "-q", "--interpreter=mi3"},
        .environment = {{"LC_ALL", "C.UTF-8"},
                        {"DEBUGINFOD_URLS", {}},
                        {"LD_PRELOAD", library},
                        {"PYTHONHOME", {}},
                        {"PYTHONPATH", {}},
                        {"PYTHONUNBUFFERED", {}}},
        .descriptors = {{0, input.read.get()}, {1, output.write.get()}, {2, output.write.get()}},
    });
    if (!pid) {
        loop.post([this, reason = pid.error().message] { end(reason); });
        return;
    }
    pid_ = *pid;
    input_.emplace(loop, std::move(input.write));
    output_.emplace(
        loop, std::move(output.read), [this](std::string_view bytes) { lines_.feed(bytes); }, nullptr);
    loop.onChildExit(*pid, [this, program](int status) {
        pid_.reset();
        output_->drain();
        end(fmt::format("{} ended with {}.{}", program, io::describe(io::exitOf(status)),
                        noise_.empty() ? "" : " It said: " + noise_));
    });
    askAbilities();
}

Task<> Connection::askAbilities() {
    auto version = send(Command("-data-evaluate-expression").word("$_gdb_major"));
    auto function = send(Command("-data-evaluate-expression").word("$_caller_matches"));
    if (const auto reply = co_await version) {
        majorVersion_ = reply->fields.number("value").value_or(0);
    }
    const auto found = co_await function;
    hasPythonFunctions_ = found && found->fields.string("value") != "void";
}

Task<Result<Reply>> Connection::sendExpectingSilence(const Command& command) {
    const int token = nextToken_;
    auto own = send(command);
    co_await send(Command("-gdb-show").word("confirm"));
    if (const auto unanswered = pending_.extract(token)) {
        unanswered.mapped().promise.resolve(Reply{});
    }
    co_return co_await own;
}

Task<Result<Reply>> Connection::send(const Command& command, std::function<void(const Error&)> lateError) {
    const Promise<Result<Reply>> promise;
    if (endReason_) {
        promise.resolve(fail(ErrorKind::Lost, *endReason_));
        return promise.task();
    }
    const int token = nextToken_++;
    pending_[token] = {promise, std::move(lateError)};
    const auto line = std::to_string(token) + command.line();
    log(">", line);
    if (input_) {
        input_->write(line + '\n');
    }
    return promise.task();
}

void Connection::kill() {
    if (pid_) {
        ::kill(*pid_, SIGKILL);
    }
}

// Only a suspended one: a GDB that is silent may be reading symbols, or waiting for a call into the program.
// It counts looks rather than time, so that a scheduler may suspend the whole job.
void Connection::giveUpIfSuspended(io::Duration limit, int looks) {
    constexpr int mostLooks = 8;
    watchdog_.start(limit / mostLooks, [this, limit, looks] {
        const auto fields = io::statFieldsIn(fmt::format("/proc/{}", pid_.value_or(0)));
        const bool suspended = !fields.empty() && toLower(fields.front()) == "t";
        if (const int stopped = suspended ? looks + 1 : 0; stopped < mostLooks) {
            giveUpIfSuspended(limit, stopped);
        } else {
            end(fmt::format("GDB has been suspended for {:g} s.", static_cast<double>(limit.count()) / 1000));
        }
    });
}

void Connection::readLine(std::string_view line) {
    if (endReason_) {
        return;
    }
    if (line.starts_with("(gdb)")) {
        console_.clear();
        log_.clear();
        return;
    }
    log("<", line);
    auto record = parseRecord(line);
    if (!record) {
        noise_ = trim(line).empty() ? noise_ : trim(line);
        return;
    }
    switch (record->kind) {
    case Record::Kind::Console:
        console_ += record->body.text;
        break;
    case Record::Kind::Log:
        log_ += record->body.text;
        break;
    case Record::Kind::Async:
        // Text before a stop or a new thread describes that event, not the next command.
        if (record->body.name == "stopped" || record->body.name.starts_with("thread-")) {
            console_.clear();
            log_.clear();
        }
        listener_.onAsync(record->body);
        break;
    case Record::Kind::Result:
        finish(std::move(*record));
        break;
    }
}

// GDB would run what follows a line break as another command.
Task<Result<std::string>> Connection::console(std::string line, std::optional<Context> context) {
    if (std::ranges::any_of(line, [](char c) { return c == '\n' || c == '\r' || c == '\0'; })) {
        co_return fail(ErrorKind::Invalid, "A line break cannot be part of it.");
    }
    auto command = Command::console(line);
    const auto reply = co_await send(context ? command.in(*context) : command);
    co_return reply.map(
        [](const Reply& done) { return done.console.substr(0, done.console.find_last_not_of('\n') + 1); });
}

void Connection::finish(Record record) {
    const bool failed = record.body.name == "error";
    const auto error = errorFromGdb(record.body.string("msg").value_or(""));
    auto pending = pending_.extract(record.token.value_or(0));
    if (!pending) {
        // One token can get ^running and then ^error, as when a breakpoint cannot be inserted.
        if (failed && record.token == lastToken_ && lastLateError_) {
            std::exchange(lastLateError_, nullptr)(error);
        }
        return;
    }
    lastToken_ = pending.key();
    lastLateError_ = std::move(pending.mapped().lateError);
    Reply reply{std::move(record.body), std::exchange(console_, {}), std::exchange(log_, {})};
    pending.mapped().promise.resolve(failed ? Result<Reply>(fail(error)) : Result<Reply>(std::move(reply)));
}

void Connection::end(const std::string& reason) {
    if (endReason_) {
        return;
    }
    endReason_ = reason;
    listener_.onEnd(reason);
    for (const auto& [token, pending] : std::exchange(pending_, {})) {
        pending.promise.resolve(fail(ErrorKind::Lost, reason));
    }
}

void Connection::log(std::string_view direction, std::string_view line) {
    if (logFile_) {
        const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
        io::writeAll(logFile_.get(), fmt::format("{:.4f} {} {}\n", now.count(), direction, line));
    }
}

} // namespace rankdbg::mi

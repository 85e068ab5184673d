// Owns one GDB process and matches its results to commands. Every command ends exactly once: with its
// result, with GDB's error, or with the news that GDB is gone.
#pragma once

#include "io/streams.hpp"
#include "mi/command.hpp"
#include "mi/record.hpp"

#include <map>

namespace rankdbg::mi {

struct Reply {
    Value fields;
    std::string console; // what the command printed
    std::string log;     // its warnings
};

template <class Decode>
auto decoded(Task<Result<Reply>> reply, Decode decode) -> Task<Result<decltype(decode(Reply{}))>> {
    const auto result = co_await reply;
    co_return result.map(decode);
}

inline Task<Result<>> done(Task<Result<Reply>> reply) {
    return decoded(std::move(reply), [](const Reply&) {});
}

class Connection {
public:
    struct Listener {
        std::function<void(const Value&)> onAsync;
        std::function<void(const std::string& reason)> onEnd;
    };

    // With a log file, every line in either direction is appended to it.
    Connection(io::Loop& loop, const std::string& program, const std::optional<std::string>& logFile,
               Listener listener);

    // `lateError` hears of a command that GDB first accepted and then could not carry out.
    Task<Result<Reply>> send(const Command& command, std::function<void(const Error&)> lateError = {});
    // For a command that some GDBs carry out and never answer. It is done when the next one is answered.
    Task<Result<Reply>> sendExpectingSilence(const Command& command);
    // What one line for GDB's own prompt printed, without the last line break.
    Task<Result<std::string>> console(std::string line, std::optional<Context> context = {});
    // Known before any other command is answered. It is 0 for a GDB older than 9, which cannot tell.
    [[nodiscard]] std::optional<int> majorVersion() const { return majorVersion_; }
    [[nodiscard]] bool hasPythonFunctions() const { return hasPythonFunctions_; }
    void kill();
    void giveUpIfSuspended(io::Duration limit, int looks = 0);

private:
    struct Pending {
        Promise<Result<Reply>> promise;
        std::function<void(const Error&)> lateError;
    };

    Task<> askAbilities();
    void readLine(std::string_view line);
    void finish(Record record);
    void end(const std::string& reason);
    void log(std::string_view direction, std::string_view line);

    Listener listener_;
    io::Timer watchdog_;
    io::Fd logFile_;
    io::Fd library_; // for LD_PRELOAD, which cannot hold a path with a space
    io::LineSplitter lines_;
    std::optional<io::Writer> input_;
    std::optional<io::Reader> output_;
    std::optional<int> pid_;
    std::optional<std::string> endReason_;
    std::optional<int> majorVersion_;
    bool hasPythonFunctions_ = false;
    std::map<int, Pending> pending_;
    int nextToken_ = 1;
    int lastToken_ = 0;
    std::function<void(const Error&)> lastLateError_;
    std::string console_;
    std::string log_;
    std::string noise_; // the last line that was not MI: all that a GDB says when it cannot start
};

} // namespace rankdbg::mi

// All that a report knows. The JSON file is this struct, and every other format is drawn from it.
#pragma once

#include "session/snapshot/snapshot.hpp"

namespace rankdbg::cli::report {

using session::Occasion;
using session::Snapshot;

constexpr std::string_view formatName = "rankdbg-report";
constexpr int formatVersion = 1;

BOOST_DEFINE_ENUM_CLASS(Outcome, Unfinished, Fine, CommandFailed, NotStarted, Crash, Deadlock, Timeout,
                        TimeLimit, Terminated, Finding)

struct Conclusion {
    Outcome outcome = Outcome::Unfinished;
    std::string headline;
    std::vector<std::string> details;
};
BOOST_DESCRIBE_STRUCT(Conclusion, (), (outcome, headline, details))

// An `assert` of the script, or any other of its commands that failed.
struct Check {
    std::string command;
    std::optional<std::string> origin; // "run.rankdbg:12"
    int runs = 0;
    int failures = 0;
    std::optional<std::string> message; // of the first failure
    std::optional<ErrorKind> errorKind;

    [[nodiscard]] std::string title() const { return origin ? *origin + ": " + command : command; }
};
BOOST_DESCRIBE_STRUCT(Check, (), (command, origin, runs, failures, message, errorKind))

// Seconds count from the start of the session.
struct Entry {
    double seconds = 0;
    Event event;
};
BOOST_DESCRIBE_STRUCT(Entry, (), (seconds, event))

struct Moment {
    double seconds = 0;
    Snapshot snapshot;
};
BOOST_DESCRIBE_STRUCT(Moment, (), (seconds, snapshot))

// The end of a stream of events.
template <class T>
struct Tail {
    std::int64_t dropped = 0;
    std::vector<T> last;
    BOOST_DESCRIBE_CLASS(Tail, (), (dropped, last), (), ())
};

struct Report {
    std::string format{formatName};
    int version = formatVersion;
    std::string writer = "rankdbg " RANKDBG_VERSION;
    Conclusion verdict;
    std::optional<int> exitStatus;     // absent until the session has ended
    std::optional<std::string> signal; // that ended the session
    bool timedOut = false;
    bool timeLimitReached = false;

    std::string command;
    std::string folder;
    std::string host;
    std::string started;
    double seconds = 0;
    std::optional<event::Job> job;
    std::optional<event::Ready> ready;

    Groups<RankStatus> status;
    Groups<Failure> failures;
    std::optional<event::Diagnosis> diagnosis; // the latest
    std::vector<event::Finding> findings;
    std::vector<std::string> limits; // what the checks had to leave out
    std::vector<Check> checks;
    std::vector<BreakpointInfo> breakpoints;
    std::vector<Moment> snapshots;
    Tail<event::Watch> watches;
    Tail<event::Trace> traces;
    Tail<event::Output> output;
    Tail<Entry> log;
    std::vector<SourceText> sources;
    std::optional<std::vector<Variable>> environment;

    // The latest of the most telling ones, or null.
    [[nodiscard]] const Moment* mainSnapshot() const;
    [[nodiscard]] const SourceText* source(const std::optional<std::string>& path) const;
    // The lines around a place. Nothing if its file is not in the report.
    [[nodiscard]] std::optional<SourceText> excerpt(const Place& place, int around) const;
};
BOOST_DESCRIBE_STRUCT(Report, (),
                      (format, version, writer, verdict, exitStatus, signal, timedOut, timeLimitReached,
                       command, folder, host, started, seconds, job, ready, status, failures, diagnosis,
                       checks, breakpoints, snapshots, watches, traces, output, log, sources, environment,
                       findings, limits))

// Each rank's state in a snapshot, where the ranks that were halted for it count as stopped.
Groups<RankStatus> statesOf(const Snapshot& snapshot);

// verdict.cpp
Conclusion conclude(const Report& report);

// json.cpp
std::string toJson(const Report& report);
std::string toJsonLine(const Snapshot& snapshot);
Result<Report> fromJson(std::string_view text);

std::string toText(const Report& report);
std::string toHtml(const Report& report);
std::string toJunit(const Report& report);

} // namespace rankdbg::cli::report

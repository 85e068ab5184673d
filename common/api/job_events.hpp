// What the session tells its clients of the job. `name` is the "type" field of their JSON.
#pragma once

#include "api/answers.hpp"

namespace rankdbg {

BOOST_DEFINE_ENUM_CLASS(JobState, Pending, Running, Ended)
BOOST_DEFINE_ENUM_CLASS(Severity, Info, Warning, Error)

struct BreakpointInfo {
    BreakpointId number;
    std::string location;
    RankSet ranks; // a temporary breakpoint loses each rank that hits it
    std::optional<std::string> condition;
    std::optional<StopMode> stop; // absent: the session's default
    bool enabled = true;
    bool temporary = false;
    Answers<BreakpointPlace> groups; // where it is on each rank, or pending; with hits in a listing
    BreakpointKind kind = BreakpointKind::Breakpoint;
    std::vector<std::string> expressions; // what a tracepoint logs
    std::optional<Access> access;
    std::optional<int> ignore; // the count that was last set for all its ranks, however many are used up
};
BOOST_DESCRIBE_STRUCT(BreakpointInfo, (),
                      (number, location, ranks, condition, stop, enabled, temporary, groups, kind,
                       expressions, access, ignore))

namespace event {

struct Hello {
    static constexpr std::string_view name = "hello";
    int protocol = 1;
};
BOOST_DESCRIBE_STRUCT(Hello, (), (protocol))

struct Job {
    static constexpr std::string_view name = "job";
    std::string scheduler; // "local" without one
    std::string id;
    JobState state = JobState::Pending;
    std::optional<std::string> reason;        // the scheduler's own word for why it waits or ended
    std::optional<std::string> explanation;   // the reason in plain words
    std::optional<std::string> expectedStart; // as the scheduler writes it
    std::optional<int> secondsLeft;
    std::optional<std::string> outputFile;
    bool operator==(const Job&) const = default;
};
BOOST_DESCRIBE_STRUCT(Job, (),
                      (scheduler, id, state, reason, explanation, expectedStart, secondsLeft, outputFile))

struct Progress {
    static constexpr std::string_view name = "progress";
    int attached = 0;
    int total = 0;
};
BOOST_DESCRIBE_STRUCT(Progress, (), (attached, total))

// Every debugged rank is attached. The stops with reason "start" follow.
struct Ready {
    static constexpr std::string_view name = "ready";
    RankSet ranks;
    int size = 0; // of MPI_COMM_WORLD
    Groups<Label> hosts;
};
BOOST_DESCRIBE_STRUCT(Ready, (), (ranks, size, hosts))

struct Running {
    static constexpr std::string_view name = "running";
    RankSet ranks;
};
BOOST_DESCRIBE_STRUCT(Running, (), (ranks))

struct Stopped {
    static constexpr std::string_view name = "stopped";
    RankSet ranks;
    Stop stop;
};
BOOST_DESCRIBE_STRUCT(Stopped, (), (ranks, stop))

struct Exited {
    static constexpr std::string_view name = "exited";
    RankSet ranks;
    Exit exit;
};
BOOST_DESCRIBE_STRUCT(Exited, (), (ranks, exit))

struct Lost {
    static constexpr std::string_view name = "lost";
    RankSet ranks;
    std::string reason;
};
BOOST_DESCRIBE_STRUCT(Lost, (), (ranks, reason))

// No ranks: it came from the launcher, a wrapper script or a process before MPI_Init.
struct Output {
    static constexpr std::string_view name = "output";
    RankSet ranks;
    Stream stream = Stream::Stdout;
    std::string text;
};
BOOST_DESCRIBE_STRUCT(Output, (), (ranks, stream, text))

// New values for the ranks in groups; the other ranks keep theirs.
struct Watch {
    static constexpr std::string_view name = "watch";
    WatchId number;
    std::string expression;
    Answers<ValueText> groups;
    std::optional<std::string> format;
    std::optional<bool> calls; // it may call the program's functions
};
BOOST_DESCRIBE_STRUCT(Watch, (), (number, expression, groups, format, calls))

// All that goes with the latest stops and exits has been sent: `stopped`, `exited`, `lost`, `watch`.
struct Settled {
    static constexpr std::string_view name = "settled";
};
BOOST_DESCRIBE_STRUCT(Settled, (), ())

// What ranks logged the nth time that they passed a tracepoint.
struct Trace {
    static constexpr std::string_view name = "trace";
    BreakpointId number;
    std::int64_t hit = 0;
    Answers<ValueText> groups;
};
BOOST_DESCRIBE_STRUCT(Trace, (), (number, hit, groups))

// The whole list, whenever it changes.
struct Breakpoints {
    static constexpr std::string_view name = "breakpoints";
    std::vector<BreakpointInfo> breakpoints;
};
BOOST_DESCRIBE_STRUCT(Breakpoints, (), (breakpoints))

// Sent when ready, and whenever one of them changes.
struct Settings {
    static constexpr std::string_view name = "settings";
    RankSet focus;
    StopMode stop = StopMode::All;
    std::vector<WatchId> watches;
};
BOOST_DESCRIBE_STRUCT(Settings, (), (focus, stop, watches))

struct Notice {
    static constexpr std::string_view name = "notice";
    Severity severity = Severity::Info;
    std::string text;
};
BOOST_DESCRIBE_STRUCT(Notice, (), (severity, text))

// What ssh asks of the user on the way to a remote session. It replaces an earlier question.
struct Question {
    static constexpr std::string_view name = "question";
    int number = 0;
    std::string text;
    bool secret = true; // the answer must not be shown
};
BOOST_DESCRIBE_STRUCT(Question, (), (number, text, secret))

} // namespace event
} // namespace rankdbg

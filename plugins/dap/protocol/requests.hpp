// The arguments of the editor's requests, with the protocol's own names.
// A number, a string or a struct is required unless it is a std::optional. All else may be left out.
#pragma once

#include "dap/protocol/configuration.hpp"

#include <cstdint>

namespace rankdbg::dap {

using Number = std::optional<int>;

struct Source {
    Text name, path;
    Number sourceReference;
    Text presentationHint;
    bool operator==(const Source&) const = default;
};
BOOST_DESCRIBE_STRUCT(Source, (), (name, path, sourceReference, presentationHint))

// A line, function or data breakpoint: each has one of `line`, `name` and `dataId`.
struct WantedBreakpoint {
    Number line;
    Text name, dataId, condition, hitCondition, logMessage, mode, accessType;
    bool operator==(const WantedBreakpoint&) const = default;
};
BOOST_DESCRIBE_STRUCT(WantedBreakpoint, (),
                      (line, name, dataId, condition, hitCondition, logMessage, mode, accessType))

namespace request {

struct Initialize {
    Text pathFormat;
    bool linesStartAt1 = true;
    bool columnsStartAt1 = true;
    bool supportsProgressReporting = false;
    bool supportsInvalidatedEvent = false;
};
BOOST_DESCRIBE_STRUCT(Initialize, (),
                      (pathFormat, linesStartAt1, columnsStartAt1, supportsProgressReporting,
                       supportsInvalidatedEvent))

struct Restart {
    std::optional<Configuration> arguments;
};
BOOST_DESCRIBE_STRUCT(Restart, (), (arguments))

struct Cancel {
    Number requestId;
    Text progressId;
};
BOOST_DESCRIBE_STRUCT(Cancel, (), (requestId, progressId))

// Also for setFunctionBreakpoints and setDataBreakpoints, which have no source.
struct SetBreakpoints {
    std::optional<Source> source;
    std::vector<WantedBreakpoint> breakpoints;
    std::vector<int> lines; // the older form
};
BOOST_DESCRIBE_STRUCT(SetBreakpoints, (), (source, breakpoints, lines))

struct SetExceptionBreakpoints {
    Words filters;
};
BOOST_DESCRIBE_STRUCT(SetExceptionBreakpoints, (), (filters))

struct DataBreakpointInfo {
    std::string name;
    Number variablesReference, frameId;
};
BOOST_DESCRIBE_STRUCT(DataBreakpointInfo, (), (name, variablesReference, frameId))

// continue, next, stepIn and stepOut
struct Move {
    int threadId = 0;
    bool singleThread = false;
};
BOOST_DESCRIBE_STRUCT(Move, (), (threadId, singleThread))

struct Pause {
    Number threadId;
};
BOOST_DESCRIBE_STRUCT(Pause, (), (threadId))

struct StackTrace {
    int threadId = 0;
    Number startFrame, levels;
};
BOOST_DESCRIBE_STRUCT(StackTrace, (), (threadId, startFrame, levels))

struct ExceptionInfo {
    int threadId = 0;
};
BOOST_DESCRIBE_STRUCT(ExceptionInfo, (), (threadId))

struct ReadSource {
    Number sourceReference;
    std::optional<Source> source;
};
BOOST_DESCRIBE_STRUCT(ReadSource, (), (sourceReference, source))

struct Scopes {
    int frameId = 0;
};
BOOST_DESCRIBE_STRUCT(Scopes, (), (frameId))

struct Variables {
    int variablesReference = 0;
    Number start, count;
};
BOOST_DESCRIBE_STRUCT(Variables, (), (variablesReference, start, count))

struct SetVariable {
    int variablesReference = 0;
    std::string name, value;
};
BOOST_DESCRIBE_STRUCT(SetVariable, (), (variablesReference, name, value))

struct SetExpression {
    std::string expression, value;
    Number frameId;
};
BOOST_DESCRIBE_STRUCT(SetExpression, (), (expression, value, frameId))

struct Evaluate {
    std::string expression;
    Number frameId;
    Text context;
};
BOOST_DESCRIBE_STRUCT(Evaluate, (), (expression, frameId, context))

struct Completions {
    std::string text;
    int column = 0;
};
BOOST_DESCRIBE_STRUCT(Completions, (), (text, column))

// rankdbg/answer
struct Answer {
    int number = 0;
    Text text; // absent: the user has cancelled
};
BOOST_DESCRIBE_STRUCT(Answer, (), (number, text))

// rankdbg/set
struct Choose {
    Text focus, stop, step;
};
BOOST_DESCRIBE_STRUCT(Choose, (), (focus, stop, step))

// rankdbg/ranks
struct Ranks {
    bool stacks = true;
};
BOOST_DESCRIBE_STRUCT(Ranks, (), (stacks))

struct ConfigurationDone {};
struct Threads {};
struct End {}; // disconnect and terminate
struct Why {};

} // namespace request

using Arguments =
    std::variant<request::Initialize, Configuration, request::ConfigurationDone, request::Restart,
                 request::Cancel, request::End, request::SetBreakpoints, request::SetExceptionBreakpoints,
                 request::DataBreakpointInfo, request::Move, request::Pause, request::Threads,
                 request::StackTrace, request::ExceptionInfo, request::ReadSource, request::Scopes,
                 request::Variables, request::SetVariable, request::SetExpression, request::Evaluate,
                 request::Completions, request::Answer, request::Choose, request::Ranks, request::Why>;

// What a response repeats of its request.
struct Ticket {
    std::int64_t seq = 0;
    std::string command;
};

} // namespace rankdbg::dap

// The bodies of responses and events, with the protocol's own names. An absent std::optional is left out.
#pragma once

#include "dap/protocol/requests.hpp"

#include <string_view>

namespace rankdbg::dap {

struct Breakpoint {
    Number id;
    bool verified = false;
    Number line;
    Text message, reason;
    std::optional<Source> source; // only where the editor did not name it
    bool operator==(const Breakpoint&) const = default;
};
BOOST_DESCRIBE_STRUCT(Breakpoint, (), (id, verified, line, message, reason, source))

struct Thread {
    int id = 0;
    std::string name;
};
BOOST_DESCRIBE_STRUCT(Thread, (), (id, name))

struct StackFrame {
    int id = 0;
    std::string name;
    std::optional<Source> source;
    int line = 0;
    int column = 0;
    Text presentationHint;
};
BOOST_DESCRIBE_STRUCT(StackFrame, (), (id, name, source, line, column, presentationHint))

struct Scope {
    std::string name;
    int variablesReference = 0;
    Text presentationHint;
    bool expensive = false;
};
BOOST_DESCRIBE_STRUCT(Scope, (), (name, variablesReference, presentationHint, expensive))

struct Hint {
    Words attributes;
};
BOOST_DESCRIBE_STRUCT(Hint, (), (attributes))

struct Row {
    std::string name, value;
    int variablesReference = 0;
    Text evaluateName;
    std::optional<Hint> presentationHint;
};
BOOST_DESCRIBE_STRUCT(Row, (), (name, value, variablesReference, evaluateName, presentationHint))

// It has no `start`, which VS Code counts from 0 and the protocol from 1.
struct Completion {
    std::string label;
    int length = 0; // of the text before the cursor that it replaces
    Text text;      // what it puts there, if not the whole label
};
BOOST_DESCRIBE_STRUCT(Completion, (), (label, length, text))

// A frame of the merged stacks, or ranks that have no stack.
struct Branch {
    std::string name, ranks;
    int count = 0;
    std::string kind; // a frame's kind or the ranks' state
    std::optional<Source> source;
    Number line;
    std::vector<Branch> children;
};
BOOST_DESCRIBE_STRUCT(Branch, (), (name, ranks, count, kind, source, line, children))

struct Filter {
    std::string_view filter, label, description;
    bool byDefault = true;
};

namespace body {

struct None {};
struct Capabilities {
    std::vector<Filter> filters;
};

struct Breakpoints {
    std::vector<Breakpoint> breakpoints;
};
BOOST_DESCRIBE_STRUCT(Breakpoints, (), (breakpoints))

// Without a dataId, which is then null.
struct DataBreakpointInfo {
    Text dataId;
    std::string description;
};

struct Continue {
    bool allThreadsContinued = false;
};
BOOST_DESCRIBE_STRUCT(Continue, (), (allThreadsContinued))

struct Threads {
    std::vector<Thread> threads;
};
BOOST_DESCRIBE_STRUCT(Threads, (), (threads))

struct StackTrace {
    std::vector<StackFrame> stackFrames;
    int totalFrames = 0;
};
BOOST_DESCRIBE_STRUCT(StackTrace, (), (stackFrames, totalFrames))

struct ExceptionInfo {
    std::string exceptionId, description;
    std::string breakMode = "always";
};
BOOST_DESCRIBE_STRUCT(ExceptionInfo, (), (exceptionId, description, breakMode))

struct Content {
    std::string content;
};
BOOST_DESCRIBE_STRUCT(Content, (), (content))

struct Scopes {
    std::vector<Scope> scopes;
};
BOOST_DESCRIBE_STRUCT(Scopes, (), (scopes))

struct Variables {
    std::vector<Row> variables;
};
BOOST_DESCRIBE_STRUCT(Variables, (), (variables))

struct Assigned {
    std::string value;
    int variablesReference = 0;
};
BOOST_DESCRIBE_STRUCT(Assigned, (), (value, variablesReference))

struct Evaluated {
    std::string result;
    int variablesReference = 0;
};
BOOST_DESCRIBE_STRUCT(Evaluated, (), (result, variablesReference))

struct Completions {
    std::vector<Completion> targets;
};
BOOST_DESCRIBE_STRUCT(Completions, (), (targets))

struct Ranks {
    std::string ranks, focus, stop, step;
    std::vector<Branch> branches;
};
BOOST_DESCRIBE_STRUCT(Ranks, (), (ranks, focus, stop, step, branches))

struct Why {
    std::string verdict, text;
};
BOOST_DESCRIBE_STRUCT(Why, (), (verdict, text))

} // namespace body

using Body =
    std::variant<body::None, body::Capabilities, body::Breakpoints, body::DataBreakpointInfo, body::Continue,
                 body::Threads, body::StackTrace, body::ExceptionInfo, body::Content, body::Scopes,
                 body::Variables, body::Assigned, body::Evaluated, body::Completions, body::Ranks, body::Why>;

// The bodies of events.
namespace news {

struct Stopped {
    std::string reason;
    int threadId = 0;
    bool allThreadsStopped = false;
    bool preserveFocusHint = false;
    Text description, text;
    std::optional<std::vector<int>> hitBreakpointIds;
};
BOOST_DESCRIBE_STRUCT(Stopped, (),
                      (reason, threadId, allThreadsStopped, preserveFocusHint, description, text,
                       hitBreakpointIds))

struct Continued {
    int threadId = 0;
    bool allThreadsContinued = false;
};
BOOST_DESCRIBE_STRUCT(Continued, (), (threadId, allThreadsContinued))

struct Thread {
    std::string reason;
    int threadId = 0;
};
BOOST_DESCRIBE_STRUCT(Thread, (), (reason, threadId))

struct Output {
    std::string category, output;
};
BOOST_DESCRIBE_STRUCT(Output, (), (category, output))

struct BreakpointChanged {
    Breakpoint breakpoint;
    std::string reason = "changed";
};
BOOST_DESCRIBE_STRUCT(BreakpointChanged, (), (breakpoint, reason))

// progressStart, progressUpdate and progressEnd
struct Progress {
    std::string progressId;
    Text title, message;
    Number percentage;
    std::optional<bool> cancellable;
};
BOOST_DESCRIBE_STRUCT(Progress, (), (progressId, title, message, percentage, cancellable))

struct Invalidated {
    Words areas;
};
BOOST_DESCRIBE_STRUCT(Invalidated, (), (areas))

struct Exited {
    int exitCode = 0;
};
BOOST_DESCRIBE_STRUCT(Exited, (), (exitCode))

struct Question {
    int number = 0;
    std::string text;
    bool secret = true;
};
BOOST_DESCRIBE_STRUCT(Question, (), (number, text, secret))

} // namespace news

using News =
    std::variant<body::None, news::Stopped, news::Continued, news::Thread, news::Output,
                 news::BreakpointChanged, news::Progress, news::Invalidated, news::Exited, news::Question>;

} // namespace rankdbg::dap

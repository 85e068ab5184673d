// One function for each of the editor's requests. The adapter has checked that the request may come now.
#pragma once

#include "dap/session/lifecycle.hpp"

namespace rankdbg::dap {

struct Call {
    Context& context;
    Lifecycle& lifecycle;
    std::string_view command; // some requests share their arguments' type
};

// running.cpp
Task<Reply> handle(Call call, const request::Initialize& arguments);
Task<Reply> handle(Call call, Configuration arguments);
Task<Reply> handle(Call call, request::ConfigurationDone arguments);
Task<Reply> handle(Call call, const request::Restart& arguments);
Task<Reply> handle(Call call, request::Move arguments);
Task<Reply> handle(Call call, request::Pause arguments);
// Returns at once; the stop comes as an event.
Task<SharedResult> resume(Context& context, Request request);

// breaking.cpp
Task<Reply> handle(Call call, request::SetBreakpoints arguments);
Task<Reply> handle(Call call, request::SetExceptionBreakpoints arguments);
Task<Reply> handle(Call call, request::DataBreakpointInfo arguments);

// stacks.cpp
Task<Reply> handle(Call call, request::Threads arguments);
Task<Reply> handle(Call call, request::StackTrace arguments);
Task<Reply> handle(Call call, request::ExceptionInfo arguments);
Task<Reply> handle(Call call, request::ReadSource arguments);
Task<Reply> handle(Call call, request::Scopes arguments);

// variables.cpp
Task<Reply> handle(Call call, request::Variables arguments);
Task<Reply> handle(Call call, request::SetVariable arguments);
Task<Reply> handle(Call call, request::SetExpression arguments);
// The expression of a row that is a variable or a part of one.
Result<std::string> expressionOf(const Reference& owner, const std::string& name);
Row rowFor(Frames& frames, FrameAt frame, std::string name, const Result<ValueText>& answer,
           const std::string& expression);
// A row that is no variable.
Row fact(std::string name, std::string value, int reference = 0);
std::string valueText(const Result<ValueText>& answer);

// globals.cpp
// The modules, the files and namespaces that have global variables, or the variables of one of those.
Task<Result<std::vector<Row>>> globalRows(Context& context, int id, Reference scope);

// watches.cpp
Task<Reply> handle(Call call, request::Evaluate arguments);
std::vector<Row> comparisonRows(Frames& frames, const Reference& comparison);

// console.cpp
Task<Reply> runCommand(Call call, request::Evaluate arguments);
Task<Reply> handle(Call call, request::Completions arguments);

// ranks.cpp
Task<Reply> handle(Call call, request::Ranks arguments);
Task<Reply> handle(Call call, request::Choose arguments);
Task<Reply> handle(Call call, request::Why arguments);
Task<std::vector<Row>> mpiRows(Context& context, Rank rank);

// For a handler that has nothing to wait for.
inline Task<Reply> now(Reply reply) {
    const Promise<Reply> promise;
    promise.resolve(std::move(reply));
    return promise.task();
}

} // namespace rankdbg::dap

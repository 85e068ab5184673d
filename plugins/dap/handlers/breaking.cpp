#include "dap/handlers/handlers.hpp"
#include "dap/stops/stop_reasons.hpp"

namespace rankdbg::dap {

using Of = BreakpointList::Of;

Task<Reply> handle(Call call, request::SetBreakpoints arguments) {
    Context& context = call.context;
    BreakpointList list{call.command == "setDataBreakpoints" ? Of::Data : Of::Functions};
    if (call.command == "setBreakpoints") {
        list = {Of::Lines, arguments.source.value_or(Source())};
        if (const auto path = context.sources.jobPath(list.source); !path) {
            co_return fail(path.error());
        }
        for (const int line : arguments.breakpoints.empty() ? arguments.lines : std::vector<int>()) {
            arguments.breakpoints.push_back({line});
        }
    }
    // The session takes a breakpoint and its count in two requests, and a rank that hit it in between would
    // stop too early. An interrupt would end a script, though.
    RankSet held;
    if (context.editorBreakpoints.addsCount(list, arguments.breakpoints) && context.scriptsUnderWay == 0) {
        held = co_await context.stops.hold();
    }
    body::Breakpoints body;
    body.breakpoints =
        co_await context.editorBreakpoints.replace(list, arguments.breakpoints, call.lifecycle.hasRanks());
    context.stops.release(held);
    co_return body;
}

Task<Reply> handle(Call call, request::SetExceptionBreakpoints arguments) {
    Context& context = call.context;
    context.stops.filters = {arguments.filters.begin(), arguments.filters.end()};
    const BreakpointList list{Of::Throws};
    const std::vector<WantedBreakpoint> wanted(context.stops.filters.count("throw"));
    const auto throws = co_await context.editorBreakpoints.replace(list, wanted, call.lifecycle.hasRanks());
    body::Breakpoints body;
    for (const auto& name : arguments.filters) {
        const bool known = std::ranges::count(exceptionFilters(), name, &Filter::filter) > 0;
        body.breakpoints.push_back(
            name == "throw"
                ? throws.front()
                : Breakpoint{.verified = known, .message = known ? Text() : "There is no such filter."});
    }
    co_return body;
}

Task<Reply> handle(Call call, request::DataBreakpointInfo arguments) {
    Frames& frames = call.context.frames;
    const auto owner =
        arguments.variablesReference.value_or(0) != 0 ? arguments.variablesReference : Number();
    const auto frame = co_await frames.frame(owner ? owner : arguments.frameId);
    if (!frame) {
        co_return fail(frame.error());
    }
    const auto expression = owner ? expressionOf(*frames.find(*owner), arguments.name) : arguments.name;
    body::DataBreakpointInfo body{.description = expression ? *expression : expression.error().message};
    if (expression) {
        body.dataId = dataId(frames.idOf(*frame), *expression);
    }
    co_return body;
}

} // namespace rankdbg::dap

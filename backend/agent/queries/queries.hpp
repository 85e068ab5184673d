// One function for each query of wire::QueryTable. QueryFanOut picks it by the query's type.
//
// A query is for one rank, or for all the asked ranks of one GDB. It gives the rank's answer, or findings if
// it has more to give. An error becomes the answer of those ranks.
#pragma once

#include "agent/stack/thread_list.hpp"
#include "wire/findings.hpp"

namespace rankdbg::agent {

using wire::Findings;

struct AskedRank {
    DebuggedRank& rank;
    Viewpoint at;

    [[nodiscard]] Task<Result<Selection>> frame() const { return frameAt(rank, at); }
    template <class T>
    [[nodiscard]] Answers<T> answers(T answer) const {
        return {{RankSet(rank.rank()), std::move(answer)}};
    }
    [[nodiscard]] Variable variable(std::string name, Result<ValueText> value) const {
        return {std::move(name), {{RankSet(rank.rank()), std::move(value)}}};
    }
};

struct AskedGdb {
    std::vector<DebuggedRank*> ranks; // never empty
    Viewpoint at;
    int query = 0;          // the session's number for it
    std::size_t onNode = 0; // how many ranks are asked, in all the GDBs
};

// What `work` finds of the expression, in the frame that the request names.
template <class T>
Task<Result<T>> inFrame(AskedRank asked, std::string expression, std::function<T(Frames&)> work) {
    const auto frame = co_await asked.frame();
    if (!frame) {
        co_return fail(frame.error());
    }
    const auto how = asked.rank.evaluator().inLanguageOf(expression, Evaluation::in(*frame));
    co_return co_await asked.rank.evaluator().inFrame(how, work);
}

// stack_queries.cpp
Task<Result<Backtrace>> answer(AskedRank asked, command::Where query);
Task<Result<SelectedFrame>> answer(AskedRank asked, command::SelectFrame query);
Task<Result<ThreadList>> answer(AskedRank asked, command::ListThreads query);
Task<Result<SelectedThread>> answer(AskedRank asked, command::SelectThread query);
// value_queries.cpp
Task<Result<ValueText>> answer(AskedRank asked, wire::query::Evaluate query);
Task<Result<Findings<CodePlace>>> answer(AskedRank asked, command::Locals query);
Task<Result<Findings<CodePlace>>> answer(AskedRank asked, command::Inspect query);
// array_queries.cpp
Task<Result<ArraySummary>> answer(AskedRank asked, command::Stats query);
Task<Result<ArraySection>> answer(AskedRank asked, command::Slice query);
Task<Result<wire::answer::ArrayPiece>> answer(AskedRank asked, wire::query::ReadArray query);
// expansion.cpp
Task<Result<Findings<PageExtent>>> answer(AskedRank asked, command::Expand query);
// module_queries.cpp
Task<Result<Findings<Done>>> answer(AskedRank asked, command::ListModules query);
// listing_queries.cpp
Task<Result<ValueText>> answer(AskedRank asked, wire::query::Listing query);
// name_queries.cpp
Task<Result<CodePlace>> answer(AskedRank asked, wire::query::Locate query);
Task<Result<Findings<Done>>> answer(AskedRank asked, wire::query::Complete query);
Task<Result<Findings<Done>>> answer(AskedRank asked, command::ListSources query);
Task<Result<Findings<Done>>> answer(AskedRank asked, wire::query::ListLibraries query);
Task<Result<wire::answer::SourceCopies>> answer(AskedRank asked, wire::query::CopySources query);
// The names are the functions' locations, as `break` takes them.
Task<Result<Findings<Done>>> answer(AskedRank asked, command::BreakMatching query);
// heap_queries.cpp
Task<Result<HeapUse>> answer(AskedRank asked, command::ShowHeap query);
Task<Result<ValueText>> answer(AskedRank asked, command::DescribeBlock query);
Task<Result<HeapUse>> answer(AskedRank asked, command::FindLeaks query);
Task<Result<Done>> answer(AskedRank asked, wire::query::SetSuppressions query);
// environment.cpp
Task<Result<Findings<Done>>> answer(AskedRank asked, command::Environment query);
// breakpoint_queries.cpp
Task<Result<Findings<wire::answer::BreakpointSet>>> answer(AskedGdb asked, wire::query::SetBreakpoint query);
Task<Result<Findings<Done>>> answer(AskedGdb asked, wire::query::RemoveBreakpoint query);
Task<Result<BreakpointPlace>> answer(AskedRank asked, wire::query::DescribeBreakpoint query);
Task<Result<Done>> answer(AskedRank asked, command::Ignore query);
Task<Result<wire::answer::TraceState>> answer(AskedRank asked, wire::query::TakeTraces query);
// run_queries.cpp
Task<Result<Findings<wire::answer::Refusal>>> answer(AskedGdb asked, command::Resume query);
Task<Result<Done>> answer(AskedRank asked, command::Interrupt query);
// gdb_settings.cpp
Task<Result<ValueText>> answer(AskedGdb asked, command::Skip query);
Task<Result<ValueText>> answer(AskedGdb asked, command::Handle query);
// raw_gdb.cpp. The names say what had to be undone.
Task<Result<Findings<ValueText>>> answer(AskedGdb asked, command::RawGdb query);
// mpi/call_sampling.cpp. A rank without records gives no answer.
Task<Result<Findings<wire::answer::CallSample>>> answer(AskedRank asked, wire::query::SampleCalls query);
Task<Result<Findings<wire::answer::Pulse>>> answer(AskedRank asked, wire::query::FindStalled query);
Task<Result<Findings<Done>>> answer(AskedRank asked, wire::query::ReleaseHeld query);
Task<Result<GridPlace>> answer(AskedRank asked, command::ReadGrid query);

// The node has flushed the output before it asks the ranks.
inline Task<Result<Done>> answer(AskedGdb /*asked*/, wire::query::FlushOutput /*query*/) {
    co_return Done();
}

} // namespace rankdbg::agent

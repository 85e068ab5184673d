#include "agent/queries/inspection.hpp"

#include "agent/stack/thread_list.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

wire::Findings names(const DebuggedRank& rank, Result<std::vector<std::string>> found) {
    return found ? wire::Findings{.names = std::move(*found)} : failure(rank, found.error());
}

} // namespace

wire::Findings findingsOf(Rank rank, Answer answer) {
    return {.groups = {{RankSet(rank), std::move(answer)}}};
}

wire::Findings failure(const DebuggedRank& rank, const Error& error) {
    return findingsOf(rank.rank(), Answer::failure(error.message));
}

Task<wire::Findings> inspect(DebuggedRank& rank, command::Where query) {
    const auto selected = co_await rank.selection();
    if (!selected) {
        co_return failure(rank, selected.error());
    }
    const Stack& stack = *selected->stack;
    Answer answer{.cut = stack.cut() ? std::optional(true) : std::nullopt,
                  .frames = query.full ? stack.unfolded() : stack.frames(),
                  .level = query.full ? selected->context.frame : selected->level};
    answer.threads = co_await otherThreads(rank, query.full);
    co_return findingsOf(rank.rank(), std::move(answer));
}

Task<wire::Findings> inspect(DebuggedRank& rank, command::SelectFrame query) {
    const auto selected = co_await rank.selection();
    if (!selected) {
        co_return failure(rank, selected.error());
    }
    const auto last = static_cast<long>(selected->stack->frames().size()) - 1;
    const int from = query.level.value_or(selected->level);
    const auto level = static_cast<int>(std::clamp(long{from} + query.up, 0L, last));
    Answer answer{.place = selected->stack->placeAt(level), .level = level};
    if (from < 0 || from > last) {
        answer = Answer::failure(fmt::format("No frame at level {}: the levels are 0 to {}.", from, last));
    } else if (query.up != 0 && level == from) {
        answer =
            Answer::failure(query.up > 0 ? "This is the outermost frame." : "This is the innermost frame.");
    } else {
        rank.select(level);
    }
    co_return findingsOf(rank.rank(), std::move(answer));
}

Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::DescribeBreakpoint query) {
    const auto sites = rank.breakpoints().sites(query.id, rank.rank());
    Answer answer{.hits = rank.breakpoints().hits(query.id, rank.rank())};
    if (sites.empty()) {
        const auto* spec = rank.breakpoints().spec(query.id);
        answer.pending = spec == nullptr || hasPlace(spec->kind) ? std::optional(true) : std::nullopt;
    } else {
        // The first site with a line: a function's stub in the program has none.
        const auto withLine =
            std::ranges::find_if(sites, [](const auto& site) { return site.place.line.has_value(); });
        answer.place = (withLine != sites.end() ? *withLine : sites.front()).place;
        answer.note = rank.breakpoints().note(query.id, rank.rank());
    }
    co_return findingsOf(rank.rank(), std::move(answer));
}

Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::TakeTraces query) {
    co_return rank.traces().take(query.id, rank.rank());
}

Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::Locate query) {
    const auto found = co_await rank.gdb().insertBreakpoint(query.location, false);
    if (!found) {
        co_return failure(rank, found.error());
    }
    rank.gdb().deleteBreakpoint(found->number);
    for (const auto& site : found->sites) {
        if (site.at.place.line) {
            co_return findingsOf(rank.rank(), {.place = site.at.place});
        }
    }
    co_return failure(rank, Error{found->sites.empty() ? found->whyPending
                                                       : query.location + " has no debug information."});
}

Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::Complete query) {
    const auto selected = co_await rank.selection();
    if (!selected) {
        co_return failure(rank, selected.error());
    }
    co_return names(rank, co_await rank.gdb().complete(selected->context, query.text, query.location));
}

Task<wire::Findings> inspect(DebuggedRank& rank, command::ListSources /*query*/) {
    co_return names(rank, co_await rank.gdb().sourceFiles(rank.thread()));
}

} // namespace rankdbg::agent

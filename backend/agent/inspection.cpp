#include "agent/inspection.hpp"

#include "agent/thread_list.hpp"
#include "agent/value_printer.hpp"
#include "model/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

// GDB's own value serves for a scalar, and saves two commands.
Task<Answer> valueOf(DebuggedRank& rank, mi::Local local, Evaluation how) {
    if (local.value && local.type.find('&') == std::string::npos &&
        !(how.fortran &&
          (local.type.starts_with("PTR TO") || local.type == "int" || local.type.starts_with("void")))) {
        co_return valueAnswer(*local.value);
    }
    co_return co_await rank.evaluator().value(local.name, how);
}

Task<Answer> askGdb(DebuggedRank& rank, wire::query::Evaluate query, Evaluation how) {
    const auto text = rank.evaluator().withFacts(query.expression, how);
    if (query.want != wire::query::Want::Address) {
        const auto line = (query.want == wire::query::Want::Type ? "whatis " : "ptype ") + text;
        const auto type = co_await rank.gdb().runForUser(how.context, line);
        co_return type ? Answer{.value = std::string(trim(type->substr(type->find('=') + 1)))}
                       : Answer::failure(type.error().message);
    }
    auto value = co_await rank.gdb().evaluateFormatted(how.context, text, 'x');
    if (!value || !value->starts_with("0x")) {
        value = co_await rank.gdb().evaluateFormatted(how.context, '&' + text, 'x');
    }
    co_return value ? Answer{.value = *value} : Answer::failure(value.error().message);
}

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

Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::Evaluate query) {
    const auto selected = co_await rank.selection();
    if (!selected) {
        co_return failure(rank, selected.error());
    }
    auto how = selected->evaluation();
    how.calls = query.calls;
    how.format = query.format ? std::optional(query.format->front()) : std::nullopt;
    if (query.want == wire::query::Want::Type || query.want == wire::query::Want::WholeType ||
        query.want == wire::query::Want::Address) {
        co_return findingsOf(rank.rank(), co_await askGdb(rank, query, how));
    }
    if (query.want != wire::query::Want::Truth) {
        if (!how.fortran || std::ranges::all_of(query.expression, isNameChar)) {
            how.sharedAt = selected->stack->pointAt(selected->level);
        }
        co_return findingsOf(rank.rank(), co_await rank.evaluator().value(query.expression, how));
    }
    const auto truth = co_await rank.evaluator().truth(query.expression, how);
    co_return truth ? findingsOf(rank.rank(), {.value = *truth ? "true" : "false"})
                    : failure(rank, truth.error());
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

Task<wire::Findings> inspect(DebuggedRank& rank, command::Locals query) {
    auto selected = co_await rank.selection();
    if (!selected) {
        co_return failure(rank, selected.error());
    }
    if (query.frame) {
        if (*query.frame < 0 || *query.frame >= std::ssize(selected->stack->frames())) {
            co_return failure(rank, Error{fmt::format("No frame at level {}: the levels are 0 to {}.",
                                                      *query.frame, selected->stack->frames().size() - 1)});
        }
        selected->level = *query.frame;
        selected->context.frame = selected->stack->gdbFrame(*query.frame);
    }
    const Place& place = selected->stack->placeAt(selected->level);
    if (!place.line) {
        co_return failure(rank, Error{place.function.value_or("This frame") +
                                      " has no debug information. Compile it with -g, or go `up`."});
    }
    auto locals = co_await rank.gdb().locals(selected->context);
    if (!locals) {
        co_return failure(rank, locals.error());
    }
    auto findings = findingsOf(rank.rank(), {.place = {.function = place.function}});
    std::set<std::string> seen; // an inner block's variable hides an outer one's
    for (auto& local : *locals) {
        const bool wanted = query.scope == command::Scope::Both ||
                            local.argument == (query.scope == command::Scope::Arguments);
        const auto how = selected->evaluation();
        if (wanted && !(how.fortran && isArtificial(local.name)) && !local.name.ends_with("@entry") &&
            seen.insert(local.name).second) {
            const auto answer = co_await valueOf(rank, local, how);
            findings.variables.push_back({local.name, {{RankSet(rank.rank()), answer}}});
        }
    }
    co_return findings;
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

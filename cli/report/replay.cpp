#include "cli/report/replay.hpp"

#include "base/text.hpp"
#include "cli/report/wording.hpp"
#include "present/comparison.hpp"
#include "present/format.hpp"
#include "present/stack_tree.hpp"
#include "session/breakpoints/watches.hpp"
#include "syntax/commands/command_table.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::report {
namespace {

using event::CommandResult;

// The ranks that have no answer get the error.
template <class T>
Answers<T> completed(Answers<T> groups, const RankSet& ranks, const std::string& error) {
    Merger<Result<T>> merger;
    merger.add(ranks - ranksOf(groups), fail(ErrorKind::Unavailable, error));
    merger.add(std::move(groups));
    return merger.take();
}

template <class Reply>
CommandResult told(Reply reply, std::optional<std::string> message = {}) {
    return resultOf(Response<AnyReply>{.reply = std::move(reply), .message = std::move(message)});
}

template <class Reply>
CommandResult told(Response<Reply> response) {
    return resultOf(Result<Response<Reply>>(std::move(response)));
}

const Frame* selectedIn(const Result<Backtrace>& stack) {
    const auto level = static_cast<std::size_t>(stack ? stack->level : 0);
    return stack && level < stack->frames.size() ? &stack->frames[level] : nullptr;
}

constexpr const char* lostBefore = "It was lost before the report was written.";
constexpr const char* noStack = "The report has no stack of this rank.";

} // namespace

Replay::Replay(Report report, session::Emit emit) : report_(std::move(report)), emit_(std::move(emit)) {
    const auto* main = report_.mainSnapshot();
    snapshot_ =
        main != nullptr ? main->snapshot : Snapshot{.status = report_.status, .failures = report_.failures};
    if (report_.diagnosis && report_.diagnosis->verdict == Verdict::Deadlock) {
        snapshot_.diagnosis = report_.diagnosis;
    }
    states_ = statesOf(snapshot_);
    all_ = focus_ = ranksOf(states_);
}

void Replay::begin() const {
    if (report_.ready) {
        emit_(*report_.ready);
        announceSettings();
        emit_(event::Breakpoints{report_.breakpoints});
    }
    std::ranges::for_each(report_.traces.last, emit_);
    std::ranges::for_each(report_.output.last, emit_);
    std::ranges::for_each(report_.findings, emit_);
    auto stops = snapshot_.stops;
    std::ranges::stable_partition(stops, [](const auto& group) { return group.value.failure(); });
    for (const auto& [ranks, stop] : stops) {
        emit_(event::Stopped{ranks, stop});
    }
    for (const auto& [ranks, answer] : states_) {
        if (answer.state == RankState::Exited) {
            emit_(event::Exited{ranks, {answer.code, answer.signal}});
        } else if (answer.state == RankState::Lost) {
            emit_(event::Lost{ranks, lostBefore});
        } else if (answer.state == RankState::Running) {
            emit_(event::Running{ranks});
        }
    }
    std::ranges::for_each(snapshot_.watches, emit_);
    emit_(event::Settled{});
    if (snapshot_.diagnosis && snapshot_.diagnosis->verdict == Verdict::Deadlock) {
        emit_(*snapshot_.diagnosis);
    }
    emit_(event::Notice{report_.verdict.outcome == Outcome::Fine ? Severity::Info : Severity::Warning,
                        fmt::format("A saved report of {}. {}", report_.started, report_.verdict.headline)});
}

void Replay::announceSettings() const {
    event::Settings settings{focus_};
    for (const auto& watch : snapshot_.watches) {
        settings.watches.push_back(watch.number);
    }
    emit_(settings);
}

Result<RankSet> Replay::resolve(const std::string& set) const {
    return (trim(set) == "all" ? Result<RankSet>(all_) : RankSet::parse(set))
        .and_then([&](const RankSet& ranks) {
            return !ranks.empty() && (ranks - all_).empty()
                       ? Result<RankSet>(ranks)
                       : fail(ErrorKind::NotFound,
                              fmt::format("No such ranks as {}: the report has {}.", set, briefly(all_)));
        });
}

template <class Said>
CommandResult Replay::say(const std::optional<Said>& said) const {
    if (!said) {
        return resultOf(Error{"The report has no records of MPI calls.", ErrorKind::Unavailable});
    }
    emit_(*said);
    return CommandResult();
}

CommandResult Replay::answer(const Request& request) {
    const auto ranks = request.ranks ? resolve(*request.ranks) : focus_;
    if (!ranks) {
        return resultOf(ranks.error());
    }
    if (request.at.thread) {
        return resultOf(Error{"A report holds the variables of one thread of each rank. Leave `thread` out.",
                              ErrorKind::Unavailable});
    }
    if (!request.at.frame) {
        return answerFor(*ranks, request.command);
    }
    const auto selected = snapshot_.stacks;
    const auto frames = selectFrame(*ranks, {.level = request.at.frame});
    // A rank that lacks that frame must not answer from its selected one.
    removeRanks(snapshot_.stacks, ranksOf(errorsIn(frames.reply.groups)));
    auto result = answerFor(*ranks, request.command);
    snapshot_.stacks = selected;
    return result;
}

CommandResult Replay::answerFor(const RankSet& ranks, const Command& command) {
    const auto readOnly = resultOf(
        Error{"This is a saved report, where nothing can be run, changed or evaluated. It answers "
              "status, failures, findings, where, up, down, frame, list, info locals, print, compare, why "
              "and queues.",
              ErrorKind::ReadOnly});
    const Overloaded answers{
        [&](const command::Focus& focus) {
            return resultOf((focus.set ? resolve(*focus.set) : focus_).map([this](const RankSet& set) {
                focus_ = set;
                announceSettings();
                return respondWith("The focus is " + set.describe() + '.');
            }));
        },
        [&](const command::State&) { return told(state()); },
        [&](const command::Status&) { return told(reply::Statuses{onlyRanks(states_, ranks)}); },
        [&](const command::ListFailures&) {
            return told(reply::Failures{snapshot_.failures}, report_.verdict.headline);
        },
        [&](const command::ListFindings&) {
            const reply::FindingList list{report_.findings, report_.limits};
            return list.findings.empty() ? told(list, "The report has no findings.") : told(list);
        },
        [&](const command::Where& asked) {
            if (asked.locals) {
                return resultOf(
                    Error{"A report shows one frame's variables at a time. Use `up` and `info locals`.",
                          ErrorKind::ReadOnly});
            }
            const auto shown = asked.count ? shortenStacks(stacks(ranks), *asked.count) : stacks(ranks);
            return told(respond(reply::Stacks{completed(shown, ranks, noStack)}));
        },
        [&](const command::SelectFrame& how) { return told(selectFrame(ranks, how)); },
        [&](const command::Locals&) { return told(locals(ranks)); },
        [&](const command::Print& asked) {
            return asked.format ? readOnly : told(print(ranks, asked.expression));
        },
        [&](const command::Compare& asked) {
            return told(respond(compared(print(ranks, asked.expression).reply.groups)));
        },
        [&](const command::Display& asked) {
            if (asked.expression) {
                return CommandResult(readOnly);
            }
            std::ranges::for_each(snapshot_.watches, emit_);
            return CommandResult();
        },
        [&](const command::List& asked) { return asked.location ? readOnly : resultOf(list(ranks)); },
        [&](const command::ReadSource& asked) { return resultOf(source(asked.path)); },
        [&](const command::ListSources&) {
            std::vector<std::string> names(report_.sources.size());
            std::ranges::transform(report_.sources, names.begin(), &SourceText::path);
            return told(reply::Listing{.names = names});
        },
        [&](const command::ListFiles&) {
            std::vector<std::string> paths(report_.sources.size());
            std::ranges::transform(report_.sources, paths.begin(), &SourceText::path);
            return told(reply::Files{paths});
        },
        [&](const command::ListBreakpoints&) {
            return told(reply::Breakpoints{.breakpoints = report_.breakpoints});
        },
        [&](const command::Why&) { return say(snapshot_.diagnosis); },
        [&](const command::Queues& asked) { return asked.recent ? readOnly : say(snapshot_.queues); },
        [&](const command::Environment& asked) {
            if (asked.limits || !report_.environment) {
                return resultOf(
                    Error{"The report has no limits, and the environment only if it was written with "
                          "--report-env.",
                          ErrorKind::Unavailable});
            }
            auto variables = *report_.environment;
            std::erase_if(variables, [&](const Variable& variable) {
                return toLower(variable.name).find(toLower(asked.match.value_or(""))) == std::string::npos;
            });
            return told(reply::Listing{.variables = variables});
        },
        [](const command::Help& asked) { return resultOf(helpText(asked.topic).map(respondWith)); },
        [](const command::Quit&) { return CommandResult(); },
        [&](const auto&) { return CommandResult(readOnly); },
    };
    return std::visit(answers, command);
}

reply::State Replay::state() {
    const auto ready = report_.ready.value_or(event::Ready());
    reply::State state{.job = report_.job,
                       .ranks = all_,
                       .size = ready.size,
                       .hosts = ready.hosts,
                       .focus = focus_,
                       .groups = states_,
                       .stops = snapshot_.stops,
                       .frames = selectFrame(ranksOf(snapshot_.stops), {}).reply.groups,
                       .breakpoints = report_.breakpoints,
                       .watches = snapshot_.watches,
                       .findings = report_.findings.empty() ? std::nullopt : std::optional(report_.findings)};
    for (const auto& [ranks, status] : states_) {
        if (status.state == RankState::Lost) {
            state.lost.push_back({ranks, lostBefore});
        }
    }
    return state;
}

Answers<Backtrace> Replay::stacks(const RankSet& ranks) const {
    return onlyRanks(snapshot_.stacks, ranks);
}

Response<reply::FrameChoice> Replay::selectFrame(const RankSet& ranks, const command::SelectFrame& how) {
    Merger<Result<Backtrace>> kept;
    Merger<Result<SelectedFrame>> places;
    for (auto [those, stack] : snapshot_.stacks) {
        kept.add(those - ranks, stack);
        const int last = stack ? static_cast<int>(stack->frames.size()) - 1 : -1;
        const int from = how.level.value_or(stack ? stack->level : 0);
        if (from >= 0 && from <= last) {
            stack->level = static_cast<int>(std::clamp<long>(long{from} + how.up, 0, last));
            places.add(those & ranks, SelectedFrame{selectedIn(stack)->place, stack->level});
        }
        kept.add(those & ranks, stack);
    }
    snapshot_.stacks = kept.take();
    return respond(
        reply::FrameChoice{completed(places.take(), ranks, "The report has no such frame of this rank.")});
}

Response<reply::Locals> Replay::locals(const RankSet& ranks) const {
    std::vector<Variable> variables;
    Answers<CodePlace> answered;
    for (const auto& frame : snapshot_.frames) {
        RankSet here;
        for (const auto& [those, stack] : stacks(ranks & frame.ranks)) {
            here |= stack && std::ssize(stack->frames) - 1 - stack->level == frame.depth ? those : RankSet();
        }
        answered.push_back({here, CodePlace{{.function = frame.function}}});
        for (const auto& variable : frame.variables) {
            if (const auto groups = onlyRanks(variable.groups, here); !groups.empty()) {
                const auto known = std::ranges::find(variables, variable.name, &Variable::name);
                auto& into =
                    known != variables.end() ? *known : variables.emplace_back(Variable{variable.name});
                Merger<Result<ValueText>> merger;
                merger.add(into.groups);
                merger.add(groups);
                into.groups = merger.take();
            }
        }
    }
    return respond(
        reply::Locals{completed(answered, ranks, "The report has no variables of this frame on this rank."),
                      std::move(variables)});
}

Response<reply::Values> Replay::print(const RankSet& ranks, const std::string& expression) const {
    const auto ready = report_.ready.value_or(event::Ready());
    auto groups = session::knownValue(expression, ranks, ready.size, ready.hosts, std::nullopt)
                      .value_or(Answers<ValueText>());
    const auto variables = locals(ranks).reply.variables;
    if (const auto found = std::ranges::find(variables, expression, &Variable::name);
        found != variables.end()) {
        groups = found->groups;
    }
    const auto watch = std::ranges::find_if(snapshot_.watches, [&](const event::Watch& one) {
        return one.expression == expression && !one.format;
    });
    if (groups.empty() && watch != snapshot_.watches.end()) {
        groups = onlyRanks(watch->groups, ranks);
    }
    return respond(reply::Values{completed(
        groups, ranks, "The report has only the watches, and the variables that `info locals` lists.")});
}

Result<Response<reply::Sources>> Replay::list(const RankSet& ranks) const {
    Merger<Place> places;
    for (const auto& [those, stack] : stacks(ranks)) {
        if (const auto* frame = selectedIn(stack)) {
            places.add(those, frame->place);
        }
    }
    std::vector<SourceText> sources;
    for (const auto& [those, place] : places.take()) {
        if (auto source = report_.excerpt(place, 5)) {
            sources.emplace_back(std::move(*source)).ranks = those;
        }
    }
    if (sources.empty()) {
        return fail(ErrorKind::Unavailable, "The report has no source for this frame.");
    }
    return Response<reply::Sources>{{.sources = sources}};
}

Result<Response<reply::Sources>> Replay::source(const std::string& path) const {
    const auto* found = report_.source(path);
    if (found == nullptr) {
        return fail(ErrorKind::NotFound,
                    path + " is not in the report, which holds only the files that its stacks name.");
    }
    return Response<reply::Sources>{.reply = {.sources = {*found}},
                                    .message = found->changed ? std::optional(formatChangedSource(path))
                                                              : std::nullopt};
}

} // namespace rankdbg::cli::report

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

Answers only(Answers groups, const RankSet& ranks) {
    removeRanks(groups, ranksOf(groups) - ranks);
    return groups;
}

// The ranks that have no answer get the error.
CommandResult completed(Answers groups, const RankSet& ranks, const std::string& error) {
    Merger<Answer> merger;
    merger.add(ranks - ranksOf(groups), Answer::failure(error));
    merger.add(std::move(groups));
    groups = merger.take();
    const bool ok = std::ranges::any_of(groups, [](const auto& group) { return !group.value.error; });
    return {.ok = ok, .groups = std::move(groups)};
}

const Frame* selectedIn(const Answer& stack) {
    const auto level = static_cast<std::size_t>(stack.level.value_or(0));
    return stack.frames && level < stack.frames->size() ? &(*stack.frames)[level] : nullptr;
}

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
    auto stops = snapshot_.stops;
    std::ranges::stable_partition(stops, [](const auto& group) { return group.value.failure(); });
    for (const auto& [ranks, stop] : stops) {
        emit_(event::Stopped{ranks, stop});
    }
    for (const auto& [ranks, answer] : states_) {
        if (answer.state == RankState::Exited) {
            emit_(event::Exited{ranks, {answer.code, answer.signal}});
        } else if (answer.state == RankState::Lost) {
            emit_(event::Lost{ranks, "It was lost before the report was written."});
        } else if (answer.state == RankState::Running) {
            emit_(event::Running{ranks});
        }
    }
    std::ranges::for_each(snapshot_.watches, emit_);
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
                       : fail(fmt::format("No such ranks as {}: the report has {}.", set, briefly(all_)));
        });
}

template <class Said>
Replay::Reply Replay::say(const std::optional<Said>& said) const {
    if (!said) {
        return fail("The report has no records of MPI calls.");
    }
    emit_(*said);
    return CommandResult();
}

Replay::Reply Replay::answer(const Request& request) {
    const auto chosen = request.ranks ? resolve(*request.ranks) : focus_;
    if (!chosen) {
        return fail(chosen.error());
    }
    const RankSet& ranks = *chosen;
    const auto readOnly =
        fail("This is a saved report, where nothing can be run, changed or evaluated. It answers "
             "status, failures, where, up, down, frame, list, info locals, print, compare, why "
             "and queues.");
    const Overloaded answers{
        [&](const command::Focus& focus) -> Reply {
            return (focus.set ? resolve(*focus.set) : focus_).map([this](const RankSet& set) {
                focus_ = set;
                announceSettings();
                return CommandResult{.message = "The focus is " + set.describe() + '.'};
            });
        },
        [&](const command::Status&) -> Reply { return CommandResult{.groups = only(states_, ranks)}; },
        [&](const command::ListFailures&) -> Reply {
            return CommandResult{.message = report_.verdict.headline, .groups = snapshot_.failures};
        },
        [&](const command::Where& asked) -> Reply {
            if (asked.locals) {
                return fail("A report shows one frame's variables at a time. Use `up` and `info locals`.");
            }
            return completed(asked.count ? shortenStacks(stacks(ranks), *asked.count) : stacks(ranks), ranks,
                             noStack);
        },
        [&](const command::SelectFrame& how) { return selectFrame(ranks, how); },
        [&](const command::Locals& asked) -> Reply { return asked.frame ? readOnly : locals(ranks); },
        [&](const command::Print& asked) -> Reply {
            return asked.format ? readOnly : print(ranks, asked.expression);
        },
        [&](const command::Compare& asked) {
            return print(ranks, asked.expression).map([](CommandResult result) {
                result.comparison = result.ok ? std::optional(compareRanks(*result.groups)) : std::nullopt;
                return result;
            });
        },
        [&](const command::Display& asked) -> Reply {
            if (asked.expression) {
                return readOnly;
            }
            std::ranges::for_each(snapshot_.watches, emit_);
            return CommandResult();
        },
        [&](const command::List& asked) -> Reply { return asked.location ? readOnly : list(ranks); },
        [&](const command::ReadSource& asked) { return source(asked.path); },
        [&](const command::ListSources&) -> Reply {
            std::vector<std::string> names(report_.sources.size());
            std::ranges::transform(report_.sources, names.begin(), &SourceText::path);
            return CommandResult{.names = names};
        },
        [&](const command::ListBreakpoints&) -> Reply {
            return CommandResult{.breakpoints = report_.breakpoints};
        },
        [&](const command::Why&) { return say(snapshot_.diagnosis); },
        [&](const command::Queues& asked) -> Reply {
            return asked.recent ? readOnly : say(snapshot_.queues);
        },
        [&](const command::Environment& asked) -> Reply {
            if (asked.limits || !report_.environment) {
                return fail("The report has no limits, and the environment only if it was written with "
                            "--report-env.");
            }
            auto variables = *report_.environment;
            std::erase_if(variables, [&](const Variable& variable) {
                return toLower(variable.name).find(toLower(asked.match.value_or(""))) == std::string::npos;
            });
            return CommandResult{.variables = variables};
        },
        [](const command::Help& asked) -> Reply {
            return helpText(asked.topic).map([](std::string text) { return CommandResult{.message = text}; });
        },
        [](const command::Quit&) -> Reply { return CommandResult(); },
        [&](const auto&) -> Reply { return readOnly; },
    };
    return std::visit(answers, request.command);
}

Answers Replay::stacks(const RankSet& ranks) const {
    return only(snapshot_.stacks, ranks);
}

Replay::Reply Replay::selectFrame(const RankSet& ranks, const command::SelectFrame& how) {
    Merger<Answer> kept;
    Merger<Answer> places;
    for (auto [those, stack] : snapshot_.stacks) {
        kept.add(those - ranks, stack);
        const int last = stack.frames ? static_cast<int>(stack.frames->size()) - 1 : -1;
        const int from = how.level.value_or(stack.level.value_or(0));
        if (from >= 0 && from <= last) {
            stack.level = static_cast<int>(std::clamp<long>(long{from} + how.up, 0, last));
            places.add(those & ranks, {.place = selectedIn(stack)->place, .level = stack.level});
        }
        kept.add(those & ranks, stack);
    }
    snapshot_.stacks = kept.take();
    return completed(places.take(), ranks, "The report has no such frame of this rank.");
}

Replay::Reply Replay::locals(const RankSet& ranks) const {
    std::vector<Variable> variables;
    Answers answered;
    for (const auto& frame : snapshot_.frames) {
        RankSet here;
        for (const auto& [those, stack] : stacks(ranks & frame.ranks)) {
            here |= stack.frames && std::ssize(*stack.frames) - 1 - stack.level.value_or(0) == frame.depth
                        ? those
                        : RankSet();
        }
        answered.push_back({here, {.place = {.function = frame.function}}});
        for (const auto& variable : frame.variables) {
            if (const auto groups = only(variable.groups, here); !groups.empty()) {
                const auto known = std::ranges::find(variables, variable.name, &Variable::name);
                auto& into =
                    known != variables.end() ? *known : variables.emplace_back(Variable{variable.name});
                Merger<Answer> merger;
                merger.add(into.groups);
                merger.add(groups);
                into.groups = merger.take();
            }
        }
    }
    auto result = completed(answered, ranks, "The report has no variables of this frame on this rank.");
    result.variables = std::move(variables);
    return result;
}

Replay::Reply Replay::print(const RankSet& ranks, const std::string& expression) const {
    const auto ready = report_.ready.value_or(event::Ready());
    auto groups =
        session::knownValue(expression, ranks, ready.size, ready.hosts, std::nullopt).value_or(Answers());
    const auto variables = *locals(ranks)->variables;
    if (const auto found = std::ranges::find(variables, expression, &Variable::name);
        found != variables.end()) {
        groups = found->groups;
    }
    const auto watch = std::ranges::find_if(snapshot_.watches, [&](const event::Watch& one) {
        return one.expression == expression && !one.format;
    });
    if (groups.empty() && watch != snapshot_.watches.end()) {
        groups = only(watch->groups, ranks);
    }
    return completed(groups, ranks,
                     "The report has only the watches, and the variables that `info locals` lists.");
}

Replay::Reply Replay::list(const RankSet& ranks) const {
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
    return sources.empty() ? Reply(fail("The report has no source for this frame."))
                           : CommandResult{.sources = sources};
}

Replay::Reply Replay::source(const std::string& path) const {
    const auto* found = report_.source(path);
    if (found == nullptr) {
        return fail(path + " is not in the report, which holds only the files that its stacks name.");
    }
    return CommandResult{.message = found->changed ? std::optional(formatChangedSource(path)) : std::nullopt,
                         .sources = std::vector<SourceText>{*found}};
}

} // namespace rankdbg::cli::report

#include "dap/breakpoints.hpp"

#include "base/json_names.hpp"
#include "base/text.hpp"
#include "present/format.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

using Of = BreakpointList::Of;

Breakpoint unverified(Number id, const char* reason, std::string message) {
    return {.id = id, .message = std::move(message), .reason = reason};
}

Breakpoint waiting(Number id) {
    return unverified(id, "pending", "It is set once the ranks are attached.");
}

} // namespace

std::string dataId(int frameId, const std::string& expression) {
    return fmt::format("{} {}", frameId, expression);
}

Task<std::vector<Breakpoint>> Breakpoints::replace(BreakpointList list, std::vector<WantedBreakpoint> wanted,
                                                   bool jobReady) {
    auto dropped = entries_;
    std::erase_if(dropped, [&](const auto& entry) { return !entry->list.isSame(list); });
    std::vector<std::shared_ptr<Entry>> kept;
    for (const auto& one : wanted) {
        const auto same =
            std::ranges::find_if(dropped, [&](const auto& entry) { return entry->wanted == one; });
        if (same != dropped.end()) {
            kept.push_back(*same);
            dropped.erase(same);
        } else {
            kept.push_back(
                entries_.emplace_back(std::make_shared<Entry>(Entry{list, one, waiting(++lastId_)})));
        }
    }
    for (const auto& entry : dropped) {
        if (entry->number) { // a logpoint's last lines come before the answer
            auto deleting = link_.ask({command::Delete{{*entry->number}}});
            co_await deleting;
        }
        std::erase(entries_, entry);
    }
    std::vector<Breakpoint> states;
    for (const auto& entry : kept) {
        if (jobReady && !entry->number) {
            co_await install(entry);
        }
        entry->told = entry->state;
        states.push_back(entry->state);
    }
    co_return states;
}

bool Breakpoints::addsCount(const BreakpointList& list, const std::vector<WantedBreakpoint>& wanted) const {
    return std::ranges::any_of(wanted, [&](const WantedBreakpoint& one) {
        const auto isSet = [&](const auto& entry) {
            return entry->number && entry->list.isSame(list) && entry->wanted == one;
        };
        return parseHitCount(one.hitCondition.value_or("")).value_or(HitCount()).passes > 0 &&
               std::ranges::none_of(entries_, isSet);
    });
}

Task<> Breakpoints::install() {
    const auto entries = entries_; // the session may end meanwhile
    for (const auto& entry : entries) {
        if (!entry->number) {
            co_await install(entry);
        }
    }
}

void Breakpoints::withdraw() {
    for (const auto& entry : entries_) {
        if (entry->fromConsole) {
            continue;
        }
        if (const auto number = std::exchange(entry->number, std::nullopt)) {
            link_.ask({command::Delete{{*number}}});
        }
        entry->state = waiting(entry->state.id);
    }
}

Result<command::Break> Breakpoints::commandFor(Entry& entry) const {
    const auto& wanted = entry.wanted;
    const auto hits = parseHitCount(wanted.hitCondition.value_or(""));
    const auto log = parseLogMessage(wanted.logMessage.value_or(""));
    if (!hits || !log) {
        return fail(hits ? log.error() : hits.error());
    }
    entry.hits = *hits;
    command::Break command{.stop = enumNamed<StopMode>(wanted.mode.value_or("")), .temporary = hits->once};
    if (!trim(wanted.condition.value_or("")).empty()) {
        command.condition = wanted.condition;
    }
    switch (entry.list.kind) {
    case Of::Lines:
        if (!wanted.line || *wanted.line < editor_.lineOut(1) || *wanted.line > 1'000'000'000) {
            return fail("That is not the number of a line.");
        }
        command.file = sources_.jobPath(entry.list.source).value_or("");
        command.line = editor_.lineIn(*wanted.line);
        break;
    case Of::Functions:
        if (trim(wanted.name.value_or("")).empty()) {
            return fail("Give the name of a function.");
        }
        command.location = trim(*wanted.name);
        break;
    case Of::Data:
        command.kind = BreakpointKind::Watchpoint;
        command.location = std::string(splitWord(wanted.dataId.value_or("")).second);
        if (command.location->empty() || wanted.accessType.value_or("write") != "write") {
            return fail("Only a change of a variable can be watched, by the id from dataBreakpointInfo.");
        }
        break;
    case Of::Throws:
        command.kind = BreakpointKind::Throw;
        break;
    }
    if (entry.list.kind == Of::Lines && !wanted.logMessage.value_or("").empty()) {
        entry.log = *log;
        command.kind = BreakpointKind::Trace;
        command.expressions = log->expressions;
        command.temporary = false; // which would be gone before its line is fetched
    }
    return command;
}

Task<> Breakpoints::install(std::shared_ptr<Entry> entry) {
    const auto command = commandFor(*entry);
    if (!command) {
        entry->state = unverified(entry->state.id, "failed", command.error().message);
        co_return;
    }
    Alignment where{.ranks = job_.all};
    if (const auto seen =
            frames_.find(parseInt(splitWord(entry->wanted.dataId.value_or("")).first).value_or(0))) {
        const auto aligned = co_await frames_.align(seen->frame, job_.settings.focus);
        where = aligned.value_or(where);
    }
    const Request request{*command, where.ranks.toString()};
    const auto result = co_await frames_.ask(where, request);
    if (!result.breakpoints || result.breakpoints->empty()) {
        entry->state = unverified(entry->state.id, "failed", failureOf(result).message);
        co_return;
    }
    const auto& info = result.breakpoints->front();
    entry->number = info.number;
    entry->state = {entry->state.id};
    update(*entry, info);
    if (!entry->state.verified && result.message) { // its advice is for the prompt
        const auto why = result.message->substr(0, result.message->find(" The breakpoint is pending"));
        entry->state.message = why +
                               " It takes effect if a library brings that place. Otherwise check that the "
                               "code was compiled with -g, and \"sourceMap\".";
    }
    if (entry->hits.passes > 0) {
        link_.ask(command::Ignore{info.number, entry->hits.passes}, where.ranks);
    }
}

void Breakpoints::update(Entry& entry, const BreakpointInfo& info) {
    const auto set = std::ranges::find_if(info.groups, [](const auto& group) {
        return !group.value.pending.value_or(false) && !group.value.error;
    });
    if (!info.enabled) {
        entry.state = unverified(entry.state.id, "failed", "It was disabled in the debug console.");
    } else if (set != info.groups.end() || entry.list.kind == Of::Throws) {
        entry.state = {entry.state.id, true};
        if (entry.fromConsole) {
            entry.state.message =
                fmt::format("Breakpoint {} of the debug console, for {}{}", info.number.value,
                            info.ranks.describe(), info.condition ? " if " + *info.condition : "");
        }
        if (entry.list.kind == Of::Lines && set->value.place.line) {
            const Place& place = set->value.place;
            entry.state.line = editor_.lineOut(*place.line);
            if (const auto& path = entry.list.source.path;
                place.path && path && baseName(*path) == place.file) {
                sources_.learn(*place.path, *path);
            }
        }
    } else if (entry.state.reason != "pending") {
        entry.state = unverified(entry.state.id, "pending", "No loaded code has that place.");
    }
}

void Breakpoints::note(const event::Breakpoints& list) {
    inSession_ = list.breakpoints;
    for (const auto& entry : entries_) {
        if (!entry->number) {
            continue;
        }
        if (const auto info = std::ranges::find(list.breakpoints, *entry->number, &BreakpointInfo::number);
            info != list.breakpoints.end()) {
            update(*entry, *info);
        } else if (!entry->hits.once && !entry->fromConsole) {
            entry->number.reset();
            entry->state = unverified(entry->state.id, "failed", "It was deleted in the debug console.");
        }
    }
}

void Breakpoints::noteHit(const event::Stopped& stop) {
    if (const auto* entry = find(stop.stop.breakpoint); entry != nullptr && entry->hits.repeats) {
        link_.ask(command::Ignore{*entry->number, entry->hits.passes}, stop.ranks);
    }
}

void Breakpoints::announce() {
    followConsole();
    for (const auto& entry : entries_) {
        if (std::exchange(entry->told, entry->state) != entry->state) {
            editor_.tell("breakpoint", news::BreakpointChanged{entry->state});
        }
    }
}

const Breakpoints::Entry* Breakpoints::find(std::optional<BreakpointId> number) const {
    const auto found =
        std::ranges::find_if(entries_, [&](const auto& entry) { return entry->number == number; });
    return !number || found == entries_.end() ? nullptr : found->get();
}

StopMode Breakpoints::stopModeOf(std::optional<BreakpointId> number) const {
    const auto info = std::ranges::find_if(inSession_, [&](const auto& one) { return one.number == number; });
    return (info != inSession_.end() ? info->stop : std::nullopt).value_or(job_.settings.stop);
}

std::string Breakpoints::describe(const event::Trace& trace) const {
    const auto* entry = find(trace.number);
    if (entry == nullptr || !entry->log) {
        return formatTrace(trace);
    }
    const int nth = entry->hits.passes + 1;
    if ((entry->hits.once && trace.hit != nth) || (entry->hits.repeats && trace.hit % nth != 0)) {
        return "";
    }
    std::string text;
    for (const auto& [ranks, answer] : trace.groups) {
        text += fmt::format("[{}] {}\n", ranks.toString(), entry->log->fill(answer.value.value_or("")));
    }
    return text;
}

} // namespace rankdbg::dap

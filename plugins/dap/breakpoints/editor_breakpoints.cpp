#include "dap/breakpoints/editor_breakpoints.hpp"

#include "base/json_names.hpp"
#include "base/text.hpp"
#include "client/breakpoints.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

using Of = BreakpointList::Of;

void setWaiting(BreakpointTable::Entry& entry) {
    entry.setUnverified("pending", "It is set once the ranks are attached.");
}

} // namespace

std::string dataId(int frameId, const std::string& expression) {
    return fmt::format("{} {}", frameId, expression);
}

Task<std::vector<Breakpoint>>
EditorBreakpoints::replace(BreakpointList list, std::vector<WantedBreakpoint> wanted, bool jobReady) {
    auto dropped = table_.entries();
    std::erase_if(dropped, [&](const auto& entry) { return !entry->list.isSame(list); });
    std::vector<std::shared_ptr<Entry>> kept;
    for (const auto& one : wanted) {
        const auto same =
            std::ranges::find_if(dropped, [&](const auto& entry) { return entry->wanted == one; });
        if (same != dropped.end()) {
            kept.push_back(*same);
            dropped.erase(same);
        } else {
            kept.push_back(table_.add({list, one}));
            setWaiting(*kept.back());
        }
    }
    for (const auto& entry : dropped) {
        if (entry->number) { // a logpoint's last lines come before the answer
            auto deleting = session_.ask({command::Delete{{*entry->number}}});
            co_await deleting;
        }
        table_.remove(entry);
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

bool EditorBreakpoints::addsCount(const BreakpointList& list,
                                  const std::vector<WantedBreakpoint>& wanted) const {
    return std::ranges::any_of(wanted, [&](const WantedBreakpoint& one) {
        const auto isSet = [&](const auto& entry) {
            return entry->number && entry->list.isSame(list) && entry->wanted == one;
        };
        return parseHitCount(one.hitCondition.value_or("")).value_or(HitCount()).passes > 0 &&
               std::ranges::none_of(table_.entries(), isSet);
    });
}

Task<> EditorBreakpoints::install() {
    const auto entries = table_.entries(); // the session may end meanwhile
    for (const auto& entry : entries) {
        if (!entry->number) {
            co_await install(entry);
        }
    }
}

void EditorBreakpoints::withdraw() {
    for (const auto& entry : table_.entries()) {
        if (entry->fromConsole) {
            continue;
        }
        if (const auto number = std::exchange(entry->number, std::nullopt)) {
            session_.ask({command::Delete{{*number}}});
        }
        setWaiting(*entry);
    }
}

Result<command::Break> EditorBreakpoints::commandFor(Entry& entry) const {
    if (refused) {
        return fail("The job runs without debugging.");
    }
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

Task<> EditorBreakpoints::install(std::shared_ptr<Entry> entry) {
    const auto command = commandFor(*entry);
    if (!command) {
        entry->setUnverified("failed", command.error().message);
        co_return;
    }
    Alignment where{.ranks = session_.job().ranks};
    if (const auto seen =
            frames_.find(parseInt(splitWord(entry->wanted.dataId.value_or("")).first).value_or(0))) {
        const auto aligned = co_await frames_.align(seen->frame, session_.job().focus);
        where = aligned.value_or(where);
    }
    const Request request{*command, where.ranks.toString()};
    const auto result = co_await frames_.ask(where, request);
    const auto* info = client::breakpointSetBy(*result);
    if (info == nullptr) {
        entry->setUnverified("failed", client::firstErrorOf(*result).message);
        co_return;
    }
    entry->number = info->number;
    entry->state = {entry->state.id};
    table_.update(*entry, *info);
    if (!entry->state.verified && result->message) { // its advice is for the prompt
        const auto why = result->message->substr(0, result->message->find(" The breakpoint is pending"));
        entry->state.message = why +
                               " It takes effect if a library brings that place. Otherwise check that the "
                               "code was compiled with -g, and \"sourceMap\".";
    }
    if (entry->hits.passes > 0) {
        session_.ask(command::Ignore{info->number, entry->hits.passes}, where.ranks);
    }
}

void EditorBreakpoints::noteHit(const event::Stopped& stop) {
    for (const auto number : stop.stop.breakpoints()) {
        if (const auto* entry = table_.find(number); entry != nullptr && entry->hits.repeats) {
            session_.ask(command::Ignore{number, entry->hits.passes}, stop.ranks);
        }
    }
}

} // namespace rankdbg::dap

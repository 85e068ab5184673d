#include "gui/session/program_memory.hpp"

#include "api/json.hpp"
#include "base/text.hpp"
#include "client/breakpoints.hpp"
#include "gui/launch/stored.hpp"
#include "gui/session/wording.hpp"
#include "syntax/commands/command_arguments.hpp"
#include "syntax/commands/command_parser.hpp"

#include <QSettings>

namespace rankdbg::gui {
namespace {

// A breakpoint is stored as the request that sets it: the protocol already keeps that form stable.
QString lineFor(const BreakpointInfo& breakpoint, const RankSet& allRanks) {
    return text(encodeRequest(0, client::requestFor(breakpoint, allRanks)));
}

} // namespace

ProgramMemory::ProgramMemory(Session& session) : session_(&session), anchors_(session) {
    connect(session_, &Session::began, this, [this](bool restart) {
        restoring_ = restoring_ && restart;
        restored_ = restored_ && restart;
    });
    connect(session_, &Session::ready, this, [this] {
        if (session_->launch().program.empty()) {
            return;
        }
        if (std::exchange(restoring_, true)) {
            anchors_.follow([this](const auto& moves) { moveBreakpoints(moves); });
            return;
        }
        anchors_.load(QSettings().value(group() + "/anchors").toStringList());
        // Its answer comes behind the commands of -ex, which may set the same ones.
        anchors_.follow([this](const auto& moves) { restore(moves); });
    });
    connect(session_, &Session::breakpointsChanged, this, &ProgramMemory::save);
    connect(session_, &Session::watchesChanged, this, &ProgramMemory::save);
    connect(session_, &Session::settled, this, &ProgramMemory::save);
}

QString ProgramMemory::group() const {
    return "programs/" + settingsKey(session_->launch().program);
}

void ProgramMemory::restore(const LineAnchors::Moves& moves) {
    QSettings settings;
    settings.beginGroup(group());
    for (const auto& expression : settings.value("watches").toStringList()) {
        if (const auto watch = arguments::display(expression.toStdString())) { // it may begin with a format
            session_->ask({*watch, "all"}, this, {});
        }
    }
    const auto disabled = settings.value("disabled").toStringList();
    for (const auto& line :
         session_->controlling() ? settings.value("breakpoints").toStringList() : QStringList()) {
        if (const auto request = decodeRequest(line.toStdString(), parseCommand).request;
            request && std::holds_alternative<command::Break>(request->command)) {
            restoreBreakpoint(*request, !disabled.contains(line), moves);
        }
    }
    session_->ask({command::Focus{}}, this, [this](const auto& /*result*/) {
        restored_ = true;
        save();
    });
}

void ProgramMemory::moveBreakpoints(const LineAnchors::Moves& moves) {
    const auto& job = session_->job();
    for (const auto& breakpoint : job.breakpoints) {
        if (moves.contains(breakpoint.location)) {
            session_->ask({command::Delete{{breakpoint.number}}}, this, {});
            restoreBreakpoint(client::requestFor(breakpoint, job.ranks), breakpoint.enabled, moves);
        }
    }
}

void ProgramMemory::restoreBreakpoint(Request request, bool enabled, const LineAnchors::Moves& moves) {
    const auto& job = session_->job();
    auto& location = std::get<command::Break>(request.command).location;
    if (const auto move = moves.find(location.value_or("")); move != moves.end()) {
        location = move->second;
        Q_EMIT session_->notice(Severity::Info, "The breakpoint at " +
                                                    text(baseName(move->first)).remove('"') +
                                                    " has moved with its text to line " +
                                                    text(move->second).section(':', -1) + '.');
    } else if (std::ranges::any_of(job.breakpoints,
                                   [&, line = text(encodeRequest(0, request))](const auto& breakpoint) {
                                       return lineFor(breakpoint, job.ranks) == line;
                                   })) {
        return;
    }
    session_->ask(request, this,
                  [this, enabled, where = text(location.value_or(""))](const event::CommandResult& result) {
                      if (!result.ok) {
                          Q_EMIT session_->notice(Severity::Warning, "Last time's breakpoint at " + where +
                                                                         " is dropped. " + failureOf(result));
                      } else if (const auto* set = client::breakpointSetBy(result);
                                 set != nullptr && !enabled) {
                          session_->ask({command::Enable{{set->number}, false}, "all"}, this, {});
                      }
                  });
}

void ProgramMemory::save() {
    const auto& job = session_->job();
    // After a restart the watches come back with the first stop.
    if (!restored_ || !session_->debugging() || !job.settled()) {
        return;
    }
    QSettings settings;
    settings.beginGroup(group());
    const auto store = [&](const char* key, const QStringList& list) {
        if (settings.value(key).toStringList() != list) { // or every stop would write the file
            settings.setValue("program", text(session_->launch().program));
            settings.setValue(key, list);
        }
    };
    QStringList watches;
    for (const auto& column : session_->watches()->columns) {
        watches.append(text(column->expression));
    }
    store("watches", watches);
    QStringList breakpoints;
    QStringList disabled;
    for (const auto& breakpoint : job.breakpoints) {
        // A watchpoint is on memory that the next run does not have yet.
        if (!breakpoint.temporary && breakpoint.kind != BreakpointKind::Watchpoint) {
            breakpoints.append(lineFor(breakpoint, job.ranks));
            disabled += breakpoint.enabled ? QStringList() : QStringList(breakpoints.back());
        }
    }
    if (session_->controlling()) {
        store("breakpoints", breakpoints);
        store("disabled", disabled);
        store("anchors", anchors_.stored());
        anchors_.note([this] { save(); });
    }
}

} // namespace rankdbg::gui

#include "gui/client/program_memory.hpp"

#include "gui/client/stored.hpp"
#include "gui/client/wording.hpp"
#include "model/json.hpp"

#include <QSettings>

namespace rankdbg::gui {
namespace {

// A breakpoint is stored as the request that sets it: the protocol already keeps that form stable.
QString lineFor(const BreakpointInfo& breakpoint, const RankSet& allRanks) {
    return text(encodeRequest(0, requestFor(breakpoint, allRanks)));
}

} // namespace

ProgramMemory::ProgramMemory(Session& session) : session_(&session) {
    connect(session_, &Session::began, this, [this](bool restart) {
        restoring_ = restoring_ && restart;
        restored_ = restored_ && restart;
    });
    connect(session_, &Session::ready, this, [this] {
        if (!session_->launch().program.empty() && !std::exchange(restoring_, true)) {
            // Behind the commands of -ex, which may set the same ones.
            session_->ask({command::Focus{}}, this, [this](const auto& /*result*/) { restore(); });
        }
    });
    connect(session_, &Session::breakpointsChanged, this, &ProgramMemory::save);
    connect(session_, &Session::watchesChanged, this, &ProgramMemory::save);
}

QString ProgramMemory::group() const {
    return "programs/" + settingsKey(session_->launch().program);
}

void ProgramMemory::restore() {
    QSettings settings;
    settings.beginGroup(group());
    for (const auto& expression : settings.value("watches").toStringList()) {
        session_->ask({command::Display{expression.toStdString()}, "all"}, this, {});
    }
    const auto disabled = settings.value("disabled").toStringList();
    for (const auto& line :
         session_->controlling() ? settings.value("breakpoints").toStringList() : QStringList()) {
        restoreBreakpoint(line, !disabled.contains(line));
    }
    session_->ask({command::Focus{}}, this, [this](const auto& /*result*/) {
        restored_ = true;
        save();
    });
}

void ProgramMemory::restoreBreakpoint(const QString& line, bool enabled) {
    const auto& picture = session_->picture();
    const auto request = decodeRequest(line.toStdString()).request;
    const auto* wanted = request ? std::get_if<command::Break>(&request->command) : nullptr;
    if (wanted == nullptr || std::ranges::any_of(picture.breakpoints, [&](const auto& breakpoint) {
            return lineFor(breakpoint, picture.ranks) == line;
        })) {
        return;
    }
    session_->ask(
        *request, this,
        [this, enabled, where = text(wanted->location.value_or(""))](const event::CommandResult& result) {
            if (!result.ok) {
                Q_EMIT session_->notice(Severity::Warning, "Last time's breakpoint at " + where +
                                                               " is dropped. " + failureOf(result));
            } else if (!enabled && result.breakpoints && !result.breakpoints->empty()) {
                session_->ask({command::Enable{{result.breakpoints->front().number}, false}, "all"}, this,
                              {});
            }
        });
}

void ProgramMemory::save() const {
    const auto& picture = session_->picture();
    // After a restart the watches come back with the first stop.
    if (!restored_ || !session_->debugging() || !picture.inState(RankState::Starting).empty()) {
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
        watches.append(column->expression);
    }
    store("watches", watches);
    QStringList breakpoints;
    QStringList disabled;
    for (const auto& breakpoint : picture.breakpoints) {
        // A watchpoint is on memory that the next run does not have yet.
        if (!breakpoint.temporary && breakpoint.kind != BreakpointKind::Watchpoint) {
            breakpoints.append(lineFor(breakpoint, picture.ranks));
            disabled += breakpoint.enabled ? QStringList() : QStringList(breakpoints.back());
        }
    }
    if (session_->controlling()) {
        store("breakpoints", breakpoints);
        store("disabled", disabled);
    }
}

} // namespace rankdbg::gui

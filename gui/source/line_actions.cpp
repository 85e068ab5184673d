#include "gui/source/line_actions.hpp"

#include "client/breakpoints.hpp"
#include "gui/look/icons.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/breakpoint_dialog.hpp"

#include <QMenu>

namespace rankdbg::gui {
namespace {

std::vector<BreakpointInfo> breakpointsOn(const client::Job& job, const SourceLine& where) {
    std::vector<BreakpointInfo> found;
    for (const auto& breakpoint : job.breakpoints) {
        if (std::ranges::any_of(client::placesOf(breakpoint), [&](const Place& place) {
                return client::isIn(place, where.path) && place.line == where.line;
            })) {
            found.push_back(breakpoint);
        }
    }
    return found;
}

void addSettingActions(QMenu& menu, Session& session, const SourceLine& where) {
    const auto add = [&](Glyph glyph, const QString& title, std::optional<StopMode> stop,
                         const std::string& ranks) {
        const Request request{command::Break{.file = where.path, .line = where.line, .stop = stop}, ranks};
        menu.addAction(icon(glyph), title, &session, [&session, request] { session.perform(request); });
    };
    const auto& job = session.job();
    menu.addAction("Set Breakpoint\tF9", &session, [&session, where] { toggleBreakpoint(session, where); });
    add(Glyph::Breakpoint, "Set All-Stop Breakpoint", StopMode::All, "all");
    add(Glyph::SingleBreakpoint, "Set Single-Stop Breakpoint", StopMode::Single, "all");
    if (job.focus != job.ranks) {
        const Request request{command::Break{.file = where.path, .line = where.line}, job.focus.toString()};
        menu.addAction("Set Breakpoint for " + rankPhrase(job.focus), &session,
                       [&session, request] { session.perform(request); });
    }
    menu.addAction("Set Breakpoint with Condition or Ranks…", &session,
                   [&session, where, parent = menu.parentWidget()] {
                       BreakpointDialog::create(parent, session, {.file = where.path, .line = where.line});
                   });
    menu.addAction(
        icon(Glyph::Trace), "Log Values Here…", &session, [&session, where, parent = menu.parentWidget()] {
            BreakpointDialog::create(parent, session,
                                     {.file = where.path, .line = where.line, .kind = BreakpointKind::Trace});
        });
}

void addChangingActions(QMenu& menu, Session& session, const BreakpointInfo& breakpoint) {
    const auto number = QString::number(breakpoint.number.value);
    menu.addAction("Delete Breakpoint " + number, &session,
                   [&session, breakpoint] { session.perform({command::Delete{{breakpoint.number}}}); });
    menu.addAction((breakpoint.enabled ? "Disable Breakpoint " : "Enable Breakpoint ") + number, &session,
                   [&session, breakpoint] {
                       session.perform({command::Enable{{breakpoint.number}, !breakpoint.enabled}});
                   });

    const bool stopsAll = breakpoint.stop.value_or(session.job().stopMode) == StopMode::All;
    auto switched = client::requestFor(breakpoint, session.job().ranks);
    std::get<command::Break>(switched.command).stop = stopsAll ? StopMode::Single : StopMode::All;
    menu.addAction(icon(stopsAll ? Glyph::SingleBreakpoint : Glyph::Breakpoint),
                   stopsAll ? "Make It Single-Stop" : "Make It All-Stop", &session,
                   [&session, breakpoint, switched] {
                       replaceBreakpoint(session, breakpoint, switched, &session,
                                         [&session](const auto& result) {
                                             if (!result.ok) {
                                                 Q_EMIT session.notice(Severity::Error, failureOf(result));
                                             }
                                         });
                   })
        ->setVisible(breakpoint.kind != BreakpointKind::Trace);
    menu.addAction("Edit Condition or Ranks…", &session,
                   [&session, breakpoint, parent = menu.parentWidget()] {
                       BreakpointDialog::edit(parent, session, breakpoint);
                   });
}

} // namespace

void toggleBreakpoint(Session& session, const SourceLine& where) {
    if (!session.takesBreakpoints()) {
        return;
    }
    command::Delete existing;
    for (const auto& breakpoint : breakpointsOn(session.job(), where)) {
        existing.breakpoints.push_back(breakpoint.number);
    }
    if (existing.breakpoints.empty()) {
        session.perform({command::Break{.file = where.path, .line = where.line}, "all"});
    } else {
        session.perform({existing});
    }
}

void runToLine(Session& session, const SourceLine& where) {
    session.perform({command::Resume{.motion = Motion::Until,
                                     .location = where.path + ':' + std::to_string(where.line),
                                     .background = true}});
}

void addLineActions(QMenu& menu, Session& session, const SourceLine& where) {
    const auto& job = session.job();
    const auto breakpoints = breakpointsOn(job, where);
    if (breakpoints.empty()) {
        addSettingActions(menu, session, where);
        menu.addSeparator();
    }
    for (const auto& breakpoint : breakpoints) {
        addChangingActions(menu, session, breakpoint);
        menu.addSeparator();
    }
    menu.addAction(icon(Glyph::Continue), "Run to Here\tCtrl+F10", &session,
                   [&session, where] { runToLine(session, where); })
        ->setEnabled(session.controlling() && job.focus.intersects(job.stopped()));
}

} // namespace rankdbg::gui

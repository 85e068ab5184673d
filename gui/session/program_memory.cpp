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
QString lineFor(Request request) {
    std::get<command::Break>(request.command).enabled = true; // which has a list of its own
    return text(encodeRequest(0, request));
}

} // namespace

ProgramMemory::ProgramMemory(Session& session) : session_(&session), anchors_(session) {
    connect(session_, &Session::began, this, [this](bool restart) {
        restarted_ = restart;
        handingOver_ = false;
        if (!restart) {
            load();
        }
    });
    connect(&session_->files(), &ProgramFiles::changed, this, &ProgramMemory::followInPlan);
    connect(session_, &Session::received, this, [this](const Event& event) {
        if (std::holds_alternative<event::Ready>(event)) {
            handingOver_ = true;
            session_->holdRuns(true);
        }
    });
    connect(session_, &Session::ready, this, [this] {
        anchors_.follow([this](const auto& moves) {
            // Its answer comes behind the commands of -ex, which may set the same breakpoints.
            session_->ask({command::Focus{}}, this, [this, moves](const auto& /*result*/) {
                session_->plan() ? carryOutPlan(moves) : moveBreakpoints(moves);
                session_->holdRuns(false);
                tellOf(moves);
                session_->ask({command::Focus{}}, this, [this](const auto& /*result*/) {
                    handingOver_ = false;
                    save();
                });
            });
        });
    });
    connect(session_, &Session::breakpointsChanged, this, &ProgramMemory::save);
    connect(session_, &Session::watchesChanged, this, &ProgramMemory::save);
    connect(session_, &Session::settled, this, &ProgramMemory::save);
}

void ProgramMemory::load() {
    anchors_.load({});
    if (session_->launch().program.empty()) {
        return;
    }
    QSettings settings;
    settings.beginGroup(groupOfProgram(session_->launch().program));
    Plan plan;
    for (const auto& expression : settings.value("watches").toStringList()) {
        if (const auto watch = arguments::display(expression.toStdString()); watch && Plan::takes(*watch)) {
            plan.carryOut({*watch}, {}); // it may begin with a format, or with --calls
        }
    }
    const auto disabled = settings.value("disabled").toStringList();
    for (const auto& line :
         session_->planning() ? settings.value("breakpoints").toStringList() : QStringList()) {
        auto request = decodeRequest(line.toStdString(), parseCommand).request;
        if (auto* wanted = request ? std::get_if<command::Break>(&request->command) : nullptr) {
            wanted->enabled = !disabled.contains(line);
            plan.carryOut(*request, {});
        }
    }
    anchors_.load(settings.value("anchors").toStringList());
    session_->setPlan(plan);
}

// Only a program that is known tells whether a file is newer than it.
void ProgramMemory::followInPlan() {
    if (anchors_.empty() || !session_->planning() || !session_->plan()) {
        return;
    }
    session_->files().ask(command::ListFiles{}, this,
                          [this](const event::CommandResult& result, const auto& /*files*/) {
                              if (!result.ok || handingOver_ || !session_->planning()) {
                                  return;
                              }
                              anchors_.follow([this](const auto& moves) {
                                  if (auto plan = session_->plan(); plan && !moves.empty()) {
                                      plan->move(moves);
                                      session_->setPlan(std::move(plan));
                                      tellOf(moves);
                                  }
                              });
                          });
}

void ProgramMemory::carryOutPlan(const LineAnchors::Moves& moves) {
    auto plan = session_->plan().value_or(Plan());
    plan.move(moves);
    session_->setPlan(std::nullopt);
    if (restarted_) { // the plan began as a copy of what the session has
        session_->ask({command::Delete{}}, this, {});
        session_->ask({command::Undisplay{}}, this, {});
    }
    for (const auto& column : plan.watches().columns) {
        session_->ask({column->request, "all"}, this, {});
    }
    const auto& job = session_->job();
    for (const auto& [number, wanted, ranks] : plan.breakpoints()) {
        const Request request{wanted, ranks ? ranks->toString() : "all"};
        if (restarted_ || std::ranges::none_of(job.breakpoints, [&](const BreakpointInfo& known) {
                return lineFor(client::requestFor(known, job.ranks)) == lineFor(request);
            })) {
            setBreakpoint(request);
        }
    }
}

void ProgramMemory::moveBreakpoints(const LineAnchors::Moves& moves) {
    const auto& job = session_->job();
    for (const auto& breakpoint : std::vector(job.breakpoints)) {
        const auto move = moves.find(breakpoint.location);
        // A file that has only moved is still found, unless the program was built again there.
        if (move != moves.end() &&
            (lineOf(move->first) != lineOf(move->second) || client::isPending(breakpoint))) {
            auto request = client::requestFor(breakpoint, job.ranks);
            std::get<command::Break>(request.command).location = move->second;
            std::get<command::Break>(request.command).enabled = breakpoint.enabled;
            session_->ask({command::Delete{{breakpoint.number}}}, this, {});
            setBreakpoint(request);
        }
    }
}

void ProgramMemory::tellOf(const LineAnchors::Moves& moves) {
    for (const auto& [from, to] : moves) {
        if (lineOf(from) != lineOf(to)) {
            Q_EMIT session_->notice(Severity::Info,
                                    QString("The breakpoint at %1 has moved with its text to line %2.")
                                        .arg(text(baseName(from)).remove('"'), text(to).section(':', -1)));
        }
    }
}

void ProgramMemory::setBreakpoint(const Request& request) {
    const auto where =
        text(baseName(std::get<command::Break>(request.command).location.value_or(""))).remove('"');
    session_->ask(request, this, [this, where, request](const event::CommandResult& result) {
        auto disabled = request;
        auto& wanted = std::get<command::Break>(disabled.command);
        if (!result.ok && wanted.condition && std::exchange(wanted.enabled, false)) {
            setBreakpoint(disabled);
            Q_EMIT session_->notice(
                Severity::Warning, QString("The breakpoint at %1 is disabled. Double-click it in Breakpoints "
                                           "to correct it. %2")
                                       .arg(where, failureOf(result)));
        } else if (!result.ok) {
            Q_EMIT session_->notice(Severity::Warning,
                                    "The breakpoint at " + where + " is dropped. " + failureOf(result));
        }
    });
}

void ProgramMemory::save() {
    const auto& job = session_->job();
    const bool planned = session_->plan().has_value();
    // After a restart the watches come back with the first stop.
    if (handingOver_ || (!planned && (!session_->debugging() || !job.settled() || !job.anyLives()))) {
        return;
    }
    if (session_->takesBreakpoints()) {
        anchors_.note([this] { save(); });
    }
    const auto& program = session_->launch().program;
    QSettings settings;
    settings.beginGroup(groupOfProgram(program));
    const auto store = [&](const char* key, const QStringList& list) {
        if (!program.empty() &&
            settings.value(key).toStringList() != list) { // or every stop would write the file
            settings.setValue("program", text(program));
            settings.setValue(key, list);
        }
    };
    QStringList watches;
    for (const auto& column : session_->watches()->columns) {
        watches.append((column->request.calls ? "--calls " : "") + text(column->expression));
    }
    store("watches", watches);
    QStringList breakpoints;
    QStringList disabled;
    for (const auto& breakpoint : job.breakpoints) {
        // A watchpoint is on memory that the next run does not have yet.
        if ((planned || !breakpoint.temporary) && breakpoint.kind != BreakpointKind::Watchpoint) {
            breakpoints.append(lineFor(client::requestFor(breakpoint, job.ranks)));
            disabled += breakpoint.enabled ? QStringList() : QStringList(breakpoints.back());
        }
    }
    if (session_->takesBreakpoints()) {
        store("breakpoints", breakpoints);
        store("disabled", disabled);
        store("anchors", anchors_.stored());
    }
}

} // namespace rankdbg::gui

#include "gui/window/workspace.hpp"

#include "gui/arrays/array_dock.hpp"
#include "gui/arrays/history_dock.hpp"
#include "gui/checks/findings_dock.hpp"
#include "gui/checks/heap_dock.hpp"
#include "gui/docks/breakpoint_dock.hpp"
#include "gui/docks/console_dock.hpp"
#include "gui/docks/hang_dock.hpp"
#include "gui/docks/output_dock.hpp"
#include "gui/docks/rank_dock.hpp"
#include "gui/docks/stack_dock.hpp"
#include "gui/docks/thread_dock.hpp"
#include "gui/look/widgets.hpp"
#include "gui/source/file_dock.hpp"
#include "gui/source/outline_dock.hpp"
#include "gui/source/search_dock.hpp"
#include "gui/source/source_view.hpp"
#include "gui/source/text_actions.hpp"
#include "gui/variables/globals_dock.hpp"
#include "gui/variables/locals_dock.hpp"
#include "gui/variables/watch_dock.hpp"
#include "gui/window/banner.hpp"
#include "gui/window/waiting_page.hpp"

namespace rankdbg::gui {

Workspace::Workspace(Session& session)
    : session_(&session), inspector_(session), banner_(new Banner), source_(new SourceView(session)),
      textActions_(new TextActions(session, inspector_, *source_)) {
    addCentre();
    addDocks();
}

Workspace::~Workspace() {
    // They use the inspector, which as a member would go before them.
    deleteDocks();
    source_->disconnect();
    delete takeCentralWidget();
}

void Workspace::addCentre() {
    auto* waiting = new WaitingPage(*session_);
    source_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* pages = stacked({waiting, source_}, source_);
    pages->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    pages->setMinimumSize(200, 100);
    setCentralWidget(stacked({banner_, pages}, pages));

    const auto share = [this, waiting] {
        const bool waits = session_->job().ranks.empty();
        source_->setVisible(!waits || source_->showsAnything());
        if (waits) {
            waiting->setCompact(source_->showsAnything());
        }
        waiting->setVisible(waits);
    };
    connect(session_, &Session::progressed, waiting, share);
    connect(source_, &SourceView::frontChanged, waiting, share);
    connect(waiting, &WaitingPage::launchRequested, this, &Workspace::launchRequested);
    connect(waiting, &WaitingPage::sourceRequested, source_, &SourceView::chooseFile);
    // F9 and the arrows should work at once, unless the user is already typing somewhere.
    connect(session_, &Session::ready, this, [this] {
        if (const auto* holder = window()->focusWidget();
            holder == nullptr || !holder->inherits("QLineEdit") || !holder->isVisible()) {
            source_->takeKeyboard();
        }
    });
    connect(session_, &Session::notice, banner_, &Banner::add);
    connect(session_, &Session::began, banner_, &Banner::clear);
    connect(session_, &Session::performing, banner_, &Banner::clear);
}

void Workspace::addDocks() {
    auto* ranks = new RankDock(*session_);
    auto* stacks = new StackDock(*session_, inspector_);
    auto* threads = new ThreadDock(*session_, inspector_);
    auto* watches = new WatchDock(*session_, inspector_);
    auto* locals = new LocalsDock(*session_, inspector_);
    auto* globals = new GlobalsDock(*session_, inspector_);
    auto* console = new ConsoleDock(*session_, inspector_);
    auto* breakpoints = new BreakpointDock(*session_, inspector_);
    auto* search = new SearchDock(*session_, *source_);
    auto* arrays = new ArrayDock(*session_, inspector_);
    auto* histories = new HistoryDock(*session_);
    auto* findings = new FindingsDock(*session_);
    auto* heap = new HeapDock(*session_);
    hangs_ = new HangDock(*session_);
    setDocks({ranks, stacks, threads, watches, locals, new OutputDock(*session_), console, breakpoints,
              arrays, hangs_, new FileDock(*session_, *source_), new OutlineDock(*session_, *source_),
              globals, search, histories, findings, heap});

    connect(&inspector_, &Inspector::frameSelected, source_, &SourceView::showFrame);
    connect(stacks, &StackDock::frameChosen, source_, &SourceView::showFrame);
    connect(threads, &ThreadDock::frameChosen, source_, &SourceView::showFrame);
    connect(ranks, &RankDock::placeChosen, source_, &SourceView::showPlace);
    connect(breakpoints, &BreakpointDock::placeChosen, source_, &SourceView::showPlace);
    connect(hangs_, &HangDock::placeChosen, source_, &SourceView::showPlace);
    connect(globals, &GlobalsDock::placeChosen, source_, &SourceView::showPlace);
    connect(findings, &FindingsDock::placeChosen, source_, &SourceView::showPlace);
    connect(heap, &HeapDock::placeChosen, source_, &SourceView::showPlace);
    connect(heap, &HeapDock::leaksFound, this, [this] { bringForward(Findings); });
    connect(watches, &WatchDock::colorRequested, ranks, &RankDock::colorBy);
    connect(watches, &WatchDock::colorRequested, this, [this] { bringForward(Ranks); });
    connect(watches, &WatchDock::plotRequested, histories, &HistoryDock::showWatch);
    connect(watches, &WatchDock::arrayRequested, arrays, &ArrayDock::showArray);
    connect(&locals->tree(), &VariableTree::arrayRequested, arrays, &ArrayDock::showArray);
    connect(&globals->tree(), &VariableTree::arrayRequested, arrays, &ArrayDock::showArray);
    connect(textActions_, &TextActions::arrayRequested, arrays, &ArrayDock::showArray);
    connect(textActions_, &TextActions::searchRequested, search, &SearchDock::begin);
    connect(console, &ConsoleDock::quitRequested, this, &Workspace::quitRequested);
    // The map is empty until there are ranks, and the files are then what the user has come for.
    connect(session_, &Session::began, this, [this, ranks, prepared = false]() mutable {
        if (session_->phase() == Phase::Prepared) {
            prepared = true;
            QTimer::singleShot(0, this, [this] {
                bringForward(Files);
                if (!source_->showsAnything()) {
                    source_->chooseFile();
                }
            });
        } else if (std::exchange(prepared, false) && !ranks->isHidden()) {
            bringForward(Ranks);
        }
    });
}

void Workspace::diagnose() {
    hangs_->diagnose();
}

} // namespace rankdbg::gui

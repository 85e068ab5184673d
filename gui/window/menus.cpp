#include "gui/window/menus.hpp"

#include "gui/look/theme.hpp"
#include "gui/source/breakpoint_dialog.hpp"
#include "gui/source/find_bar.hpp"
#include "gui/source/source_view.hpp"
#include "gui/source/text_actions.hpp"
#include "gui/window/focus_bar.hpp"
#include "gui/window/run_controls.hpp"
#include "gui/window/tool_bar.hpp"
#include "gui/window/workspace.hpp"

#include <QActionGroup>
#include <QMenuBar>

namespace rankdbg::gui {
namespace {

void enableWhile(Session& session, const QList<QAction*>& actions, const std::function<bool()>& holds) {
    for (const auto signal : {&Session::progressed, &Session::ranksChanged}) {
        QObject::connect(&session, signal, actions.front(), [actions, holds] {
            for (auto* action : actions) {
                action->setEnabled(holds());
            }
        });
    }
}

void addRanksMenu(QMenuBar& menus, Session& session, FocusBar* focus, Inspector& inspector) {
    auto* menu = menus.addMenu("Ran&ks");
    menu->addAction("Type the Focus", QKeySequence("Ctrl+L"), focus, &FocusBar::editFocus);
    menu->addAction("Focus All Ranks", QKeySequence("Ctrl+Shift+A"), focus,
                    [&session] { session.setFocus({}); });
    menu->addAction("Focus the Current Rank", QKeySequence("Ctrl+Shift+L"), focus,
                    [&session] { session.setFocus(RankSet(session.current().value_or(Rank{}))); });
    menu->addAction(icon(Glyph::Group), "Name a Group…", QKeySequence("Ctrl+Shift+G"), focus,
                    &FocusBar::nameGroup);
    menu->addSeparator();
    menu->addAction("Type the Current Rank", QKeySequence("Ctrl+R"), focus, &FocusBar::editCurrent);
    menu->addAction("Next Rank", QKeySequence("Alt+Right"), focus, [focus] { focus->stepCurrent(1); });
    menu->addAction("Previous Rank", QKeySequence("Alt+Left"), focus, [focus] { focus->stepCurrent(-1); });
    menu->addSeparator();
    menu->addAction("Up to the Caller's Frame", QKeySequence("Alt+Up"), &inspector,
                    [&inspector] { inspector.moveFrame(1); });
    menu->addAction("Down to the Called Frame", QKeySequence("Alt+Down"), &inspector,
                    [&inspector] { inspector.moveFrame(-1); });
    enableWhile(session, menu->actions(), [&session] { return session.debugging(); });
}

} // namespace

void addRunMenus(QMenuBar& menus, ToolBar& bar, Session& session, Workspace& workspace) {
    auto* menu = menus.addMenu("&Run");
    auto* focus = new FocusBar(session);
    new RunControls(session, *menu, bar, focus);
    menu->addSeparator();
    auto* why =
        menu->addAction(icon(Glyph::Why), "Why Is It Stuck?", Qt::Key_F8, &workspace, &Workspace::diagnose);
    why->setIconText("Why is it stuck?");
    why->setToolTip("Say what each rank waits for, and whether that is a deadlock (F8)");
    bar.addSeparator();
    bar.addAction(why);
    enableWhile(session, {why}, [&session] { return session.debugging(); });
    addRanksMenu(menus, session, focus, workspace.inspector());
}

void addSourceMenu(QMenuBar& menus, Session& session, Workspace& workspace) {
    auto* source = &workspace.source();
    auto* text = &workspace.textActions();
    const auto atCursor = [&session, source](void (*act)(Session&, const SourceLine&)) {
        return [&session, source, act] {
            if (const auto line = source->cursorLine()) {
                act(session, *line);
            }
        };
    };
    const auto hasProgram = [&session] { return session.phase() != Phase::Idle; };
    auto* menu = menus.addMenu("&Source");
    enableWhile(session,
                {menu->addAction(icon(Glyph::Open), "Open a File or a Function…", QKeySequence::Open, source,
                                 &SourceView::chooseFile),
                 menu->addAction("Go to Definition", Qt::Key_F12, text, &TextActions::goToDefinition),
                 menu->addAction("Go to Line…", QKeySequence("Ctrl+G"), source,
                                 [source] { source->finder().begin(":"); })},
                hasProgram);
    menu->addActions(source->trailActions());
    menu->addSeparator();
    enableWhile(
        session,
        {menu->addAction(icon(Glyph::Zoom), "Find…", QKeySequence::Find, source,
                         [source] { source->finder().begin({}); }),
         menu->addAction("Find Next", Qt::Key_F3, source, [source] { source->finder().findNext(true); }),
         menu->addAction("Find Previous", QKeySequence("Shift+F3"), source,
                         [source] { source->finder().findNext(false); }),
         menu->addAction("Find in Files…", QKeySequence("Ctrl+Shift+F"), text, &TextActions::findInFiles)},
        hasProgram);
    menu->addSeparator();
    enableWhile(session,
                {menu->addAction("Show the Value at the Cursor", QKeySequence("Ctrl+I"), text,
                                 &TextActions::showValue),
                 menu->addAction(icon(Glyph::Heat), "View It as Array", QKeySequence("Ctrl+Shift+Y"), text,
                                 &TextActions::viewAsArray)},
                [&session] { return session.debugging(); });
    enableWhile(session,
                {menu->addAction("Watch the Value at the Cursor", QKeySequence("Ctrl+Shift+I"), text,
                                 &TextActions::watch)},
                [&session] { return session.takesWatches(); });
    menu->addSeparator();
    enableWhile(
        session,
        {menu->addAction(icon(Glyph::Breakpoint), "Toggle Breakpoint", Qt::Key_F9, source,
                         atCursor(toggleBreakpoint)),
         menu->addAction(icon(Glyph::Add), "New Breakpoint, Tracepoint or Watchpoint…",
                         QKeySequence("Ctrl+B"), source,
                         [&session, source] { BreakpointDialog::create(source->window(), session, {}); })},
        [&session] { return session.takesBreakpoints(); });
    enableWhile(session,
                {menu->addAction("Run to Cursor", QKeySequence("Ctrl+F10"), source, atCursor(runToLine))},
                [&session] { return session.controlling() && session.job().anyLives(); });
}

void addViewMenu(QMenuBar& menus, Workspace& workspace) {
    auto* menu = menus.addMenu("&View");
    menu->addAction("Source", QKeySequence("Ctrl+E"), &workspace.source(), &SourceView::takeKeyboard);
    workspace.addPanelActions(*menu);
    menu->addSeparator();
    menu->addAction("Larger Text", menu, [] { changeFontSize(1); })
        ->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    menu->addAction("Smaller Text", QKeySequence("Ctrl+-"), menu, [] { changeFontSize(-1); });
    menu->addAction("The Desktop's Text Size", menu, [] { changeFontSize(0); });
    menu->addSeparator();
    auto* themes = new QActionGroup(menu);
    for (const auto& [title, theme] :
         {std::pair{"Light Theme", "light"}, {"Dark Theme", "dark"}, {"The Desktop's Theme", "system"}}) {
        auto* action =
            themes->addAction(menu->addAction(title, menu, [theme = theme] { chooseTheme(theme); }));
        action->setCheckable(true);
        action->setChecked(chosenTheme() == theme);
    }
}

} // namespace rankdbg::gui

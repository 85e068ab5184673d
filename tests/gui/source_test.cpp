#include "gui/session/wording.hpp"
#include "gui/source/source_editor.hpp"
#include "suites.hpp"
#include "user.hpp"

namespace rankdbg::gui {

// Reading the source and finding one's way in it, whether a job runs or not.
class SourceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void breakpointsAreSetBeforeTheStartWhileRanksRunAndAfterTheEnd() {
        User user;
        user.type("program", text(exampleProgram));
        user.type("rankCount", "1");
        user.type("arguments", "100000000");
        user.click("browse");
        AWAIT(user.find("filter") != nullptr);
        user.enter("filter", "HALO");
        AWAIT(user.showsSource("grid.f90"));
        user.clickMargin(lineOf("grid.f90", "halo"));
        user.enter("newWatch", "step");
        QVERIFY(!user.window().session().alive());
        user.click("runPrepared");
        AWAIT(user.legend() == "Stopped 0");
        user.press(Qt::Key_F5);
        AWAIT(user.ranksAt("grid.f90", "halo") == "0" && user.column("watches", 1) == QStringList({"1"}));

        user.press(Qt::Key_8, Qt::ControlModifier);
        user.press(Qt::Key_Delete, {}, "breakpoints");
        AWAIT(user.column("breakpoints", 0).isEmpty());
        user.press(Qt::Key_F5);
        AWAIT(user.legend() == "Running 0");
        user.press(Qt::Key_O, Qt::ControlModifier);
        user.enter("filter", "Sweep");
        AWAIT(user.showsSource("stencil.cpp"));
        user.clickMargin(lineOf("stencil.cpp", "swept"));
        AWAIT(user.ranksAt("stencil.cpp", "swept") == "0");

        user.press(Qt::Key_F5, Qt::ShiftModifier);
        AWAIT(!user.window().session().alive());
        user.clickMargin(lineOf("stencil.cpp", "swept"));
        user.press(Qt::Key_O, Qt::ControlModifier);
        user.enter("filter", "heat.f90:" + QString::number(lineOf("heat.f90", "reduced")));
        AWAIT(user.showsSource("heat.f90"));
        user.press(Qt::Key_F9);
        user.clickTool("Run Again");
        AWAIT(user.legend() == "Stopped 0" && user.window().session().debugging());
        user.press(Qt::Key_F5);
        AWAIT(user.ranksAt("heat.f90", "reduced") == "0");
    }

    void aPlannedBreakpointIsMarkedAndOutlivesABadCondition() {
        User user;
        user.type("program", text(exampleProgram));
        user.type("rankCount", "1");
        user.click("browse");
        AWAIT(user.find("filter") != nullptr);
        user.enter("filter", "heat.f90");
        AWAIT(user.showsSource("heat.f90"));
        for (const auto* mark : {"step", "reduce"}) {
            user.press(Qt::Key_B, Qt::ControlModifier);
            user.type("location", placeOf("heat.f90", mark));
            user.enter("condition", "stpe == 3");
            AWAIT(user.find("breakpointDialog") == nullptr);
        }
        user.clickMargin(lineOf("heat.f90", "reduce"));
        user.clickTab("Breakpoints");
        QCOMPARE(user.column("breakpoints", 1), QStringList(placeOf("heat.f90", "step")));
        user.click("runPrepared");
        const auto& breakpoints = user.window().session().job().breakpoints;
        AWAIT(user.read("bannerText").contains("stpe") && breakpoints.size() == 1 && !breakpoints[0].enabled);
        QVERIFY(breakpoints[0].condition == "stpe == 3");
    }

    void aSkipCountAndTheTabsComeBack() {
        const Words arguments{"-n", "1", exampleProgram};
        User first(arguments);
        QVERIFY(waitUntil([&] { return first.ranksAtCursor() == "0"; }));
        first.chooseInLineMenu(lineOf("heat.f90", "step"), "Set Breakpoint with Condition");
        first.enter("skipped", "4");
        QVERIFY(waitUntil([&] { return first.find("breakpointDialog") == nullptr; }));
        first.press(Qt::Key_O, Qt::ControlModifier);
        first.enter("filter", "strikes");
        QVERIFY(waitUntil([&] { return first.showsSource("options.f90"); }));
        first.window().closeNow();
        QVERIFY(waitUntil([&] { return !first.window().isVisible(); }));

        User user(arguments);
        AWAIT(user.ranksAt("heat.f90", "start") == "0" &&
              user.window().session().job().breakpoints.size() == 1);
        user.press(Qt::Key_F5);
        AWAIT(user.legend() == "Breakpoint 0" && user.local("step") == "5");
        user.clickTab("options.f90");
        AWAIT(user.editor()->text(user.editor()->cursorLine() - 1).contains("function strikes"));
    }

    void theTreeTheOutlineAndDefinitionsLeadTheWay() {
        User user;
        const auto atCursor = [&] { return user.editor()->text(user.editor()->cursorLine() - 1); };
        user.type("program", text(exampleProgram));
        user.click("browse");
        AWAIT(user.find("filter") != nullptr);
        user.press(Qt::Key_Escape, {}, "filter");
        user.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        AWAIT(user.column("fileTree", 0).contains("options.f90"));
        user.clickCell("fileTree", static_cast<int>(user.column("fileTree", 0).indexOf("heat.f90")), 0);
        AWAIT(user.showsSource("heat.f90"));

        user.clickText(lineOf("heat.f90", "step"), "alo(", Qt::ControlModifier);
        AWAIT(user.showsSource("grid.f90") && atCursor().contains("subroutine halo("));
        user.clickText(lineOf("grid.f90", "halo-half"), "ightwards");
        user.press(Qt::Key_F12);
        AWAIT(atCursor().contains("rightwards = 2"));
        user.press(Qt::Key_BracketLeft, Qt::ControlModifier);
        AWAIT(atCursor().contains("mark: halo-half"));
        user.press(Qt::Key_BracketLeft, Qt::ControlModifier);
        AWAIT(user.showsSource("heat.f90") && atCursor().contains("mark: step"));
        user.press(Qt::Key_BracketRight, Qt::ControlModifier);
        AWAIT(user.showsSource("grid.f90"));

        user.press(Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
        AWAIT(user.column("outline", 0).contains("columns_of"));
        user.clickCell("outline", static_cast<int>(user.column("outline", 0).indexOf("columns_of")), 0);
        AWAIT(atCursor().contains("function columns_of("));

        user.press(Qt::Key_F, Qt::ControlModifier);
        user.type("find", "LEFT");
        AWAIT(user.read("found").endsWith(" of 8"));
        user.click("findWords");
        AWAIT(user.read("found").endsWith(" of 5"));
        user.click("findCase");
        AWAIT(user.read("found") == "Not found");

        user.press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        user.enter("searched", "columns_of(rank");
        AWAIT(user.read("searchOutcome") == "2 lines, of 4 files");
        user.clickCell("matches", 3, 0);
        AWAIT(user.showsSource("heat.f90") && atCursor().contains("nx = columns_of"));
    }
};

int runSourceTests(const QStringList& arguments) {
    SourceTest tests;
    return QTest::qExec(&tests, arguments);
}

} // namespace rankdbg::gui

#include "source_test.moc"

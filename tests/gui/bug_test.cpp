#include "gui/docks/wait_graph.hpp"
#include "gui/look/colors.hpp"
#include "gui/look/theme.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/source_editor.hpp"
#include "suites.hpp"
#include "user.hpp"

#include <QAbstractButton>
#include <QScopeGuard>
#include <QTemporaryDir>

namespace rankdbg::gui {

// The way from the start of the example to each of its bugs.
class BugTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCrashComesToTheFrontAndItsCoreOpens() {
        const QTemporaryDir folder;
        User user({"-n", "4", exampleProgram, "crash"});
        AWAIT(user.ranksAtCursor() == "0-3");
        user.press(Qt::Key_F5);
        AWAIT(user.ranksAt("stencil.cpp", "crash").endsWith("3") && user.local("heating") == "0x0");
        QVERIFY(user.legend().startsWith("SIGSEGV 3"));
        QCOMPARE(user.read("currentRank"), "3");
        QVERIFY(user.read("bannerText").startsWith("Rank 3 received SIGSEGV") &&
                user.read("bannerText").contains("null pointer"));
        user.clickCell("locals", static_cast<int>(user.column("locals", 0).indexOf("u")), 0);
        user.press(Qt::Key_Right, {}, "locals");
        AWAIT(user.local("nx") == "127");
        user.photograph("gui-crash");

        user.clickTab("Console");
        user.enter("consoleLine", "on 3 gdb generate-core-file " + folder.filePath("core.3"));
        AWAIT(user.read("console").contains("Saved corefile"));
        user.press(Qt::Key_N, Qt::ControlModifier);
        user.clickTab("Open Core Files");
        user.enter("cores", folder.filePath("core.*"));
        AWAIT(user.read("jobStatus") == "Core files: read-only" &&
              user.ranksAt("stencil.cpp", "crash") == "3" && user.local("heating") == "0x0");
        user.press(Qt::Key_F5);
        user.clickMargin(lineOf("stencil.cpp", "sweep"));
        user.enter("newWatch", "column");
        AWAIT(user.column("watches", 1) == QStringList({"1"}));
        QVERIFY(user.column("breakpoints", 0).isEmpty());
    }

    void aReportIsReadOnly() {
        const QTemporaryDir folder;
        const auto report = folder.filePath("bug.json");
        QProcess batch;
        batch.start(text(rankdbgProgram),
                    {"--batch", "--report", report, "-n", "2", text(exampleProgram), "crash"});
        QVERIFY(batch.waitForFinished(60'000) && batch.exitCode() == 4);
        User user({report.toStdString()});
        AWAIT(user.legend().startsWith("SIGSEGV 1") && user.local("heating") == "0x0" &&
              user.ranksAtCursor().endsWith("1"));
        QCOMPARE(user.read("jobStatus"), "Report: read-only");
        user.clickTab("Console");
        user.enter("consoleLine", "continue");
        AWAIT(user.read("console").section("continue", 1).contains("report"));
        QVERIFY(user.window().session().debugging());
    }

    void anAbortNamesItsCause() {
        User user({"-n", "2", std::string(RANKDBG_PROGRAM_DIR) + "/crash_cpp", "", "mpi-abort"});
        AWAIT(user.ranksAtCursor() == "0-1");
        user.press(Qt::Key_F5);
        AWAIT(user.read("bannerText").startsWith("Rank 1 failed in fail at crash.cpp:") &&
              user.ranksAtCursor() == "1");
        QVERIFY(user.read("bannerText").contains(": MPI_Abort with code 42."));
        QVERIFY(user.legend().startsWith("MPI_Abort 1"));
    }

    void aNanIsTracedToItsRank() {
        const auto restore = qScopeGuard([] { applyStyle(); });
        const QTemporaryDir folder;
        User user({"--grace", "2000", "-n", "4", exampleProgram, "nan"});
        AWAIT(user.ranksAtCursor() == "0-3");
        user.chooseInMenu("Dark Theme", "&View");
        user.chooseInLineMenu(lineOf("heat.f90", "reduce"), "Set Breakpoint with Condition");
        user.enter("condition", "step >= 3");
        AWAIT(user.find("breakpointDialog") == nullptr);
        user.enter("newWatch", "step");
        user.enter("newWatch", "change");
        user.press(Qt::Key_F5);
        AWAIT(user.ranksAt("heat.f90", "reduce") == "0-3" &&
              user.column("watches", 2).value(3).contains("nan"));
        user.chooseInCellMenu("watches", 0, 2, "Colour the Ranks by This");
        AWAIT(user.legend().startsWith("NaN or Inf 3"));
        user.press(Qt::Key_F5);
        AWAIT(user.column("watches", 1) == QStringList(4, "4") && user.local("step") == "4");

        user.chooseInCellMenu("locals", static_cast<int>(user.column("locals", 0).indexOf("u")), 0,
                              "View as Array");
        AWAIT(user.read("arraySummary").contains("NaN, first at") && inView(user.find("arrayPicture")));
        QVERIFY(showsColor(user.find("arrayPicture"), color::notNumber));
        user.photograph("gui-arrays");
        user.click("Plot");
        QVERIFY(showsColor(user.find("arrayPicture"), color::notNumber));
        user.clickRank(3);
        user.click("Table");
        user.enter("array", "u(0:2,5)");
        AWAIT(user.column("arrayTable", 0) == QStringList({"0", "NaN", "NaN"}));
        user.click("export");
        user.chooseInMenu("Every Number, as CSV");
        user.chooseFile(folder.filePath("u.csv"));
        AWAIT(user.read("bannerText").startsWith("Wrote "));
        QFile exported(folder.filePath("u.csv"));
        QVERIFY(exported.open(QIODevice::ReadOnly) && exported.readAll().count("nan") == 2);

        AWAIT(user.local("alpha").contains("nan"));
        user.change("locals", "alpha", "0.25");
        AWAIT(user.local("alpha") == "0.25");
        user.press(Qt::Key_Left, Qt::AltModifier);
        AWAIT(user.read("currentRank") == "2" && user.local("alpha") == "0.2");
    }

    void anOverrunShowsBothItsEndsAndTheHeap() {
        User user;
        user.type("program", text(exampleProgram));
        user.type("arguments", "overrun");
        user.click("checkMemory");
        user.click("launch");
        AWAIT(user.ranksAtCursor() == "0-3");
        user.press(Qt::Key_F5);
        AWAIT(user.column("findings", 1) == QStringList({"3"}) &&
              user.window().findChildren<QWidget*>("excerpt").size() == 2);
        auto ends = user.window().findChildren<QAbstractButton*>("findingEnd");
        std::ranges::sort(ends, {}, [](const auto* end) { return end->parentWidget()->x(); });
        QVERIFY(ends[0]->text().startsWith("Found at grid.f90:"));
        QVERIFY(ends[1]->text().startsWith("Allocated at heat.f90:"));
        AWAIT(user.local("step") == "3");
        user.photograph("gui-findings");
        QTest::mouseClick(ends[1], Qt::LeftButton);
        AWAIT(user.editor()->text(user.editor()->cursorLine() - 1).contains("allocate (u("));

        user.press(Qt::Key_H, Qt::ControlModifier | Qt::ShiftModifier);
        AWAIT(user.column("heap", 0).value(0).contains("heat.f90:") &&
              user.column("heap", 2).value(0) == "12");
        user.press(Qt::Key_Down, {}, "heapOrder");
        AWAIT(user.column("heap", 0) == QStringList({"Ranks 0-2", "Rank 3"}));
    }

    void aDivergenceShowsItsElementsBesideTheSavedOnes() {
        const QTemporaryDir folder;
        User user;
        user.type("program", text(exampleProgram));
        user.type("rankCount", "2");
        user.click("saveRun");
        user.type("runFolder", folder.filePath("good"));
        user.click("launch");
        AWAIT(user.ranksAtCursor() == "0-1");
        user.press(Qt::Key_F5);
        AWAIT(user.legend() == "Exited 0-1");

        user.press(Qt::Key_N, Qt::ControlModifier);
        user.click("compareRun");
        user.type("arguments", "nan");
        user.click("launch");
        AWAIT(user.legend() == "Stopped 0-1");
        user.press(Qt::Key_F5);
        AWAIT(user.column("elements", 0) == QStringList({"1"}));
        QVERIFY(user.column("elements", 2)[0].contains("nan") &&
                user.column("elements", 3)[0].toDouble() > 0);
        QVERIFY(user.read("findingText").startsWith("First difference"));
        AWAIT(user.find("excerpt") != nullptr && inView(user.find("excerpt")));
    }

    void aHangIsExplainedAndLeadsToItsLine() {
        User user({"--hang-after", "1", "-n", "4", exampleProgram, "hang"});
        AWAIT(user.ranksAtCursor() == "0-3");
        user.clickTool("Why is it stuck?");
        AWAIT(user.column("waits", 0) == QStringList({"0-3"}) &&
              !user.read("verdict").startsWith("Deadlock"));
        user.clickTab("Output");
        user.press(Qt::Key_F5);
        AWAIT(user.read("verdict").startsWith("Deadlock") && inView(user.find("waitGraph")));
        QVERIFY(user.read("causes").contains("The tag does not match"));
        QCOMPARE(user.column("waits", 0), QStringList({"0-2", "3"}));
        user.press(Qt::Key_F6);
        AWAIT(user.column("stacks", 0).contains("MPI_Sendrecv"));

        auto* graph = dynamic_cast<WaitGraph*>(user.find("waitGraph"));
        QTest::mouseClick(graph, Qt::LeftButton, {}, graph->centreOf(1));
        AWAIT(user.showsSource("grid.f90") && user.ranksAtCursor() == "3" && user.local("tag") == "99");
        user.photograph("gui-hang");
        user.clickTab("Message Queues");
        AWAIT(user.column("queues", 2).contains("Sent, not received") &&
              user.column("queues", 5).contains("99"));
        user.clickCell("queues", 0, 0);
        AWAIT(user.ranksAt("heat.f90", "reduce") == "0-2");
        user.clickTab("Recent Calls");
        AWAIT(user.column("recentCalls", 3).contains("MPI_Sendrecv"));
    }
};

int runBugTests(const QStringList& arguments) {
    BugTest tests;
    return QTest::qExec(&tests, arguments);
}

} // namespace rankdbg::gui

#include "bug_test.moc"

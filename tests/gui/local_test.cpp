#include "gui/session/wording.hpp"
#include "gui/source/source_editor.hpp"
#include "suites.hpp"
#include "user.hpp"

#include <QDir>
#include <QScopeGuard>
#include <QSettings>
#include <QTemporaryDir>
#include <csignal>

namespace rankdbg::gui {

// Journeys through real jobs on this machine.
class LocalTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void breakStepWatchAndFinish() {
        // The longest grace, so that on a busy machine too every rank reaches an all-stop breakpoint.
        User user({"--grace", "2000", "-n", "4", exampleProgram});
        AWAIT(user.ranksAtCursor() == "0-3");
        AWAIT(user.column("watches", 0) == QStringList({"0", "1", "2", "3"}));
        user.clickMargin(lineOf("heat.f90", "step"));
        AWAIT(user.column("breakpoints", 1).join("").endsWith(placeOf("heat.f90", "step")));
        user.press(Qt::Key_F5);
        AWAIT(user.ranksAt("heat.f90", "step") == "0-3");
        user.enter("newWatch", "nx");
        AWAIT(user.column("watches", 1) == QStringList({"128", "128", "128", "127"}));
        AWAIT(user.local("nx") == "128" && user.column("locals", 3).contains("0-2"));

        user.press(Qt::Key_F11);
        AWAIT(user.showsSource("grid.f90") && user.ranksAtCursor() == "0-3");
        user.chooseInLineMenu(lineOf("grid.f90", "halo-half"), "Run to Here");
        AWAIT(user.ranksAt("grid.f90", "halo-half") == "0-3" && user.local("left") == "3");
        AWAIT(user.column("stacks", 1)
                  .join(' ')
                  .endsWith(placeOf("heat.f90", "step") + ' ' + placeOf("grid.f90", "halo-half")));
        const auto innermost = static_cast<int>(user.column("stacks", 0).size()) - 1;

        user.clickCell("stacks", innermost - 1, 1);
        AWAIT(user.ranksAt("heat.f90", "step") == "0-3" && !user.local("alpha").isEmpty());
        user.clickCell("stacks", innermost, 1);
        AWAIT(user.showsSource("grid.f90") && !user.local("left").isEmpty());
        user.press(Qt::Key_F11, Qt::ShiftModifier);
        AWAIT(user.showsSource("heat.f90") && user.column("stacks", 2) == QStringList(innermost, "0-3"));
        user.chooseInLineMenu(lineOf("heat.f90", "reduced"), "Run to Here");
        AWAIT(user.ranksAt("heat.f90", "reduced") == "0-3");

        user.clickCell("watches", 0, 1);
        user.press(Qt::Key_Delete, {}, "watches");
        AWAIT(user.column("watches", 1).join("").isEmpty());
        user.clickMargin(lineOf("heat.f90", "step"));
        AWAIT(user.column("breakpoints", 1).isEmpty());
        user.press(Qt::Key_F5);
        AWAIT(user.legend() == "Exited 0-3" && user.read("jobStatus") == "Local job: program ended");
        AWAIT(user.column("output", 1).contains("done after 20 steps"));
        QCOMPARE(user.column("output", 0).value(user.column("output", 1).indexOf("done after 20 steps")),
                 "[0] ");
        QVERIFY(user.read("bannerText").startsWith("Every rank has exited."));

        const auto session = user.window().session().processId();
        user.clickTool("Run Again");
        AWAIT(user.ranksAtCursor() == "0-3" && user.legend() == "Stopped 0-3");
        QCOMPARE(user.window().session().processId(), session);
    }

    void theFocusChoosesWhoMoves() {
        User user({"-n", "4", exampleProgram, "100000000"});
        AWAIT(user.ranksAtCursor() == "0-3");
        user.chooseInLineMenu(lineOf("heat.f90", "ready"), "Run to Here");
        AWAIT(user.ranksAt("heat.f90", "ready") == "0-3");
        user.dragOverRanks(3, 1);
        AWAIT(user.read("focus") == "1-3");
        user.clickRank(2, Qt::ControlModifier);
        AWAIT(user.read("focus") == "1,3");
        user.press(Qt::Key_F10);
        AWAIT(user.ranksAtCursor() == "1,3");
        QCOMPARE(user.ranksAt("heat.f90", "ready"), "0,2");

        user.press(Qt::Key_Down, {}, "colorBy");
        AWAIT(user.legend().startsWith(placeOf("heat.f90", "ready") + " 0,2; heat.f90:"));
        user.clickCell("legend", 0, 0);
        AWAIT(user.read("focus") == "0,2");
        user.press(Qt::Key_Up, {}, "colorBy");
        user.press(Qt::Key_A, Qt::ControlModifier, "rankMap");
        AWAIT(user.read("focus") == "all");
        user.click("nameGroup");
        user.type("groupName", "odd");
        user.enter("groupCondition", "mod(rank, 2) == 1");
        AWAIT(user.read("focus") == "odd");

        user.enter("focus", "2-9");
        AWAIT(!user.read("bannerText").isEmpty());
        QCOMPARE(user.read("focusStatus"), "Focus: ranks 1,3");
        QCOMPARE(user.read("jobStatus"), "Local job: all ranks stopped");
        user.enter("focus", "0");
        AWAIT(user.read("focusStatus") == "Focus: rank 0");
        user.clickTool("Continue");
        AWAIT(user.legend() == "Running 0; Stopped 1-3");
        user.clickTool("All");
        AWAIT(user.read("focus") == "all");
        user.press(Qt::Key_F5);
        AWAIT(user.legend() == "Running 0-3");
        user.press(Qt::Key_F6);
        AWAIT(user.legend() == "Stopped 0-3");
        user.click("asList");
        user.clickCell("ranks", 2, 0);
        AWAIT(user.read("focus") == "2" && user.column("ranks", 1) == QStringList(4, "Stopped"));

        user.press(Qt::Key_F5, Qt::ShiftModifier);
        AWAIT(user.read("bannerText").startsWith("The session has ended"));
        user.clickTool("Run Again");
        AWAIT(user.ranksAtCursor() == "0-3");
    }

    void breakpointsByNameWithConditionsAndRanks() {
        User user({"-n", "4", exampleProgram});
        AWAIT(user.ranksAtCursor() == "0-3");
        user.press(Qt::Key_O, Qt::ControlModifier);
        AWAIT(user.column("files", 0).contains("stencil.cpp"));
        user.enter("filter", "sten");
        AWAIT(user.showsSource("stencil.cpp"));
        user.press(Qt::Key_F, Qt::ControlModifier);
        user.type("find", "mark: swe");
        QCOMPARE(user.editor()->cursorLine(), lineOf("stencil.cpp", "sweep"));
        user.press(Qt::Key_F3);
        QCOMPARE(user.editor()->cursorLine(), lineOf("stencil.cpp", "swept"));
        user.press(Qt::Key_O, Qt::ControlModifier);
        user.type("filter", "columns_");
        AWAIT(user.column("files", 0).contains("columns_of"));
        user.press(Qt::Key_Return, {}, "filter");
        AWAIT(user.showsSource("grid.f90") &&
              user.editor()->text(user.editor()->cursorLine() - 1).contains("function columns_of("));

        user.press(Qt::Key_B, Qt::ControlModifier);
        user.type("location", "halo");
        user.type("condition", "step == 3");
        user.enter("breakRanks", "nonsense");
        AWAIT(!user.read("problem").isEmpty());
        user.enter("breakRanks", "2");
        AWAIT(user.find("breakpointDialog") == nullptr &&
              user.column("breakpoints", 2) == QStringList({"2"}));
        user.press(Qt::Key_F5);
        AWAIT(user.legend() == "Stopped 0-1,3; Breakpoint 2");
        user.clickTab("Breakpoints");
        AWAIT(user.column("breakpoints", 5) == QStringList({"1"}));
        AWAIT(user.local("step") == "3" && user.local("rank") == "2" && user.showsSource("grid.f90"));

        user.chooseInLineMenu(user.editor()->cursorLine(), "Make It Single-Stop");
        AWAIT(user.column("breakpoints", 3) == QStringList({"Single-stop"}));
        QCOMPARE(user.column("breakpoints", 4), QStringList({"step == 3"}));
        QCOMPARE(user.column("breakpoints", 2), QStringList({"2"}));
        user.clickCell("breakpoints", 0, 0);
        AWAIT(!user.window().session().job().breakpoints.at(0).enabled);
        user.press(Qt::Key_F9); // the cursor is still on its line
        AWAIT(user.column("breakpoints", 0).isEmpty());

        user.press(Qt::Key_B, Qt::ControlModifier);
        user.enter("location", "hallo");
        AWAIT(user.column("breakpoints", 1) == QStringList({"hallo (pending)"}));
        AWAIT(user.read("bannerText").contains("hallo"));
    }

    void breakpointsAndWatchesComeBack() {
        const Words arguments{"--grace", "2000", "-ex", "break halo", "-n", "2", exampleProgram};
        User user(arguments);
        AWAIT(user.ranksAtCursor() == "0-1" && user.column("breakpoints", 0).size() == 1);
        user.chooseInLineMenu(lineOf("heat.f90", "step"), "Log Values Here");
        user.enter("logged", "step, nx");
        AWAIT(user.find("breakpointDialog") == nullptr);
        user.enter("newWatch", "nx");
        user.press(Qt::Key_F5);
        AWAIT(user.column("output", 1).contains("trace 2, hit 1: step = 1, nx = 127") &&
              user.legend() == "Breakpoint 0-1");
        user.type("outputRanks", "0");
        QCOMPARE(user.column("output", 1), QStringList({"trace 2, hit 1: step = 1, nx = 128"}));

        user.press(Qt::Key_F5, Qt::ShiftModifier);
        AWAIT(user.read("bannerText").startsWith("The session has ended"));
        user.clickTool("Run Again");
        AWAIT(user.column("breakpoints", 3) == QStringList({"All-stop (default)", "Logs step, nx"}) &&
              user.window().session().watches()->columns.size() == 1);
    }

    void theConsoleHasThePromptsCommands() {
        User user({"--grace", "2000", "-n", "2", exampleProgram});
        AWAIT(user.ranksAtCursor() == "0-1");
        user.press(Qt::Key_7, Qt::ControlModifier);
        user.type("consoleLine", "tbre");
        user.press(Qt::Key_Tab, {}, "consoleLine");
        AWAIT(user.read("consoleLine") == "tbreak");
        user.enter("consoleLine", "tbreak halo");
        user.enter("consoleLine", "c");
        AWAIT(user.ranksAt("grid.f90", "halo") == "0-1");
        user.enter("consoleLine", "p nx");
        AWAIT(user.read("console").endsWith("(rankdbg 0-1) p nx\n0  128\n1  127"));
        user.enter("consoleLine", "up");
        AWAIT(user.ranksAt("heat.f90", "step") == "0-1" && !user.local("alpha").isEmpty());
        user.press(Qt::Key_Down, Qt::AltModifier);
        AWAIT(user.ranksAt("grid.f90", "halo") == "0-1" && user.local("alpha").isEmpty());
        user.press(Qt::Key_Up, Qt::AltModifier);
        AWAIT(user.ranksAt("heat.f90", "step") == "0-1" && !user.local("alpha").isEmpty());
        user.enter("consoleLine", "frobnicate");
        QVERIFY(user.read("console").section('\n', -1).contains("frobnicate"));
        user.press(Qt::Key_Up, {}, "consoleLine");
        user.press(Qt::Key_Up, {}, "consoleLine");
        QCOMPARE(user.read("consoleLine"), "up");

        user.hover(lineOf("heat.f90", "step"), "nx");
        AWAIT(user.column("hover", 1) == QStringList({"128"}) && user.read("hoverRanks").contains("[1] 127"));
    }

    void threadsCanBeSelected() {
        User user({"-ex", "break threads.c:21", "-ex", "continue", "-n", "1",
                   std::string(RANKDBG_PROGRAM_DIR) + "/threads"});
        user.press(Qt::Key_3, Qt::ControlModifier);
        AWAIT(user.column("threads", 0).filter("Thread").size() == 3 && !user.local("share").isEmpty());
        const auto rows = user.column("threads", 0);
        const auto other = rows.indexOf(QRegularExpression("Thread .: .*"));
        user.clickCell("threads", static_cast<int>(other), 0);
        AWAIT(user.column("threads", 0).contains(rows[other].section(':', 0, 0)));
    }

    void aMovedSourceIsAskedForAndANewerOneIsFlagged() {
        const QTemporaryDir folder;
        QDir root(folder.path());
        QVERIFY(root.mkdir("built"));
        QFile source(root.filePath("built/ask.c"));
        QVERIFY(source.open(QIODevice::WriteOnly));
        source.write("#include <mpi.h>\n#include <stdio.h>\nint main(void) {\n  MPI_Init(0, 0);\n"
                     "  printf(\"<b>%c</b>\\n\", getchar());\n  return MPI_Finalize();\n}\n");
        source.close();
        QCOMPARE(QProcess::execute("mpicc", {"-g", source.fileName(), "-o", root.filePath("ask")}), 0);
        QVERIFY(source.open(QIODevice::Append) &&
                source.setFileTime(QDateTime::currentDateTime().addSecs(5), QFile::FileModificationTime));
        QVERIFY(root.rename("built", "moved"));

        User user({"-n", "1", root.filePath("ask").toStdString()});
        AWAIT(user.find("locateSource") != nullptr && user.read("sourceNote").contains("built/ask.c"));
        user.click("locateSource");
        user.chooseFile(root.filePath("moved/ask.c"));
        AWAIT(user.ranksAtCursor() == "0" && user.read("sourceNote").contains("ask.c is newer than ask"));
        user.press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        user.enter("searched", "getchar");
        AWAIT(user.column("matches", 0) == QStringList({"ask.c", "5"}));
        user.clickTab("Output");
        user.press(Qt::Key_F5);
        user.enter("input", "x");
        AWAIT(user.column("output", 1).contains("<b>x</b>") && user.legend() == "Exited 0");

        user.clickTool("Run Again");
        AWAIT(user.legend() == "Stopped 0");
        user.clickMargin(6);
        AWAIT(user.column("breakpoints", 1) == QStringList({"main at ask.c:6"}));
        AWAIT(QSettings().allKeys().join(' ').contains("anchors"));
        QFile moved(root.filePath("moved/ask.c"));
        QVERIFY(moved.open(QIODevice::ReadWrite));
        const auto lines = moved.readAll();
        QVERIFY(moved.seek(0) && moved.write("\n\n" + lines) > 0);
        moved.close();
        QCOMPARE(QProcess::execute("mpicc", {"-g", moved.fileName(), "-o", root.filePath("ask")}), 0);
        user.clickTool("Run Again");
        AWAIT(user.column("breakpoints", 1) == QStringList({"main at ask.c:8"}));
    }

    void aRunningJobIsChosenFromTheListAndLeftRunning() {
        QProcess job;
        const auto end = qScopeGuard([&] {
            job.terminate();
            job.waitForFinished();
        });
        job.start("mpirun", {"-n", "1", RANKDBG_PROGRAM_DIR "/ring", "forever"});
        QVERIFY(job.waitForReadyRead(60'000));
        User user;
        user.clickTab("Attach to a Job");
        const auto pid = QString::number(job.processId());
        AWAIT(user.column("jobs", 0).contains(pid));
        user.clickCell("jobs", static_cast<int>(user.column("jobs", 0).indexOf(pid)), 0);
        QCOMPARE(user.read("command"), "rankdbg attach --pid " + pid);
        user.click("launch");
        AWAIT(user.legend() == "Stopped 0" && user.column("stacks", 0).contains("main"));
        user.window().close();
        AWAIT(!user.window().isVisible());
        QCOMPARE(job.state(), QProcess::Running);
    }

    void aFailedStartCanBeMended() {
        User user({"-n", "2", "./no-such-program"});
        AWAIT(user.read("startTitle") == "The job did not start");
        QVERIFY2(user.read("bannerText").contains("no-such-program"), qPrintable(user.describe()));
        user.click("editLaunch");
        QCOMPARE(user.read("program"), "./no-such-program");
        user.enter("program", text(exampleProgram));
        AWAIT(user.ranksAtCursor() == "0-1");
        QVERIFY(user.find("banner") == nullptr);
    }

    void aDeadSessionLeavesItsPicture() {
        User user({"-n", "2", exampleProgram});
        AWAIT(user.ranksAtCursor() == "0-1" && !user.column("stacks", 0).isEmpty());
        QCOMPARE(::kill(static_cast<pid_t>(user.window().session().processId()), SIGKILL), 0);
        AWAIT(user.read("bannerText").contains("The session has died"));
        QCOMPARE(user.ranksAtCursor(), "0-1");
        QVERIFY(user.column("stacks", 0).contains("heat"));
        QCOMPARE(user.column("watches", 0), QStringList({"0", "1"}));
        QVERIFY(user.window().close());
    }
};

int runLocalTests(const QStringList& arguments) {
    LocalTest tests;
    return QTest::qExec(&tests, arguments);
}

} // namespace rankdbg::gui

#include "local_test.moc"

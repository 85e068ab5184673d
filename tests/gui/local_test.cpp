#include "gui/client/wording.hpp"
#include "gui/source/source_editor.hpp"
#include "suites.hpp"
#include "user.hpp"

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
        AWAIT(user.local("nx") == "128 | 127");

        user.press(Qt::Key_F11);
        AWAIT(user.showsSource("grid.f90") && user.ranksAtCursor() == "0-3");
        user.chooseInLineMenu(lineOf("grid.f90", "halo-half"), "Run to Here");
        AWAIT(user.ranksAt("grid.f90", "halo-half") == "0-3" && user.local("left") == "3 | 0 | 1 | 2");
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
        AWAIT(user.column("ranks", 1) == QStringList(4, "Exited"));
        AWAIT(user.column("output", 1).contains("done after 20 steps"));
        QCOMPARE(user.column("output", 0).value(user.column("output", 1).indexOf("done after 20 steps")),
                 "[0] ");
        QVERIFY(user.read("bannerText").startsWith("Every rank has exited."));
    }

    void theFocusChoosesWhoMoves() {
        User user({"-n", "4", exampleProgram, "100000000"});
        AWAIT(user.ranksAtCursor() == "0-3");
        user.chooseInLineMenu(lineOf("heat.f90", "ready"), "Run to Here");
        AWAIT(user.ranksAt("heat.f90", "ready") == "0-3");
        user.clickCell("ranks", 1, 0);
        user.clickCell("ranks", 3, 0, Qt::ControlModifier);
        AWAIT(user.read("focus") == "1,3");
        user.press(Qt::Key_F10);
        AWAIT(user.ranksAtCursor() == "1,3");
        QCOMPARE(user.ranksAt("heat.f90", "ready"), "0,2");

        user.enter("focus", "2-9");
        AWAIT(!user.read("bannerText").isEmpty());
        QCOMPARE(user.read("focusStatus"), "Focus: ranks 1,3");
        user.enter("focus", "0");
        AWAIT(user.read("focusStatus") == "Focus: rank 0");
        user.clickTool("Continue");
        AWAIT(user.column("ranks", 1) == QStringList({"Running", "Stopped", "Stopped", "Stopped"}));
        user.clickTool("All");
        AWAIT(user.read("focus") == "all");
        user.press(Qt::Key_F5);
        AWAIT(user.column("ranks", 1) == QStringList(4, "Running"));
        user.press(Qt::Key_F6);
        AWAIT(user.column("ranks", 1) == QStringList(4, "Stopped"));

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

        user.press(Qt::Key_B, Qt::ControlModifier);
        user.type("location", "halo");
        user.type("condition", "step == 3");
        user.enter("breakRanks", "nonsense");
        AWAIT(!user.read("problem").isEmpty());
        user.enter("breakRanks", "2");
        AWAIT(user.find("breakpointDialog") == nullptr &&
              user.column("breakpoints", 2) == QStringList({"2"}));
        user.press(Qt::Key_F5);
        AWAIT(user.column("ranks", 1) == QStringList({"Stopped", "Stopped", "Breakpoint", "Stopped"}));
        user.clickCell("ranks", 2, 0);
        AWAIT(user.local("step") == "3" && user.local("rank") == "2" && user.showsSource("grid.f90"));

        user.chooseInLineMenu(user.editor()->cursorLine(), "Make It Single-Stop");
        AWAIT(user.column("breakpoints", 3) == QStringList({"Single-stop"}));
        QCOMPARE(user.column("breakpoints", 4), QStringList({"step == 3"}));
        QCOMPARE(user.column("breakpoints", 2), QStringList({"2"}));
        user.clickCell("breakpoints", 0, 0);
        AWAIT(!user.window().session().picture().breakpoints.at(0).enabled);
        user.press(Qt::Key_F9); // the cursor is still on its line
        AWAIT(user.column("breakpoints", 0).isEmpty());

        user.press(Qt::Key_B, Qt::ControlModifier);
        user.enter("location", "hallo");
        AWAIT(user.column("breakpoints", 1) == QStringList({"hallo (pending)"}));
        AWAIT(user.read("bannerText").contains("hallo"));
    }

    void aCrashComesToTheFront() {
        User user({"-n", "4", exampleProgram, "crash"});
        AWAIT(user.ranksAtCursor() == "0-3");
        user.press(Qt::Key_F5);
        AWAIT(user.ranksAt("stencil.cpp", "crash").endsWith("3"));
        QCOMPARE(user.column("ranks", 1).value(3), "SIGSEGV");
        QVERIFY(user.read("bannerText").startsWith("Rank 3 received SIGSEGV"));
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

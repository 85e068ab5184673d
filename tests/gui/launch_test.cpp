#include "gui/client/wording.hpp"
#include "gui/source/lexers.hpp"
#include "suites.hpp"
#include "user.hpp"

#include <QTemporaryDir>
#include <Qsci/qscilexer.h>

namespace rankdbg::gui {

// All that needs no job. Qt 6.4's moc cannot read raw strings, hence the backslashes.
class LaunchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyLeadingRemoteOptionsAreOurs() {
        const auto launch = parseLaunch(
            {"-n", "4", "--remote", "me@login", "--gdb=g", "--remote-dir=run", "./a", "--remote", "x"});
        QVERIFY(launch == Launch({.host = "me@login",
                                  .folder = "run",
                                  .arguments = {"-n", "4", "--gdb=g", "./a", "--remote", "x"}}));
        QVERIFY(!parseLaunch({"--remote"}));
        QVERIFY(!parseLaunch({"--remote", "-n", "4", "./a"}));
        QVERIFY(!parseLaunch({"--remote-dir", "run", "./a"}));
    }

    void theRemoteShellGetsEveryWordQuoted() {
        const Launch launch{"login", "~/my run", "/opt/r d/rankdbg", {"--", "./a", "it's $HOME"}};
        QVERIFY(serveCommand(launch, "unused") ==
                Words({"ssh", "-T", "-o", "BatchMode=yes", "-o", "ServerAliveInterval=5", "--", "login",
                       "cd ~/'my run' && exec '/opt/r d/rankdbg' serve -- ./a 'it'\\''s $HOME'"}));
        QCOMPARE(text(serveCommand({.host = "login", .arguments = {"./a"}}, {}).back()),
                 "cd ~ && exec rankdbg serve ./a");
    }

    void wordsAreSplitAsAShellWould() {
        QVERIFY(splitShellWords(" a 'b c'\"d\\\"\" e\\ f '' '>'") == Words({"a", "b cd\"", "e f", "", ">"}));
        QVERIFY(!splitShellWords("a 'b"));
        QVERIFY(!splitShellWords("a > log"));
    }

    void aCommandLineSurvivesTheForm() {
        for (const Words& arguments : {Words{"--submit", "auto", "-N", "2", "-n", "8", "--stop", "single",
                                             "--gdb", "my gdb", "--", exampleProgram, "a b"},
                                       Words{"--", "mpirun", "-n", "2", "./a", ":", "-n", "1", "./b"}}) {
            const auto launch = toLaunch(toForm({.arguments = arguments}));
            QVERIFY(launch && launch->arguments == arguments);
        }
    }

    void theDialogShowsTheCommandOrTheMistake() {
        User user;
        QVERIFY(!user.find("launch")->isEnabled());
        user.type("program", "./no-such-program");
        QCOMPARE(user.read("problem"), "There is no program ./no-such-program.");
        user.type("folder", RANKDBG_BIN_DIR);
        user.type("program", "rankdbg-example");
        user.type("arguments", "crash '1 2'");
        QCOMPARE(user.read("command"), "rankdbg serve -n 4 -- ./rankdbg-example crash '1 2'");
        QVERIFY(!user.find("nodes")->isEnabled());

        user.press(Qt::Key_Down, {}, "scheduler");
        user.type("nodes", "5");
        QCOMPARE(user.read("problem"), "There are more nodes than ranks.");
        user.type("nodes", "2");
        user.type("time", "soon");
        QCOMPARE(user.read("problem"), "Give the time limit in minutes or as H:M:S.");
        QVERIFY(!user.find("launch")->isEnabled());
        user.type("time", "1:30:00");
        user.click("wholeLine");
        user.type("line", "srun ./a");
        QCOMPARE(user.read("command"), "rankdbg serve --submit slurm -N 2 -n 4 --time 1:30:00 -- srun ./a");
        QVERIFY(user.find("launch")->isEnabled());
    }

    void theDialogRemembersWhatWasLaunched() {
        User user({}, "/no/such/rankdbg");
        user.type("rankCount", "7");
        user.enter("program", text(exampleProgram));
        AWAIT(user.read("startTitle") == "The job did not start");
        QVERIFY(user.read("bannerText").contains("Cannot run /no/such/rankdbg"));

        const User next;
        QCOMPARE(next.read("rankCount"), "7");
        QCOMPARE(next.read("program"), text(exampleProgram));
    }

    void strangeLinesAreSkippedAndTheWindowOutlastsASlowEnd() {
        const QTemporaryDir folder;
        writeScript(folder.filePath("rankdbg"),
                    "cd \"${0%/*}\"; mkfifo gone\n"
                    "echo 'Welcome to the cluster'\n"
                    "echo '{\"type\":\"from-the-future\"}'\n"
                    "echo '{\"type\":\"progress\",\"attached\":48,\"total\":64}'\n"
                    "echo '<b>quota</b> is low' >&2\n"
                    "cat >requests; mv requests closed; cat gone");
        User user({"./a"}, folder.filePath("rankdbg").toStdString());
        AWAIT(user.read("startTitle") == "48 of 64 ranks attached");
        AWAIT(user.read("bannerText") == "<b>quota</b> is low");
        QCOMPARE(user.find("bannerText")->property("textFormat").value<Qt::TextFormat>(), Qt::PlainText);

        user.press(Qt::Key_Q, Qt::ControlModifier);
        QFile requests(folder.filePath("closed"));
        AWAIT(requests.open(QIODevice::ReadOnly));
        const bool stayed = user.window().isVisible();
        QFile(folder.filePath("gone")).open(QIODevice::WriteOnly);
        QVERIFY(stayed);
        QVERIFY(requests.readAll().contains("\"request\":\"quit\""));
        AWAIT(!user.window().isVisible());
    }

    void theSuffixChoosesTheLexer() {
        QObject owner;
        QCOMPARE(makeLexer("/a/b.F90", &owner)->lexer(), "fortran");
        QCOMPARE(makeLexer("/a/b.f", &owner)->lexer(), "f77");
        QCOMPARE(makeLexer("/a/b.c", &owner)->lexer(), "cpp");
        QVERIFY(makeLexer("/a/b.S", &owner) == nullptr);
    }
};

int runLaunchTests(const QStringList& arguments) {
    LaunchTest tests;
    return QTest::qExec(&tests, arguments);
}

} // namespace rankdbg::gui

#include "launch_test.moc"

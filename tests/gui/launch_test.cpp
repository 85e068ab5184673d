#include "base/text.hpp"
#include "gui/launch/stored.hpp"
#include "gui/look/colors.hpp"
#include "gui/look/theme.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/lexers.hpp"
#include "suites.hpp"
#include "user.hpp"

#include <QDockWidget>
#include <QScopeGuard>
#include <QSettings>
#include <QTemporaryDir>
#include <QToolBar>
#include <Qsci/qscilexer.h>

namespace rankdbg::gui {

// All that needs no job. Qt 6.4's moc cannot read raw strings, hence the backslashes.
class LaunchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyLeadingRemoteOptionsAreOurs() {
        const auto launch = parseLaunch({"-n", "4", "--inside", "--remote", "me@login", "--gdb=g",
                                         "--remote-dir=run", "./a", "--remote", "x"});
        QVERIFY(launch && launch->host == "me@login" && launch->folder == "run");
        QVERIFY(launch->arguments ==
                Words({"--ntasks=4", "--inside", "--gdb=g", "--", "./a", "--remote", "x"}));
        QVERIFY(parseLaunch({"attach", "12", "--remote", "login"})->arguments == Words({"attach", "12"}));
        QVERIFY(parseLaunch({"report.json"})->target == Target::Report);
        QVERIFY(!parseLaunch({"--remote"}));
        QVERIFY(!parseLaunch({"--remote", "-n", "4", "./a"}));
        QVERIFY(!parseLaunch({"--remote-dir", "run", "./a"}));
    }

    void theRemoteShellGetsEveryWordQuoted() {
        const Launch launch{"login", "~/my run", "/opt/r d/rankdbg", {"--", "./a", "it's $HOME"}};
        QVERIFY(commandFor(launch, "unused", {"serve"}) ==
                Words({"ssh", "-T", "-o", "BatchMode=yes", "-o", "ServerAliveInterval=5", "--", "login",
                       "cd ~/'my run' && exec '/opt/r d/rankdbg' serve -- ./a 'it'\\''s $HOME'"}));
        QCOMPARE(text(commandLine({.host = "login", .arguments = {"./a"}})),
                 "ssh -T -- login 'cd ~ && exec rankdbg serve ./a'");
    }

    void wordsAreSplitAsAShellWould() {
        QVERIFY(splitShellWords(" a 'b c'\"d\\\"\" e\\ f '' '>'") == Words({"a", "b cd\"", "e f", "", ">"}));
        QVERIFY(!splitShellWords("a 'b"));
        QVERIFY(!splitShellWords("a > log"));
    }

    void aCommandLineSurvivesTheForm() {
        for (const Words& arguments :
             {Words{"--submit", "auto", "-N", "2", "-n", "8", "--stop", "single", "--module", "gcc", "--env",
                    "A=b c", "--gdb=my gdb", "--no-record", "--", exampleProgram, "a b"},
              Words{"-n", "2", "--guard-page", "below", "--check-mpi", "--check-memory", "--",
                    exampleProgram},
              Words{"-n", "2", "--tolerance", "1e-9", "--against", "/", "--", exampleProgram},
              Words{"--", "mpirun", "-n", "2", "./a", ":", "-n", "1", "./b"},
              Words{"--submit", "slurm", "--script", exampleProgram, "--", "x"},
              Words{"--submit", "pbs", "attach", "12.server"}, Words{"attach", "--pid", "7"},
              Words{"cores", exampleProgram, "core.1", "core 2"}}) {
            const auto launch = toLaunch(toForm(readOptions(rankdbgProgram, arguments).value()));
            QCOMPARE(text(launch ? shellJoin(launch->arguments) : launch.error().message.toStdString()),
                     text(shellJoin(arguments)));
        }
    }

    void thePageShowsTheCommandOrTheMistake() {
        User user;
        QVERIFY(!user.find("launch")->isEnabled());
        user.type("program", "./no-such-program");
        QCOMPARE(user.read("problem"), "There is no program ./no-such-program.");
        user.type("folder", RANKDBG_BIN_DIR);
        user.type("program", "rankdbg-example");
        user.type("arguments", "crash '1 2'");
        QCOMPARE(user.read("command"), "rankdbg -n 4 -- ./rankdbg-example crash '1 2'");
        AWAIT(user.read("command").contains("mpiexec") &&
              user.read("command").endsWith(" -n 4 ./rankdbg-example crash '1 2'"));
        user.type("options", "--no-such-option");
        AWAIT(user.read("problem").contains("Unknown option --no-such-option"));
        user.type("options", "");
        user.type("environment", "LOUD");
        QVERIFY(user.read("problem").contains("NAME=VALUE"));
        user.type("environment", "");
        QVERIFY(user.find("nodes") == nullptr);

        user.clickTab("Submit to a Scheduler");
        user.press(Qt::Key_Down, {}, "scheduler");
        user.type("nodes", "5");
        QCOMPARE(user.read("problem"), "There are more nodes than ranks.");
        user.type("nodes", "2");
        user.type("time", "soon");
        QCOMPARE(user.read("problem"), "Give the time limit in minutes or as H:M:S.");
        QVERIFY(!user.find("launch")->isEnabled());
        user.type("time", "1:30:00");
        user.press(Qt::Key_Down, {}, "starter");
        user.type("line", "srun ./a");
        QCOMPARE(user.read("command"), "rankdbg --submit slurm -N 2 --time 1:30:00 -- srun ./a");
        QVERIFY(user.find("launch")->isEnabled());
    }

    void aSavedConfigurationServesThePromptAndThePage() {
        const QTemporaryDir folder;
        const auto path = folder.filePath("job.toml");
        User user;
        user.type("folder", RANKDBG_BIN_DIR);
        user.type("program", "./rankdbg-example");
        user.type("arguments", "'it is' 007");
        user.type("rankCount", "3");
        user.type("environment", "A=1 B='2 3'");
        const auto command = user.read("command").section('\n', 0, 0);
        user.click("saveConfig");
        user.chooseFile(path);
        AWAIT(user.read("problem").startsWith("Saved."));

        QProcess prompt;
        prompt.start(text(rankdbgProgram), {"--config", path, "--dry-run"});
        QVERIFY(prompt.waitForFinished());
        QVERIFY(prompt.readAll().endsWith(" -n 3 ./rankdbg-example 'it is' 007\n"));

        user.type("folder", "/");
        user.type("environment", "");
        user.click("loadConfig");
        user.chooseFile(path);
        AWAIT(user.read("command").startsWith(command) && user.read("folder") == RANKDBG_BIN_DIR);

        const LaunchForm far{.host = "me@login", .folder = "~/run", .program = "./a"};
        QFile file(path);
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(toConfig(far, rankdbgProgram)->toUtf8()) > 0 &&
                file.flush());
        QVERIFY(toForm(readOptions(rankdbgProgram, {"--config", path.toStdString()}).value()) == far);
    }

    void recentSessionsFillTheForm() {
        User first({}, "/no/such/rankdbg");
        first.type("rankCount", "7");
        first.enter("program", text(exampleProgram));
        QVERIFY(waitUntil([&] { return first.read("startTitle") == "The job did not start"; }));
        QVERIFY(first.read("bannerText").contains("Cannot run /no/such/rankdbg"));
        first.click("editLaunch");
        first.enter("rankCount", "9");

        User user;
        QCOMPARE(user.read("rankCount") + user.read("program"), "9" + text(exampleProgram));
        QCOMPARE(user.column("recent", 0).size(), 2);
        user.clickCell("recent", 1, 0);
        QCOMPARE(user.read("rankCount"), "7");
        user.press(Qt::Key_Delete, {}, "recent");
        QCOMPARE(recentSessions().size(), 1);
    }

    void whatTheFirstVersionStoredStillWorks() {
        {
            QMainWindow old; // its layout, with the watches moved to the left
            for (const auto* name :
                 {"watchDock", "rankDock", "stackDock", "localsDock", "outputDock", "breakpointDock"}) {
                old.addDockWidget(name[0] == 'w' ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea,
                                  named(new QDockWidget, name));
            }
            old.show();
            QSettings settings;
            settings.setValue("window/docks", old.saveState());
            settings.setValue("launch/scheduler", "pbs");
            settings.setValue("launch/wholeLine", true);
            settings.setValue("launch/line", "mpiexec ./a");
        }
        User user({}, "/no/such/rankdbg");
        QCOMPARE(user.read("command"), "rankdbg --submit pbs -n 4 -- mpiexec ./a");
        user.click("launch");
        AWAIT(user.read("startTitle") == "The job did not start" &&
              user.find("watchDock")->x() < user.find("rankDock")->x());
        user.clickTab("Hangs");
        AWAIT(inView(user.find("waitGraph")));
    }

    void theLayoutAndTheThemeAreKept() {
        const auto restore = qScopeGuard([] { applyStyle(); });
        User first({"./a"}, "/no/such/rankdbg");
        QVERIFY(waitUntil([&] { return first.read("startTitle") == "The job did not start"; }));
        first.chooseInMenu("Dark Theme", "&View");
        QVERIFY(first.find("locals")->grab().toImage().pixelColor(3, 40).lightness() < 60);
        first.find("localsDock")->close();
        QVERIFY(first.window().close());

        color::useDark(false);
        applyStyle();
        QVERIFY(color::isDark);
        User user({"./a"}, "/no/such/rankdbg");
        AWAIT(user.find("watches") != nullptr && user.find("locals") == nullptr);
        user.press(Qt::Key_5, Qt::ControlModifier);
        AWAIT(user.find("locals") != nullptr);
    }

    void helpListsTheKeysAndTheTextGrows() {
        const auto restore = qScopeGuard([] { changeFontSize(0); });
        User user;
        const int before = user.find("program")->fontMetrics().height();
        user.press(Qt::Key_Equal, Qt::ControlModifier);
        user.press(Qt::Key_Equal, Qt::ControlModifier);
        AWAIT(user.find("program")->fontMetrics().height() > before);
        QCOMPARE(user.window().findChild<QWidget*>("console")->font().pointSizeF(),
                 user.find("program")->font().pointSizeF());
        user.chooseInMenu("Keys", "&Help");
        AWAIT(user.column("keys", 1).contains("Alt+Up"));
        user.press(Qt::Key_Escape, {}, "keys");
        user.press(Qt::Key_F1);
        AWAIT(user.find("manual") != nullptr &&
              user.find("manual")->property("plainText").toString().contains("Go to Definition"));
    }

    void aPulledTabFloatsButNotOverTheStartPage() {
        User first({"./a"}, "/no/such/rankdbg");
        QVERIFY(waitUntil([&] { return first.read("startTitle") == "The job did not start"; }));
        first.pullTab("Console");
        QVERIFY(waitUntil([&] { return first.find("consoleDock")->isWindow(); }));
        first.click("editLaunch");
        QVERIFY(first.find("consoleDock") == nullptr);
        QVERIFY(first.window().close());

        User user({"./a"}, "/no/such/rankdbg");
        AWAIT(user.find("consoleDock") != nullptr && user.find("consoleDock")->isWindow());
    }

    void aNarrowWindowKeepsItsLastButton() {
        User user({"./a"}, "/no/such/rankdbg");
        AWAIT(user.find("toolbar") != nullptr);
        const auto* bar = qobject_cast<QToolBar*>(user.find("toolbar"));
        const int narrow = bar->sizeHint().width() - 150;
        user.window().resize(narrow, 700);
        AWAIT(bar->width() == narrow && bar->sizeHint().width() <= narrow &&
              bar->widgetForAction(bar->actions().back())->isVisible());
    }

    void aFoundSourceLeadsToItsNeighbours() {
        rememberSource("login", "/build/x/src/a.c", "/home/me/x/src/a.c");
        QVERIFY(movedSources("login") == std::vector{SourceMove("/build", "/home/me")});
        QVERIFY(movedSources("").empty());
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
        QVERIFY(user.find("detachAndClose") == nullptr);
        user.click("cancelAndClose");
        QFile requests(folder.filePath("closed"));
        AWAIT(requests.open(QIODevice::ReadOnly));
        const bool stayed = user.window().isVisible();
        QFile(folder.filePath("gone")).open(QIODevice::WriteOnly);
        QVERIFY(stayed);
        QVERIFY(requests.readAll().contains("\"request\":\"quit\""));
        AWAIT(!user.window().isVisible());
    }

    void aRankdbgOfTheFirstReleaseIsToldToBeTooOld() {
        const QTemporaryDir folder;
        writeScript(folder.filePath("rankdbg"),
                    "echo '{\"type\":\"ready\",\"ranks\":\"0-1\",\"size\":2,\"hosts\":[]}'\n"
                    "echo '{\"type\":\"stopped\",\"ranks\":\"0-1\",\"reason\":\"start\"}'\n"
                    "read -r request\n"
                    "echo '{\"type\":\"result\",\"id\":1,\"ok\":false,\"error\":\"unknown request\"}'\n"
                    "cat >/dev/null");
        User user({"./a"}, folder.filePath("rankdbg").toStdString());
        AWAIT(!user.window().session().alive() && user.read("bannerText").contains("must be updated"));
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

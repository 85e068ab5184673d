#include "base/text.hpp"
#include "cluster/cluster.hpp"
#include "gui/session/wording.hpp"
#include "suites.hpp"
#include "user.hpp"

#include <QDir>
#include <QLineEdit>
#include <QScopeGuard>
#include <QStandardPaths>
#include <csignal>

namespace rankdbg::gui {

// Journeys through a private Slurm. The window stays here with its display; serve runs on the login node.
class ClusterTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        const test::ClusterOptions options{.gridEngine = true, .sshd = true};
        if (const auto why = test::Cluster::whyUnavailable(options)) {
            QSKIP(why->c_str());
        }
        cluster_.emplace(options);
        folder_ = cluster_->workDirectory();
        onLogin_ = folder_ + "/rankdbg";
        // A copy, so that the picture of the start page shows no path of this checkout.
        const auto copy = folder_ + "/installed";
        QVERIFY(QDir().mkdir(text(copy)) &&
                QProcess::execute("cp", {"-r", RANKDBG_BIN_DIR, RANKDBG_BIN_DIR "/../lib", text(copy)}) == 0);
        example_ = "installed/bin/rankdbg-example";
        writeScript(text(onLogin_),
                    "exec " + shellJoin(cluster_->onLogin({copy + "/bin/rankdbg"})) + R"( "$@")");
        const auto ssh = QStandardPaths::findExecutable("ssh").toStdString();
        QVERIFY(QDir(text(folder_)).mkdir("bin"));
        writeScript(text(folder_ + "/bin/ssh"), "exec " + shellJoin(cluster_->onLogin({ssh})) + R"( "$@")");
        QVERIFY(QDir::setCurrent(text(folder_)));
    }

    void cleanupTestCase() {
        QDir::setCurrent(QDir::rootPath());
        cluster_.reset();
    }

    void submitBreakAndClose() {
        User user({}, onLogin_);
        user.clickTab("Submit to a Scheduler");
        user.type("program", text(example_));
        user.type("rankCount", "8");
        user.type("nodes", "2");
        user.type("time", "30");
        user.type("options", "--grace 2000"); // on a busy machine too, ranks get as far as they can
        AWAIT(user.find("partitions")->property("count").toInt() > 0);
        user.press(Qt::Key_Down, {}, "partitions");
        AWAIT(user.read("command").contains("sbatch ") &&
              user.read("command").contains("'--partition=" + user.read("partition") + "' "));
        user.photograph("gui-start");
        user.click("launch");
        AWAIT(user.ranksAtCursor() == "0-7");
        AWAIT(user.column("watches", 0).join(' ') == "0 1 2 3 4 5 6 7");
        user.click("asList");
        QCOMPARE(user.column("ranks", 3).front() + user.column("ranks", 3).back(), "node1node2");
        user.click("asList");
        user.click("byHost");
        const auto jobs = cluster_->queuedJobs();
        QCOMPARE(jobs.size(), 1);
        AWAIT(user.read("jobStatus").startsWith("Slurm job " + text(jobs.front()) + ": all ranks stopped, "));

        // All-stop: rank 7 alone hits it, and nothing is left running.
        user.chooseInLineMenu(lineOf("heat.f90", "call-relax"), "Set Breakpoint with Condition");
        user.enter("condition", "step == 12 .and. rank == 7");
        AWAIT(user.find("breakpointDialog") == nullptr);
        user.press(Qt::Key_F5);
        AWAIT(user.legend() == "Stopped 0-6; Breakpoint 7");
        for (const auto* expression : {"nx", "step", "change"}) {
            user.enter("newWatch", expression);
        }
        AWAIT(user.column("watches", 1).value(7) == "127" &&
              user.column("watches", 2) == QStringList(8, "12"));
        user.clickMargin(lineOf("heat.f90", "residual"));
        AWAIT(user.column("breakpoints", 0).size() == 2);
        AWAIT(user.column("stacks", 0).contains("MPI_Allreduce") && user.local("step") == "12");
        AWAIT(!user.column("output", 1).filter("step 10 residual").isEmpty());
        user.photograph("gui");
        user.press(Qt::Key_F5);
        AWAIT(user.ranksAt("heat.f90", "residual") == "0-7");
        user.clickMargin(lineOf("heat.f90", "residual"));
        AWAIT(user.column("breakpoints", 0).size() == 1);

        // Single-stop: the others run on.
        user.clickTool("Single-Stop");
        user.clickRank(2);
        AWAIT(user.read("focus") == "2");
        user.chooseInLineMenu(lineOf("heat.f90", "relaxed"), "Set Breakpoint for rank 2");
        user.clickTool("All");
        AWAIT(user.read("focus") == "all" &&
              user.column("breakpoints", 3) == QStringList(2, "Single-stop (default)"));
        user.press(Qt::Key_F5);
        AWAIT(user.ranksAt("heat.f90", "relaxed") == "2" && user.local("step") == "13");
        QCOMPARE(user.legend(), "Running 0-1,3-7; Breakpoint 2");

        user.window().close();
        QCOMPARE(user.read("closeQuestion"), "Closing cancels Slurm job " + text(jobs.front()) + '.');
        user.click("keepDebugging");
        QVERIFY(user.window().session().debugging());
        user.press(Qt::Key_Q, Qt::ControlModifier);
        user.click("cancelAndClose");
        AWAIT(!user.window().isVisible());
        QVERIFY(cluster_->queuedJobs().empty());
        AWAIT(cluster_->processesWith("rankdbg-example").empty() &&
              cluster_->processesWith("rankdbg-agent").empty());
    }

    void theUsersOwnScriptRunsWithItsModules() {
        QVERIFY(QDir().mkdir("init"));
        writeScript("init/bash", "module() { export LOADED=$2; }");
        const auto restore = qScopeGuard([home = qgetenv("MODULESHOME")] { qputenv("MODULESHOME", home); });
        qputenv("MODULESHOME", QByteArray::fromStdString(folder_));
        qunsetenv("BASH_FUNC_module%%");
        writeScript("job.sh", "#SBATCH --ntasks=2 --time=5\necho \"$LOADED $1\"\nmpirun " + example_);
        User user({}, onLogin_);
        user.clickTab("Submit to a Scheduler");
        user.press(Qt::Key_End, {}, "starter");
        user.type("script", "job.sh");
        user.type("arguments", "in.nml");
        user.type("modules", "hdf5/1.14");
        AWAIT(user.read("command").contains("#SBATCH --ntasks=2"));
        user.click("launch");
        AWAIT(user.ranksAtCursor() == "0-1" && user.column("output", 1).contains("hdf5/1.14 in.nml"));
        user.window().closeNow();
        AWAIT(!user.window().isVisible());
    }

    void eachSchedulerOffersItsOwnPartitions() {
        User user({}, onLogin_);
        user.clickTab("Submit to a Scheduler");
        AWAIT(user.find("partitions")->property("count").toInt() > 0);
        user.press(Qt::Key_Down, {}, "partitions");
        QCOMPARE(user.read("partition"), "debug");
        user.press(Qt::Key_G, {}, "scheduler");
        QCOMPARE(user.read("partition"), "");
        user.press(Qt::Key_Down, {}, "partitions");
        user.type("program", text(example_));
        AWAIT(user.read("command").contains("qsub ") && user.read("command").contains(" -q all.q "));
    }

    void aWaitingJobCanBeCancelledOrClosed() {
        User user(submission({"--submit-arg=--hold"}), onLogin_);
        AWAIT(user.read("startDetail").contains("JobHeld"));
        QVERIFY(user.read("startTitle").endsWith("is waiting in the queue"));
        user.click("cancelStart");
        AWAIT(user.read("startTitle") == "The job was cancelled");
        QVERIFY(cluster_->queuedJobs().empty());

        user.clickTool("Run Again");
        AWAIT(user.read("jobStatus").contains("pending"));
        QCOMPARE(cluster_->queuedJobs().size(), 1);
        user.window().close();
        user.click("cancelAndClose");
        AWAIT(!user.window().isVisible());
        QVERIFY(cluster_->queuedJobs().empty());
    }

    void aBreakpointIsSetInTheQueue() {
        User user(submission({"--submit-arg=--hold"}), onLogin_);
        AWAIT(user.read("startDetail").contains("JobHeld"));
        user.click("openSource");
        user.enter("filter", "HALO");
        AWAIT(user.showsSource("grid.f90"));
        user.clickMargin(lineOf("grid.f90", "halo"));
        QVERIFY(cluster_->run({"scontrol", "release", cluster_->queuedJobs().front()}).exit.code == 0);
        AWAIT(user.legend() == "Stopped 0-1");
        user.press(Qt::Key_F5);
        AWAIT(user.legend().contains("Breakpoint") && user.showsSource("grid.f90"));
        user.window().closeNow();
        AWAIT(!user.window().isVisible());
    }

    void aRemoteProgramIsReadWithoutAJob() {
        const auto path = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
        qputenv("PATH", QByteArray::fromStdString(folder_) + "/bin:" + path);
        User user({"--remote", "login", "--remote-rankdbg", rankdbgThere(), "--remote-dir", folder_});
        user.clickTab("Submit to a Scheduler");
        user.type("program", text(example_));
        user.click("browse");
        AWAIT(user.find("filter") != nullptr);
        user.enter("filter", "laplacian");
        AWAIT(user.showsSource("stencil.cpp"));
        QVERIFY(cluster_->queuedJobs().empty());
    }

    void theSchedulersRefusalShowsInPlace() {
        User user(submission({"--partition", "nowhere"}), onLogin_);
        AWAIT(user.read("startTitle") == "The job did not start");
        QVERIFY2(user.read("bannerText").contains("nowhere"), qPrintable(user.describe()));
    }

    void aSignalEndsTheJob_data() { // NOLINT(readability-identifier-naming): Qt Test fixes the suffix.
        QTest::addColumn<int>("number");
        QTest::newRow("SIGTERM") << SIGTERM;
        QTest::newRow("SIGHUP") << SIGHUP;
        QTest::newRow("SIGINT") << SIGINT;
        QTest::newRow("SIGKILL") << SIGKILL;
    }

    void aSignalEndsTheJob() {
        QFETCH(int, number);
        // The login node cannot reach our display.
        QStringList command;
        for (const auto& word :
             cluster_->onLogin({"env", "QT_QPA_PLATFORM=offscreen", rankdbgProgram, "gui"})) {
            command.append(text(word));
        }
        for (const auto& word : submission({})) {
            command.append(text(word));
        }
        QProcess gui;
        gui.start(command.front(), command.mid(1));
        QVERIFY(waitUntil([&] { return !cluster_->processesWith("--interpreter").empty(); }));
        QCOMPARE(cluster_->queuedJobs().size(), 1);

        QCOMPARE(::kill(static_cast<pid_t>(gui.processId()), number), 0);
        QVERIFY(waitUntil([&] { return gui.state() == QProcess::NotRunning; }));
        if (number != SIGKILL) {
            QCOMPARE(gui.exitCode(), 128 + number);
            QVERIFY(cluster_->queuedJobs().empty());
        }
        QVERIFY(waitUntil([&] { return cluster_->queuedJobs().empty(); }));
        QVERIFY(waitUntil([&] { return cluster_->processesWith("rankdbg-example").empty(); }));
    }

    void aSessionRunsThroughSsh() {
        const auto path = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
        qputenv("PATH", QByteArray::fromStdString(folder_) + "/bin:" + path);
        const auto remote = rankdbgThere();

        User user(submission(
                      {"--remote", "login", "--remote-rankdbg", remote, "--remote-dir", folder_ + "/missing"},
                      "100000000"),
                  rankdbgProgram);
        AWAIT(user.read("startTitle") == "The job did not start");
        QVERIFY2(user.read("bannerText").contains("missing"), qPrintable(user.describe()));
        user.click("editLaunch");
        QCOMPARE(user.read("host"), "login");
        user.enter("folder", text(folder_));
        AWAIT(user.ranksAtCursor() == "0-1");
        QCOMPARE(cluster_->queuedJobs().size(), 1);
        const auto id = text(cluster_->queuedJobs().front());
        user.window().close();
        user.click("detachAndClose");
        AWAIT(!user.window().isVisible());

        // The job has outlived that window, and the next one finds it through ssh.
        attachAgain(id, remote);
    }

    void sshsQuestionsAreAskedInTheWindow() {
        User user(submission({"--remote", "two-factor", "--remote-rankdbg", rankdbgThere(), "--remote-dir",
                              folder_, "--remote-grace", "60"}),
                  onLogin_);
        const auto echo = [&] { return qobject_cast<QLineEdit*>(user.find("loginAnswer"))->echoMode(); };
        AWAIT(user.read("loginQuestion").contains("fingerprint"));
        QCOMPARE(echo(), QLineEdit::Normal);
        user.enter("loginAnswer", "yes");
        AWAIT(user.read("loginQuestion").contains("Password"));
        QCOMPARE(echo(), QLineEdit::Password);
        user.enter("loginAnswer", "314159");
        AWAIT(user.ranksAtCursor() == "0-1");
        const auto jobs = cluster_->queuedJobs();
        user.clickTool("End Job");
        user.click("keepNodes");
        AWAIT(user.read("jobStatus").contains("allocation held"));
        user.clickTool("Run Again");
        AWAIT(user.legend() == "Stopped 0-1");
        QVERIFY(cluster_->queuedJobs() == jobs);
        user.clickTool("End Job");
        user.click("cancelJob");
        AWAIT(cluster_->queuedJobs().empty());
    }

private:
    // A login through ssh has none of this test's environment.
    [[nodiscard]] std::string rankdbgThere() const {
        auto remote = folder_ + "/rankdbg there";
        std::string script = "exec env";
        for (const auto& variable : QProcessEnvironment::systemEnvironment().toStringList()) {
            if (variable.startsWith("OMPI_") || variable.startsWith("PRTE_") ||
                variable.startsWith("RANKDBG_STATE_DIR=")) {
                script += ' ' + shellQuote(variable.toStdString());
            }
        }
        writeScript(text(remote), script + ' ' + shellQuote(rankdbgProgram) + " \"$@\"");
        return remote;
    }

    static Words submission(Words options, const std::string& steps = "20") {
        options.insert(options.end(), {"--submit", "slurm", "-n", "2", "--time", "5", exampleProgram, steps});
        return options;
    }

    void attachAgain(const QString& id, const std::string& remote) {
        const auto cancel = qScopeGuard([&] { (void)cluster_->run({"scancel", id.toStdString()}); });
        User user({"--remote", "login", "--remote-rankdbg", remote});
        user.clickTab("Attach to a Job");
        AWAIT(user.column("jobs", 0).contains(id));
        user.clickCell("jobs", static_cast<int>(user.column("jobs", 0).indexOf(id)), 0);
        user.click("launch");
        AWAIT(user.legend() == "Stopped 0-1" &&
              user.read("jobStatus").startsWith("Slurm job " + id + " on login"));
        user.window().close();
        AWAIT(!user.window().isVisible());
        QCOMPARE(cluster_->queuedJobs().size(), 1);
    }

    std::optional<test::Cluster> cluster_;
    std::string folder_;
    std::string onLogin_;
    std::string example_;
};

int runClusterTests(const QStringList& arguments) {
    ClusterTest tests;
    return QTest::qExec(&tests, arguments);
}

} // namespace rankdbg::gui

#include "cluster_test.moc"

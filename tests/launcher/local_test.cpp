// The guard with a job on this machine, and the ledger.
#include "launcher/launcher_test.hpp"

#include <csignal>
#include <filesystem>

namespace rankdbg::test {
namespace {

namespace fs = std::filesystem;
using LocalJob = LauncherTest;

TEST_F(LocalJob, GetsItsWordsAndInputAndIsForgottenOnceCancelled) {
    write("key", "secret");
    write("input", "typed\n");
    auto supervisor = recorder();
    supervisor.insert(supervisor.begin(), {"bash", "-c", R"(cat >got; exec "$@")", "bash"});
    auto session = start({"private=" + path("key")}, supervisor);
    const int pid = std::stoi(session.awaitJob("running"));
    ASSERT_TRUE(awaitFile("arrived"));
    EXPECT_EQ(read("arrived"), recorded());
    EXPECT_EQ(read("got"), "typed\n");
    EXPECT_EQ(shell("readlink /proc/" + std::to_string(entry().guard.pid) + "/fd/[012]"),
              "/dev/null\n/dev/null\n/dev/null");

    session.cancel();
    EXPECT_FALSE(lives(pid));
    EXPECT_FALSE(fs::exists("key"));
    EXPECT_TRUE(fs::is_empty("state/jobs"));
    session.cancel();
}

TEST_F(LocalJob, EndsWithAKilledSessionEvenIfItResistsButTheAllocationStays) {
    setVariable("SLURM_JOB_ID", "7");
    command("scancel", "echo called >scancel");
    auto session = start(
        {}, {"bash", "-c", "trap '' TERM; setsid -f sh -c 'echo $$ >orphan; exec sleep 600'; sleep 600"});
    const int pid = std::stoi(session.awaitJob("running"));
    ASSERT_TRUE(awaitFile("orphan"));
    session.kill();
    ASSERT_TRUE(ledgerEmpties());
    EXPECT_FALSE(lives(pid));
    EXPECT_FALSE(lives(std::stoi(read("orphan"))));
    EXPECT_FALSE(fs::exists("scancel"));
}

TEST_F(LocalJob, TheGuardIgnoresATerminalsSignalsAndCancelsOnSigterm) {
    auto session = start({});
    const int pid = std::stoi(session.awaitJob("running"));
    const int guard = entry().guard.pid;
    for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
        ::kill(guard, signal);
    }
    session.await("^ended");
    EXPECT_FALSE(lives(pid));
    EXPECT_EQ(session.count("^running"), 1) << "a second guard took over";
}

TEST_F(LocalJob, AnEarlyFailureIsRefusedInItsOwnWords) {
    auto failing = start({}, {"sh", "-c", "echo no session here >&2; exit 3"});
    EXPECT_EQ(failing.await("^refused"), "refused no session here");
    EXPECT_THAT(failing.await("^ended"), HasSubstr("exit code 3"));
    EXPECT_THAT(start({}, {"./missing"}).await("^refused"), HasSubstr("./missing: No such file"));
    EXPECT_TRUE(fs::is_empty("state/jobs"));
}

TEST_F(LocalJob, LoadsModules) {
    write("modules/init/bash", R"(module() { [[ $2 != typo ]] && export LOADED="$LOADED<$2>"; })");
    setVariable("MODULESHOME", path("modules"));
    auto session = start({"module=gcc/12", "module=a $(b)"}, {"sh", "-c", R"(printf %s "$LOADED" >loaded)"});
    session.await("^ended");
    EXPECT_EQ(read("loaded"), "<gcc/12><a $(b)>");
    EXPECT_THAT(start({"module=typo"}).await("^refused"), HasSubstr("Cannot load the module typo"));
}

TEST_F(LocalJob, ANewGuardAdoptsIt) {
    auto session = start({});
    const int pid = std::stoi(session.awaitJob("running"));
    killGuard();
    session.await("^running");
    EXPECT_TRUE(entry().guard.lives());
    EXPECT_TRUE(lives(pid));
    session.kill();
    ASSERT_TRUE(ledgerEmpties());
    EXPECT_FALSE(lives(pid));
}

TEST_F(LocalJob, OnceReleasedItOutlivesSessionAndGuard) {
    auto session = start({});
    const int pid = std::stoi(session.awaitJob("running"));
    const auto guard = entry().guard;
    session.send("release");
    session.await("^released");
    session.kill();
    ASSERT_TRUE(eventually([&] { return !guard.lives(); }));
    EXPECT_TRUE(fs::is_empty("state/jobs"));
    ASSERT_TRUE(lives(pid));
    ::kill(pid, SIGKILL);
}

TEST_F(LocalJob, CleanupEndsItOnlyOnceItsSessionIsDead) {
    auto session = start({});
    const auto id = session.awaitJob("running");
    EXPECT_EQ(ask({"jobs"}), "local " + id + " running alive");
    EXPECT_THAT(ask({"cleanup"}), HasSubstr("kept: "));
    killSessionAndGuard(session);
    EXPECT_EQ(ask({"jobs"}), "local " + id + " running dead");
    EXPECT_THAT(ask({"cleanup"}), HasSubstr("cancelled: "));
    EXPECT_FALSE(lives(std::stoi(id)));
    EXPECT_EQ(ask({"jobs"}), "");
}

TEST_F(LocalJob, CleanupSparesALaterUserOfThePid) {
    auto session = start({});
    const int pid = std::stoi(session.awaitJob("running"));
    auto stale = entry();
    stale.tag = "stale";
    --stale.session.startTime;
    --stale.supervisor->startTime;
    ASSERT_TRUE(writeEntry(stale));
    EXPECT_THAT(ask({"cleanup"}), HasSubstr("forgotten: "));
    EXPECT_TRUE(lives(pid));
}

TEST_F(LocalJob, CleanupLeavesRecordsThatItCannotRead) {
    write("state/jobs/cut.json", R"({"format":1,"ta)");
    write("state/jobs/new.json", R"({"format":2,"tag":"new"})");
    EXPECT_THAT(ask({"cleanup"}), AllOf(HasSubstr("cut.json is damaged"), HasSubstr("a newer rankdbg")));
    EXPECT_TRUE(fs::exists("state/jobs/cut.json") && fs::exists("state/jobs/new.json"));
}

} // namespace
} // namespace rankdbg::test

// The guard against real Slurm and Grid Engine.
#include "launcher/launcher_test.hpp"

#include <filesystem>

namespace rankdbg::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class Slurm : public LauncherTest {
protected:
    void SetUp() override { startCluster(); }

    [[nodiscard]] Probe submit(Words fields = {}, const Words& supervisor = {"sleep", "600"}) const {
        fields.emplace_back("scheduler=slurm");
        return start(fields, supervisor);
    }
    [[nodiscard]] Probe submitHeld() const { return submit({"argument=--hold"}); }
    // The real command, from within a stand-in of the same name.
    void wrap(const std::string& name, const std::string& body) const {
        command(name, "real() { PATH=${PATH#*:} " + name + " \"$@\"; }\n" + body);
    }
    // sbatch writes "entered", then waits for a line in the FIFO "gate".
    void holdSubmission() const {
        EXPECT_EQ(shell("mkfifo gate"), "");
        wrap("sbatch", R"(echo yes >entered; read -r <gate; real "$@" >id; cat id)");
    }
    void expectAllGone() const {
        EXPECT_TRUE(ledgerEmpties());
        EXPECT_THAT(cluster().queuedJobs(), IsEmpty());
        for (const auto& process : cluster().processes()) {
            EXPECT_NE(process.command, "sleep 600") << "on " << process.host;
        }
    }
};

TEST_F(Slurm, RunsThePlanWithOddWordsIntactAndCanBeReached) {
    setVariable("SQUEUE_STATES", "failed");
    setVariable("SCANCEL_STATE", "pending");
    auto session = submit({"nodes=2", "tasks=4", "partition=debug"}, recorder());
    EXPECT_THAT(session.await("^running"),
                AllOf(testing::ContainsRegex(R"(left=\[1[78]..\])"), HasSubstr(path("slurm-1.out"))));
    ASSERT_TRUE(awaitFile("arrived"));
    EXPECT_EQ(read("arrived"), recorded());
    EXPECT_THAT(shell("scontrol show job 1"), AllOf(HasSubstr("NumNodes=2"), HasSubstr("NumTasks=4")));
    EXPECT_THAT(
        ask({"reach", "auto", "1", "sh", "-c", "echo on-$(hostname)"}),
        AllOf(HasSubstr("SLURM_JOB_ID=1 on node1,node2"), HasSubstr("on-node1"), HasSubstr("on-node2")));

    EXPECT_EQ(shell("scontrol update job 1 TimeLimit=10"), "");
    session.send("refresh");
    session.await(R"(^running.*left=\[[56]..\])");
    session.cancel();
    EXPECT_EQ(session.count("^running"), 2);
    expectAllGone();
    EXPECT_THAT(ask({"reach", "slurm", "1", "true"}), HasSubstr("has ended (CANCELLED)"));
    EXPECT_THAT(ask({"reach", "slurm", "99", "true"}), HasSubstr("knows no job 99"));
}

TEST_F(Slurm, AScriptsDirectivesStand) {
    write("job.sh", "#!/bin/sh\n#SBATCH -J mine -t 7 # not -a\n\n#SBATCH -o %x.%j --begin=now+600\n"
                    "touch ran\n#SBATCH -p ignored\n");
    auto session = submit({"script=job.sh"});
    EXPECT_THAT(session.await("^pending.*BeginTime"),
                AllOf(HasSubstr("earliest start time"), HasSubstr("start=[2"), HasSubstr(path("mine.1"))));
    EXPECT_EQ(shell("squeue -h -o '%j %l %k'"), "mine 7:00 rankdbg:ours");
    EXPECT_THAT(ask({"reach", "slurm", "1", "true"}), HasSubstr("has not started yet (BeginTime)"));
    session.kill();
    expectAllGone();
}

TEST_F(Slurm, BadAndImpossibleRequestsAreRefusedWithACure) {
    EXPECT_THAT(submit({"partition=nowhere"}).await("^refused"),
                AllOf(HasSubstr("invalid partition specified: nowhere"), HasSubstr("debug*")));
    EXPECT_THAT(submit({"time=90"}).await("^refused"),
                AllOf(HasSubstr("than the partition allows"), HasSubstr("1:00:00")));
    EXPECT_THAT(submit({"nodes=5"}).await("^refused"),
                AllOf(testing::AnyOf(HasSubstr("can never start"),
                                     HasSubstr("configuration is not available")), // 24.11 refuses it at once
                      HasSubstr("debug*")));
    expectAllGone();
}

TEST_F(Slurm, AKilledSessionsRunningJobEndsThoughCancellingFailsAtFirst) {
    wrap("scancel", R"(echo >>tries; (($(wc -l <tries) > 3)) && real "$@")");
    auto session = submit();
    session.await("^running");
    session.kill();
    expectAllGone();
    EXPECT_GE(read("tries").size(), 4U);
}

TEST_F(Slurm, ASessionKilledDuringSubmissionLeavesNoJob) {
    holdSubmission();
    auto session = submit();
    ASSERT_TRUE(awaitFile("entered"));
    EXPECT_EQ(entry().id, std::nullopt);
    session.kill();
    EXPECT_EQ(shell("echo >gate"), "");
    expectAllGone();
    EXPECT_EQ(read("id"), "1\n");
}

TEST_F(Slurm, AGuardKilledDuringSubmissionOrLaterIsReplaced) {
    holdSubmission();
    auto session = submit();
    ASSERT_TRUE(awaitFile("entered"));
    killGuard();
    EXPECT_EQ(shell("echo >gate"), "");
    EXPECT_EQ(session.awaitJob("running"), "1");
    killGuard();
    session.cancel();
    expectAllGone();
}

TEST_F(Slurm, AJobWhoseAnswerWasLostIsFoundByItsTag) {
    EXPECT_EQ(shell("sbatch --parsable --hold --comment=rankdbg:ours2 --wrap true"), "1");
    wrap("sbatch", R"(real "$@" >/dev/null; echo 'Socket timed out on send/recv operation' >&2; exit 1)");
    auto session = submitHeld();
    EXPECT_EQ(session.awaitJob("pending"), "2");
    session.cancel();
    EXPECT_EQ(session.count("^refused"), 0);
    EXPECT_THAT(cluster().queuedJobs(), ElementsAre("1"));
}

TEST_F(Slurm, AJobThatLosesItsTagAtSubmissionIsCancelledAtOnce) {
    wrap("sbatch", R"(real "$@" --comment=site)");
    EXPECT_THAT(submitHeld().await("^refused"), HasSubstr("did not keep rankdbg's tag"));
    expectAllGone();
}

TEST_F(Slurm, AnotherJobWithOurIdIsNeverCancelled) {
    auto session = submitHeld();
    session.await("^pending");
    const auto stale = entry();
    EXPECT_EQ(shell("scontrol update job 1 Comment=rankdbg:theirs"), "");
    session.cancel();
    auto dead = stale;
    dead.session = {};
    ASSERT_TRUE(writeEntry(dead));
    EXPECT_THAT(ask({"cleanup"}), HasSubstr("forgotten: "));
    EXPECT_THAT(cluster().queuedJobs(), ElementsAre("1"));
}

TEST_F(Slurm, ACancelOutlastsAControllerThatIsDown) {
    // Slurm's commands keep trying for this long before they fail.
    EXPECT_EQ(shell(R"(echo MessageTimeout=2 >>"$SLURM_CONF")"), "");
    auto session = submitHeld();
    session.await("^pending");
    cluster().stopController();
    session.send("cancel");
    EXPECT_THAT(session.await("^notice"), HasSubstr("Unable to contact slurm controller"));
    EXPECT_THAT(session.await("^(not-)?cancelled"), HasSubstr("keeps trying"));
    EXPECT_EQ(session.count("^ended"), 0);
    cluster().startController();
    session.await("^ended");
    expectAllGone();
}

TEST_F(Slurm, SaysWhyItEndedTheJob) {
    for (const auto& [cause, reason] :
         {std::pair{"scancel 1", "CANCELLED.*was cancelled"},
          {"scontrol update node=node1 state=down reason=test", "NODE_FAIL.*node"}}) {
        auto session = submit({"argument=--nodelist=node1"});
        session.await("^running");
        EXPECT_EQ(shell(cause), "");
        session.send("refresh");
        EXPECT_THAT(session.await("^ended"), testing::ContainsRegex(reason));
    }
    auto session = submit({}, {"sh", "-c", "echo no session here; exit 1"});
    EXPECT_THAT(session.await("^notice"), HasSubstr("no session here"));
    EXPECT_THAT(session.await("^ended"), HasSubstr("FAILED"));
}

TEST_F(Slurm, CleanupWaitsForAnotherLoginNodeToFallSilent) {
    write("key", "secret");
    auto session = submit({"argument=--hold", "private=" + path("key")});
    session.await("^pending");
    EXPECT_EQ(ask({"jobs"}), "slurm 1 pending alive");
    killSessionAndGuard(session);
    auto moved = entry();
    moved.machine = {.host = "login2", .boot = "another"};
    moved.id.reset();
    ASSERT_TRUE(writeEntry(moved));
    EXPECT_THAT(ask({"cleanup"}), HasSubstr("its session on login2 may be alive"));
    EXPECT_EQ(ask({"jobs"}), "slurm 1 pending elsewhere");

    EXPECT_EQ(shell("touch -d '11 minutes ago' state/jobs/ours.json"), "");
    EXPECT_THAT(ask({"cleanup"}), HasSubstr("cancelled: Cancelled slurm job 1"));
    EXPECT_FALSE(fs::exists("key"));
    expectAllGone();
}

class GridEngine : public LauncherTest {
protected:
    void SetUp() override { startCluster({.gridEngine = true, .sshd = true}); }
};

TEST_F(GridEngine, RunsAScriptsJobAndEndsItWithTheSession) {
    write("job.sh", "#!/bin/sh\ntouch ran\n#$ -N mine -o $JOB_NAME.$JOB_ID\n#$ -l h_rt=0:7:0 -pe mpi 4\n");
    auto session = start({"scheduler=gridengine", "script=job.sh"}, recorder());
    EXPECT_THAT(session.await("^running"),
                AllOf(testing::ContainsRegex(R"(left=\[[34]..\])"), HasSubstr(path("mine.1"))));
    ASSERT_TRUE(awaitFile("arrived"));
    EXPECT_EQ(read("arrived"), recorded());
    EXPECT_THAT(ask({"reach", "gridengine", "1", "sh", "-c", "echo on-$(hostname)"}),
                AllOf(HasSubstr("JOB_ID=1 on node1,node2"), HasSubstr("on-node1"), HasSubstr("on-node2")));
    session.kill();
    ASSERT_TRUE(ledgerEmpties());
    EXPECT_EQ(shell("qstat"), "");
    EXPECT_THAT(cluster().processesWith("sleep 600"), IsEmpty());
}

TEST_F(GridEngine, RefusesFindsAndExplains) {
    const auto refusalOf = [&](const std::string& field) {
        return start({"scheduler=gridengine", field}).await("^refused");
    };
    EXPECT_THAT(refusalOf("partition=nowhere"), AllOf(HasSubstr("unknown queue"), HasSubstr("all.q")));
    EXPECT_THAT(refusalOf("tasks=400"), HasSubstr("no suitable queues"));
    write("job.sh", "#$ -o /missing/folder/out\n");
    EXPECT_THAT(refusalOf("script=job.sh"),
                AllOf(HasSubstr("can never start"), HasSubstr("/missing/folder/out")));

    command("qsub", R"(PATH=${PATH#*:} qsub "$@" >/dev/null)");
    auto session = start({"scheduler=gridengine", "time=0:0:3", "tasks=2"});
    session.await("^running");
    EXPECT_THAT(session.await("^ended"), HasSubstr("time limit"));
    EXPECT_EQ(shell("qstat"), "");
}

} // namespace
} // namespace rankdbg::test

// Whole sessions through real schedulers and launchers, on two nodes.
#include "sites/site.hpp"

#include "io/process_facts.hpp"
#include "wire/contact.hpp"

#include <csignal>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

Words onTwoNodes(const Words& rest) {
    Words words = {
        "--grace", "1500", "--submit", "slurm", "-N", "2", "-n", "4", "--submit-arg=--ntasks-per-node=2"};
    words.insert(words.end(), rest.begin(), rest.end());
    return words;
}

TEST_F(Site, TheMainJobFromTheQueueToItsEnd) {
    Debugger job(*sandbox, onTwoNodes({"--time", "10", "--partition", "debug", "--submit-arg=--hold",
                                       product("rankdbg-example")}));
    const auto queued =
        job.await<event::Job>([](const auto& state) { return state.reason == "JobHeldUser"; });
    EXPECT_THAT(onLogin({product("rankdbg"), "jobs"}).out,
                testing::ContainsRegex("slurm +" + queued.id + " +pending.*alive"));
    (void)onLogin({"scontrol", "release", queued.id});
    EXPECT_EQ(job.start(), "0-3 start " + mark("heat.f90", "start"));
    EXPECT_EQ(job.print("$host"), "0-1: node1; 2-3: node2");
    job.must("display rank + size");
    job.must("break " + mark("heat.f90", "step") + " if step == 6");
    EXPECT_EQ(job.go("continue"), "0-3 breakpoint " + mark("heat.f90", "step"));
    EXPECT_EQ(job.watch("rank + size"), "0: 4; 1: 5; 2: 6; 3: 7");
    EXPECT_THAT(job.output("0"), HasSubstr("step 5 residual"));
    EXPECT_TRUE(eventually(
        [&] { return sandbox->read(queued.outputFile.value()).find("step 5") != std::string::npos; }));
    job.await<event::Job>([](const auto& state) { return state.secondsLeft.has_value(); });
    EXPECT_THAT(job.must("status").message.value(), testing::ContainsRegex("has 0:(09|10):.. left"));

    // The same allocation, and the same breakpoint and watch.
    EXPECT_EQ(job.go("restart"), "0-3 start " + mark("heat.f90", "start"));
    EXPECT_THAT(cluster->queuedJobs(), testing::ElementsAre(queued.id));
    EXPECT_EQ(job.go("continue"), "0-3 breakpoint " + mark("heat.f90", "step"));
    EXPECT_EQ(job.watch("rank + size"), "0: 4; 1: 5; 2: 6; 3: 7");
    EXPECT_EQ(job.quit(), 0);
    EXPECT_THAT(cluster->queuedJobs(), IsEmpty());
    EXPECT_EQ(job.all<event::Job>().back().state, JobState::Ended);
}

TEST_F(Site, FailuresThatFollowANodeNameIt) {
    Debugger job(*sandbox, onTwoNodes({program("crash_cpp"), "well", "well", "segv", "segv"}));
    job.must("continue");
    EXPECT_THAT(job.awaitNotice("Bad hardware").text, HasSubstr("Every failing rank (2-3) is on node2"));
    EXPECT_EQ(job.ask<reply::Failures>("failures").groups.at(0).value.host, "node2");
    EXPECT_EQ(job.quit(), 4);
}

TEST_F(Site, TheOtherNodesGoOnWhenOneLosesItsLink) {
    Debugger job(*sandbox, onTwoNodes({"--lost-after", "6", program("ring")}));
    job.start();
    cluster->cutLink("node2");
    EXPECT_THAT(job.print("6 * 7"), testing::StartsWith("0-1: 42; 2-3: error: The agent on node2 is gone"));
    EXPECT_EQ(job.await<event::Lost>().ranks.toString(), "2-3");
    EXPECT_EQ(job.status(), "0-1: stopped; 2-3: lost");
    job.must("on 0-1 tbreak " + at("ready"));
    job.changes();
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + at("ready"));
    EXPECT_EQ(summary(job.must("on 0-1 print offset")), "0: 0; 1: 100");
    EXPECT_TRUE(eventually([&] { return sandbox->pidsOf("ring").size() <= 2; }))
        << "node2 ends its own ranks";
    cluster->restoreLink("node2");
    EXPECT_EQ(job.quit(), 4);
    EXPECT_THAT(cluster->queuedJobs(), IsEmpty());
}

TEST_F(Site, TheKeyIsNotInTheSchedulersRecordsOrAReport) {
    Debugger job(*sandbox, onTwoNodes({"--report", "r.json", "--report", "r.html", "--report-env",
                                       program("ring"), "crash"}));
    job.start();
    const auto key =
        wire::readContact(io::environmentOf(sandbox->pidsOf("ring").at(0)).at("RANKDBG_CONTACT")).value().key;
    const auto queued = job.await<event::Job>([](const auto& state) { return state.outputFile.has_value(); });
    job.must("continue");
    const auto record = onLogin({"scontrol", "-dd", "show", "job", queued.id}).out;
    const auto script = onLogin({"scontrol", "write", "batch_script", queued.id, "-"}).out;
    EXPECT_EQ(job.quit(), 4);
    EXPECT_THAT(record, HasSubstr("JobState=RUNNING"));
    EXPECT_THAT(script, HasSubstr("rankdbg-job"));
    EXPECT_THAT(sandbox->read("r.json"), HasSubstr("SLURM_JOB_ID"));
    for (const auto& text :
         {record, script, sandbox->read(queued.outputFile.value()), sandbox->read("r.json"),
          sandbox->read("r.html"), sandbox->gdbLogs(), job.transcript()}) {
        EXPECT_THAT(text, testing::Not(HasSubstr(key)));
    }
}

TEST_F(Site, RefusalsComeInTheSchedulersWords) {
    const auto refused = sandbox->rankdbg(onTwoNodes({"--batch", "--partition", "debgu", program("ring")}));
    EXPECT_EQ(refused.exit.code, 3);
    EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("Invalid partition"), HasSubstr("debug")));
    const auto never = sandbox->rankdbg(onTwoNodes({"--batch", "--time", "600", program("ring")}));
    EXPECT_EQ(never.exit.code, 3);
    EXPECT_THAT(never.err, testing::AllOf(HasSubstr("can never start"), HasSubstr("Slurm says: Partition")));
    EXPECT_THAT(cluster->queuedJobs(), IsEmpty());
}

TEST_F(Site, AScriptRunsUnchangedAndTheUserChoosesItsProgram) {
    const auto script =
        sandbox->write("my job.sh", "#!/bin/bash\n#SBATCH -N 2 -n 2 --time=7 --output=mine.out\n"
                                    "ulimit -s 4096\nexport ONLY_IN_JOB=\"$1\"\nmkdir -p run && cd run\n"
                                    "mpirun " +
                                        program("binding_f08") +
                                        "\n"
                                        "mpirun " +
                                        program("ring") + " talk\necho all done\n");
    const std::string odd = "it's $(touch ran) \"a\" b";
    Debugger job(*sandbox, {"--submit", "slurm", "--program", "ring", "--script", script, odd});
    EXPECT_EQ(job.start(), "0-1 start " + at("start"));
    job.awaitNotice("--program binding_f08");
    EXPECT_EQ(trim(onLogin({"squeue", "-h", "-o", "%l %D"}).out), "7:00 2");
    const auto variable = variablesOf(job.must("env only_in")).at(0);
    EXPECT_EQ(summary(variable.groups), "0-1: " + odd);
    EXPECT_EQ(variable.shell, "(not set)");
    EXPECT_THAT(summary(variablesOf(job.must("on 0 limits stack")).at(0).groups), HasSubstr("4194304 bytes"));
    job.must("continue");
    job.awaitNotice("kept for `restart`");
    EXPECT_THAT(sandbox->read("mine.out"),
                testing::AllOf(HasSubstr("hello 1"), HasSubstr("out 1"), HasSubstr("all done")));
    EXPECT_FALSE(std::filesystem::exists(sandbox->folder() + "/ran"));
}

// Open MPI 5 does not start without HOME.
TEST_F(Site, AJobThatExportsNoVariablesIsFound) {
    const auto script = sandbox->write(
        "job.sh", "#!/bin/bash\n#SBATCH -N 2 -n 2 --export=NONE\nsrun --mpi=pmix /usr/bin/env HOME=/ " +
                      program("ring") + '\n');
    for (const auto& words : {Words{"--submit", "slurm", "--script", script},
                              Words{"--submit", "slurm", "-N", "2", "srun", "--mpi=pmix", "--export=NONE",
                                    "-n", "2", "/usr/bin/env", "HOME=/", program("ring")}}) {
        Debugger job(*sandbox, words);
        EXPECT_EQ(job.start(), "0-1 start " + at("start"));
        EXPECT_EQ(job.print("$host"), "0: node1; 1: node2");
        EXPECT_EQ(job.quit(), 0);
    }
}

struct Launcher {
    std::string name;
    Words line;
};

class Launchers : public Site, public testing::WithParamInterface<Launcher> {};

TEST_P(Launchers, FindEveryRankOnBothNodes) {
    auto line = GetParam().line;
    if (!built(line.back())) {
        GTEST_SKIP() << "Its MPI is not installed.";
    }
    line.back() = program(line.back());
    Debugger job(*sandbox, onTwoNodes(line));
    job.must("break " + at("barrier"));
    job.must("continue");
    job.must("wait");
    EXPECT_EQ(job.print("me - $rank"), "0-3: 0");
    EXPECT_EQ(job.ask<reply::Values>("print $host").groups.size(), 2U);
    job.changes();
    // No further: on two nodes MPICH 4.0.2 itself hangs in MPI_Finalize if the ranks enter it at different
    // times.
    job.must("break " + at("finalize"));
    EXPECT_EQ(job.go("continue"), "0-3 breakpoint " + at("finalize"));
    EXPECT_EQ(job.output("0"), "token 6\n");
}

INSTANTIATE_TEST_SUITE_P(Slurm, Launchers,
                         testing::Values(Launcher{"SrunPmix", {"--launcher", "srun --mpi=pmix", "ring"}},
                                         Launcher{"SrunPmi2", {"srun", "--mpi=pmi2", "ring_mpich"}},
                                         Launcher{"MpichOwn", {"ring_mpich"}}),
                         [](const auto& info) { return info.param.name; });

TEST_F(Site, RanksThatCollideAreExplained) {
    if (!built("ring_mpich")) {
        GTEST_SKIP() << "MPICH is not installed.";
    }
    Debugger job(*sandbox, onTwoNodes({"srun", program("ring_mpich")}));
    EXPECT_THAT(job.awaitNotice("rank 0 of 1").text, HasSubstr("--mpi=pmi2"));
}

TEST_F(Site, TheUserIsToldWhenTheSchedulerEndsTheJob) {
    Debugger job(*sandbox, onTwoNodes({program("ring")}));
    job.start();
    (void)onLogin({"scancel", cluster->queuedJobs().at(0)});
    EXPECT_THAT(job.awaitNotice("The job has ended").text, HasSubstr("ancel"));
    EXPECT_THAT(job.status(), testing::Not(HasSubstr("stopped")));
    EXPECT_THAT(job.run("restart").error.value(), HasSubstr("ended"));
    EXPECT_EQ(job.quit(), 4);
}

TEST_F(Site, ALostAgentLeavesTheOtherNodeDebuggable) {
    Debugger job(*sandbox, onTwoNodes({program("ring"), "forever"}));
    job.start();
    ::kill(sandbox->pidsOf("rankdbg-agent").at(0), SIGKILL);
    const auto others = (RankSet::firstN(4) - job.await<event::Lost>().ranks).toString();
    job.must("focus " + others);
    job.must("break idle");
    job.changes();
    EXPECT_EQ(job.go("continue"), others + " breakpoint " + at("idle"));
}

TEST_F(Site, TheUsersOwnAllocationIsUsedAndKept) {
    const auto script =
        sandbox->write("work", "#!/bin/sh\n" + product("rankdbg") + " --batch -ex 'print $host' -n 2 " +
                                   program("ring") + "\necho \"then $? $(squeue -h -o %T)\"\n");
    const auto run = onLogin({"salloc", "-N", "2", "-n", "2", script});
    EXPECT_THAT(run.out, testing::AllOf(HasSubstr("1  node2"), HasSubstr("then 0 RUNNING"))) << run.err;
}

// Through srun, since the mpirun of Open MPI 5.0.7 repeats parts of a long input.
TEST_F(Site, PipedInputReachesRankZero) {
    const auto run = sandbox->rankdbg(
        {"--batch", "--submit", "slurm", "-N", "2", "srun", "--mpi=pmix", "-n", "4", program("ring"), "read"},
        std::string(300000, 'x') + "\nlast\n");
    EXPECT_EQ(run.exit.code, 0) << run.err;
    EXPECT_THAT(run.out, HasSubstr("[0] read 300006 bytes"));
}

TEST_F(Site, DoctorSeesABlockedWayBackAndInsideGetsRoundIt) {
    const auto healthy = sandbox->rankdbg({"doctor"});
    EXPECT_EQ(healthy.exit.code, 0) << healthy.out;
    EXPECT_THAT(healthy.out, HasSubstr("ok       GDB on a node"));
    EXPECT_THAT(sandbox->rankdbg({"doctor", "--gdb", "/no/gdb"}).out, HasSubstr("failed   GDB"));
    blockWayBack(false);
    const auto blocked = sandbox->rankdbg({"doctor"});
    EXPECT_EQ(blocked.exit.code, 1);
    EXPECT_THAT(blocked.out, HasSubstr("--inside"));

    Debugger job(*sandbox, onTwoNodes({"--inside", program("ring"), "exit"}));
    EXPECT_EQ(job.start(), "0-3 start " + at("start"));
    EXPECT_EQ(job.print("$host"), "0-1: node1; 2-3: node2");
    job.must("continue");
    EXPECT_EQ(job.quit(), 4);
    EXPECT_EQ(job.all<event::Hello>().size(), 1U);
    EXPECT_THAT(cluster->queuedJobs(), IsEmpty());
}

TEST_F(SshSite, MpirunOverSshWithTheUsersOwnForwarding) {
    ASSERT_TRUE(cluster->run({"ip", "address", "add", "10.77.1.254/24", "dev", "eth0"})
                    .exit.clean()); // leads nowhere
    Debugger job(*sandbox, {"--grace", "1500", "mpirun", "-x", "RANKDBG_STATE_DIR", "--host", "node1,node2",
                            "-n", "2", program("ring")});
    EXPECT_EQ(job.start(), "0-1 start " + at("start"));
    EXPECT_EQ(job.print("$host"), "0: node1; 1: node2");
    EXPECT_EQ(job.quit(), 0);
    EXPECT_TRUE(eventually([&] { return cluster->processesWith("orted").empty(); }));
}

class GridEngineSite : public Site {
    [[nodiscard]] ClusterOptions needs() const override { return {.gridEngine = true}; }
};

TEST_F(GridEngineSite, AJobIsDebuggedAndRemoved) {
    Debugger job(*sandbox, {"--grace", "1500", "--submit", "gridengine", "-n", "2", program("ring")});
    job.must("break " + at("barrier"));
    job.changes();
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + at("barrier"));
    EXPECT_EQ(job.ask<reply::Values>("print $host").groups.size(), 2U);
    EXPECT_EQ(job.quit(), 0);
    EXPECT_EQ(onLogin({"qstat"}).out, "");
}

TEST_F(GridEngineSite, AJobThatIsKilledAtItsLimitGivesStatus5) {
    const auto run = sandbox->rankdbg(
        {"--batch", "--submit", "gridengine", "--time", "0:00:12", "-n", "2", program("ring"), "forever"});
    EXPECT_EQ(run.exit.code, 5) << run.out << run.err;
}

} // namespace
} // namespace rankdbg::test

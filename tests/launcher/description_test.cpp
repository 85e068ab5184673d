// Descriptions: what they make of a plan, how files adjust them, and PBS and LSF against stand-in commands.
#include "base/text.hpp"
#include "launcher/launcher_test.hpp"
#include "scheduler/job_status.hpp"
#include "scheduler/schedulers.hpp"
#include "scheduler/submission.hpp"

namespace rankdbg::test {
namespace {

using namespace launcher;

class Descriptions : public LauncherTest {
protected:
    // The submit command, or the error.
    static std::string commandFor(const std::string& scheduler, JobPlan plan = {}) {
        plan.tag = "t";
        plan.program = "/my/solver 2";
        const auto description = loadDescription(scheduler);
        const auto submission =
            description ? prepareSubmission(*description, plan) : fail(description.error());
        return submission ? join(submission->command, " ") : submission.error().message;
    }
};

TEST(TimeLimit, IsMinutesOrHasAllThreeParts) {
    EXPECT_EQ(parseTimeLimit("20").value(), 1200);
    EXPECT_EQ(parseTimeLimit(" 1:02:03").value(), 3723);
    EXPECT_EQ(parseTimeLimit("2-01:00:00").value(), 49 * 3600);
    EXPECT_THAT(parseTimeLimit("1:30").error().message, HasSubstr("Write 1:30:00 or 0:1:30"));
    for (const auto* bad : {"", "0", "-5", "1.5", "20m", "1-2", "1::2", "1:2:3:4", "0:-1:0", "99999999999"}) {
        EXPECT_FALSE(parseTimeLimit(bad)) << bad;
    }
}

TEST_F(Descriptions, AskForHalfAnHourUnlessTheUserGaveATime) {
    EXPECT_EQ(
        commandFor("slurm"),
        "sbatch --parsable --job-name=rankdbg-solver_2 --no-requeue --time=00:30:00 --comment=rankdbg:t");
    EXPECT_THAT(commandFor("slurm", {.submitArguments = {"-t5"}}), Not(HasSubstr("--time")));
    EXPECT_THAT(commandFor("slurm", {.submitArguments = {"--time-min=5"}}), HasSubstr("--time=00:30:00"));
    write("job.sh", "#!/bin/sh\n#SBATCH\t--time 5\n");
    EXPECT_THAT(commandFor("slurm", {.script = "job.sh"}), Not(HasSubstr("--time")));
    EXPECT_THAT(commandFor("slurm", {.time = "90", .script = "job.sh"}), HasSubstr("--time=01:30:00"));
}

TEST_F(Descriptions, RefuseArraysAndScriptsThatCannotRun) {
    write("job.sh", "#SBATCH --array=1-4\n#$ -t 1-4\n#PBS -J 1-4\n#BSUB -J \"x[1-4]\"\n");
    for (const auto* scheduler : {"slurm", "gridengine", "pbs", "lsf"}) {
        EXPECT_THAT(commandFor(scheduler, {.script = "job.sh"}), HasSubstr("cannot submit an array job"));
    }
    write("dos.sh", "#!/bin/sh\r\n");
    EXPECT_THAT(commandFor("slurm", {.script = "dos.sh"}), HasSubstr("dos2unix dos.sh"));
    EXPECT_THAT(commandFor("slurm", {.script = "none.sh"}), HasSubstr("Cannot read none.sh"));
}

TEST_F(Descriptions, ResourcesAreSaidInEachSchedulersWords) {
    const JobPlan plan{.tasks = 8, .resources = {4, 2, parseMemory("16G").value(), 1, "fast"}};
    EXPECT_THAT(
        commandFor("slurm", plan),
        HasSubstr("--ntasks=8 --ntasks-per-node=4 --cpus-per-task=2 --mem=16384M --gres=gpu:1 --qos=fast"));
    EXPECT_THAT(commandFor("pbs", plan), HasSubstr("select=2:ncpus=8:mpiprocs=4:mem=16384mb:ngpus=1 "));
    EXPECT_THAT(commandFor("lsf", plan),
                AllOf(HasSubstr("span[ptile=4]"), HasSubstr("affinity[core(2)]"),
                      HasSubstr("rusage[mem=16384MB/host]"), HasSubstr("-gpu num=1 -sla fast")));
    EXPECT_THAT(commandFor("gridengine", plan), HasSubstr("-pe mpi 16 -l h_vmem=2048M"));
    EXPECT_THAT(prepareSubmission(loadDescription("gridengine").value(), plan)->warnings,
                testing::ElementsAre(HasSubstr("ranks on a node"), HasSubstr("GPUs"),
                                     HasSubstr("quality of service")));
    EXPECT_THAT(commandFor("pbs", {.tasks = 8, .resources = {.megabytesPerNode = 1}}), HasSubstr("Give -N"));
    for (const char* wrong : {"16", "0G", "1.5G", "G", "9999T"}) {
        EXPECT_FALSE(parseMemory(wrong)) << wrong;
    }
}

TEST_F(Descriptions, VariablesCountAsTheOptionsThatTheyStandFor) {
    const auto withVariable = [](const char* name) {
        ::setenv(name, "5", 1);
        auto command = commandFor("slurm");
        ::unsetenv(name);
        return command;
    };
    for (const char* name : {"SBATCH_CLUSTERS", "SBATCH_WAIT", "SBATCH_ARRAY_INX"}) {
        EXPECT_THAT(withVariable(name), HasSubstr(std::string(name) + " gives that option: unset it."));
    }
    EXPECT_THAT(withVariable("SBATCH_TIMELIMIT"),
                AllOf(testing::StartsWith("sbatch"), Not(HasSubstr("--time"))));
}

TEST_F(Descriptions, AnAccountThatSlurmHasYetToAcceptIsNotFatal) {
    const auto statusFor = [](const std::string& reason) {
        return readStatus(loadDescription("slurm").value(), "7",
                          "JobId=7\n   JobState=PENDING Reason=" + reason + " \n");
    };
    EXPECT_FALSE(statusFor("InvalidAccount").impossible);
    EXPECT_THAT(statusFor("InvalidAccount").explanation.value_or(""), HasSubstr("check --account"));
    EXPECT_TRUE(statusFor("AccountNotAllowed").impossible);
}

TEST_F(Descriptions, FilesAdjustASchedulerOrAddOne) {
    write("config/rankdbg/schedulers/slurm.toml",
          "format = 1\n[submit]\nnodes = ['-N{nodes}']\naccount = ['-A{account}']\n"
          "[defaults]\nqos = { unless = ' --qos', arguments = ['--qos=debug'] }\n");
    write("schedulers/slurm.toml", "\xEF\xBB\xBF"
                                   "format = 1\r\nsubmit.account = ['--wckey={account}']\r\n");
    EXPECT_THAT(commandFor("slurm", {.nodes = 2, .account = "{tag}"}),
                AllOf(HasSubstr("--qos=debug"), HasSubstr("-N2"), HasSubstr("--wckey={tag}")));

    write("schedulers/site.toml",
          "format = 1\nbased_on = 'slurm'\nneeds = ['site-run']\nsubmit.command = ['site-run']");
    EXPECT_THAT(commandFor("site", {.nodes = 2}), AllOf(testing::StartsWith("site-run "), HasSubstr("-N2")));
    EXPECT_THAT(ask({"resolve", "site"}), HasSubstr("site-run is not on PATH"));
    command("site-run", "true");
    EXPECT_EQ(ask({"resolve", "auto"}), "site");
}

TEST_F(Descriptions, MistakesAreNamedWithTheirLine) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"[submit]\npartiton = []", R"(:3: unknown key "submit.partiton". Did you mean "submit.partition"?)"},
        {"[sumbit]", R"(Did you mean "submit"?)"},
        {"[cures.mine]\ntxet = ''", R"(Did you mean "cures.mine.text"?)"},
        {"submit.command = 'qsub -V'", "must be a list of words"},
        {"status.commands = ['qstat']", "must be a list of lists"},
        {"submit = 3", "must be a table"},
        {"submit.tasks = ['{task}']", R"(Did you mean "tasks"?)"},
        {"status.state = '(open'", ":2: \"status.state\" is no extended regular expression"},
        {"title = PBS", "must be TOML"},
        {"based_on = 'site'", "must name another scheduler"},
        {"based_on = 'slrum'", R"(Did you mean "slurm"?)"},
        {"title = 'Site'", R"(site.toml lacks "needs")"}};
    for (const auto& [text, complaint] : mistakes) {
        write("schedulers/site.toml", "format = 1\n" + text);
        EXPECT_THAT(commandFor("site"), HasSubstr(complaint));
    }
    write("schedulers/site.toml", "format = 2");
    EXPECT_THAT(commandFor("site"), HasSubstr("format = 1"));
}

TEST_F(Descriptions, KnowTheAllocationThatWeAreIn) {
    setVariable("JOB_ID", "5");
    EXPECT_EQ(ask({"resolve", "local"}), "local");
    setVariable("SGE_JOB_SPOOL_DIR", "/spool");
    EXPECT_EQ(ask({"resolve", "local"}), "local inside gridengine 5");
}

// The stand-ins know one job. Its state is in the file "state.txt", which the tests change.
class StandIn : public LauncherTest {
protected:
    StandIn() {
        setVariable("PATH", RANKDBG_STAND_INS ":/usr/bin:/bin");
        setVariable("STAND_IN_FOLDER", path(""));
    }

    std::string move(Probe& session, const std::string& state, const std::string& expected) const {
        write("state.txt", state);
        session.send("refresh");
        return session.await(expected);
    }

    void expectScriptRunsTheRecorder(const std::string& from) const {
        command("record", R"(printf '<%s>' "$PWD" "$ODD" "$@")");
        EXPECT_EQ(shell(from + " PATH=\"$STAND_IN_FOLDER/bin:$PATH\" bash \"$STAND_IN_FOLDER/script.txt\""),
                  recorded());
    }
};

TEST_F(StandIn, PbsRunsAJobToItsTimeLimit) {
    auto session =
        start({"scheduler=pbs", "nodes=2", "tasks=7", "partition=workq", "account=a1"}, recorder());
    EXPECT_THAT(session.await("^pending 41.server"),
                AllOf(HasSubstr("waits for nodes"), HasSubstr("start=[Fri Jan")));
    EXPECT_THAT(read("arguments.txt"), AllOf(HasSubstr("-l select=2:ncpus=4:mpiprocs=4"),
                                             HasSubstr("-l walltime=00:30:00 -q workq -A a1")));
    expectScriptRunsTheRecorder("cd /; PBS_O_WORKDIR=${STAND_IN_FOLDER%/}");
    EXPECT_THAT(move(session, "running", "^running"),
                AllOf(HasSubstr("left=[1740]"), HasSubstr(path("solver.o41"))));
    EXPECT_EQ(ask({"reach", "pbs", "41", "echo", "a b"}),
              "PBS_JOBID=41.server on n1,n2\nran n1: exec echo 'a b' \nran n2: exec echo 'a b'");
    EXPECT_THAT(move(session, "timeout", "^ended"), HasSubstr("time limit"));
}

TEST_F(StandIn, LsfRunsAJobToItsTimeLimit) {
    auto session = start({"scheduler=lsf", "nodes=2", "tasks=8", "time=0:10:01", "account=a1"}, recorder());
    EXPECT_THAT(session.await("^pending 41"),
                AllOf(HasSubstr("Not enough job slot"), HasSubstr("start=[Jan")));
    EXPECT_THAT(read("arguments.txt"), HasSubstr("-n 8 -R span[ptile=4] -W 11 -P a1 -Jd rankdbg:ours"));
    expectScriptRunsTheRecorder("");
    EXPECT_THAT(move(session, "running", "^running"),
                AllOf(HasSubstr("left=[1740]"), HasSubstr(path("solver.o41"))));
    EXPECT_THAT(ask({"reach", "lsf", "41", "true"}), HasSubstr("LSB_JOBID=41 on n1,n2"));
    EXPECT_THAT(move(session, "timeout", "^ended"), HasSubstr("time limit"));
}

TEST_F(StandIn, PbsAndLsfRefuseFindAndCancel) {
    setVariable("STAND_IN_LOSES_ANSWER", "yes");
    for (const std::string scheduler : {"scheduler=pbs", "scheduler=lsf"}) {
        write("state.txt", "none");
        EXPECT_THAT(start({scheduler, "partition=nowhere"}).await("^refused"), HasSubstr("There are: workq"));
        auto session = start({scheduler});
        session.await("^pending 41");
        session.kill();
        ASSERT_TRUE(ledgerEmpties());
        EXPECT_EQ(read("state.txt"), "cancelled\n");
    }
}

TEST_F(StandIn, AJobWhoseStateCannotBeReadIsCancelled) {
    setVariable("PATH", path("bin") + ":" RANKDBG_STAND_INS ":/usr/bin:/bin");
    command("qstat", "[[ -e $STAND_IN_FOLDER/mended ]] && exec '" RANKDBG_STAND_INS "/qstat' \"$@\"\n"
                     "echo 'qstat: invalid option -- w' >&2; exit 2");
    auto session = start({"scheduler=pbs"});
    session.await("invalid option");
    session.send("cancel");
    EXPECT_TRUE(eventually([&] { return read("state.txt") == "cancelled\n"; }));
    write("mended", ""); // so that the guard can end
    EXPECT_TRUE(ledgerEmpties());
}

TEST_F(StandIn, OnlyOnesOwnJobCanBeReached) {
    write("state.txt", "running");
    setVariable("STAND_IN_OWNER", "ada");
    EXPECT_THAT(ask({"reach", "pbs", "41", "true"}), HasSubstr("belongs to ada"));
    EXPECT_THAT(ask({"reach", "pbs", "--all", "true"}), HasSubstr("is not a job id"));
}

} // namespace
} // namespace rankdbg::test

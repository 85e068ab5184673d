// What a job asks for, and jobs of several tasks or parts, in the real schedulers.
#include "sites/site.hpp"

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

TEST_F(Site, RanksThreadsAndMemoryReachSlurm) {
    Debugger job(*sandbox, {"--submit", "slurm", "-N", "2", "--ntasks-per-node", "1", "--cpus-per-task", "3",
                            "--mem", "1G", program("ring")});
    EXPECT_EQ(job.start(), "0-1 start " + at("start"));
    EXPECT_EQ(trim(onLogin({"squeue", "-h", "-o", "%D %C %m"}).out), "2 6 1G");
    EXPECT_EQ(summary(variablesOf(job.must("env OMP_NUM_THREADS")).at(0).groups), "0-1: 3");
    EXPECT_THAT(
        sandbox->rankdbg({"--batch", "--submit", "slurm", "-n", "1", "--gpus-per-node", "1", program("ring")})
            .err,
        HasSubstr("gres"));
}

// Each rank of tests/programs/ring.c says one line when it has reached its endless loop.
bool loops(const Sandbox& sandbox, const std::string& output, int ranks) {
    return eventually([&] { return std::ranges::count(sandbox.read(output), '\n') >= ranks; });
}

TEST_F(Site, OneTaskOfAnArrayIsAttached) {
    const auto script = sandbox->write("job.sh", "#!/bin/sh\nsrun --mpi=pmix " + program("ring") +
                                                     " forever task$SLURM_ARRAY_TASK_ID\n");
    const std::string id(
        trim(onLogin({"sbatch", "--parsable", "--array=1-2", "-n", "1", "-o", "%a.out", script}).out));
    ASSERT_TRUE(loops(*sandbox, "1.out", 1) && loops(*sandbox, "2.out", 1));
    EXPECT_THAT(sandbox->rankdbg({"--site"}).out, HasSubstr(id + "_2"));
    EXPECT_THAT(sandbox->rankdbg({"attach", id, "--batch"}).err, HasSubstr("rankdbg attach " + id + '_'));
    for (const char* task : {"1", "2"}) { // the last one keeps the array's own id
        Debugger job(*sandbox, {"attach", id + '_' + task});
        job.start();
        EXPECT_EQ(summary(variablesOf(job.must("env SLURM_ARRAY_TASK_ID")).at(0).groups),
                  std::string("0: ") + task);
        job.must("print released = 1");
        EXPECT_EQ(job.quit(), 0);
    }
    EXPECT_TRUE(queueEmpties());
}

TEST_F(Site, AllPartsOfAHeterogeneousJobAreAttached) {
    if (!built("ring_mpich")) {
        GTEST_SKIP() << "MPICH is not installed.";
    }
    const auto part = program("ring_mpich") + " forever";
    const auto script = sandbox->write(
        "job.sh",
        "#!/bin/sh\n#SBATCH -w node1 -o job.out\n#SBATCH hetjob\n#SBATCH -w node2\nsrun --mpi=pmi2 " + part +
            " : " + part + '\n');
    const std::string id(trim(onLogin({"sbatch", "--parsable", script}).out));
    ASSERT_TRUE(loops(*sandbox, "job.out", 2));
    for (const auto& name : {id, id + "+1"}) {
        Debugger job(*sandbox, {"attach", name});
        job.start();
        EXPECT_EQ(job.print("$host"), "0: node1; 1: node2");
        EXPECT_EQ(job.quit(), 0);
    }
    (void)onLogin({"scancel", id});
    EXPECT_TRUE(queueEmpties());
}

class GridEngineSshSite : public Site {
    [[nodiscard]] ClusterOptions needs() const override { return {.gridEngine = true, .sshd = true}; }
};

TEST_F(GridEngineSshSite, OneTaskOfAnArrayIsAttached) {
    const auto script = sandbox->write("job.sh", "#!/bin/sh\nexec mpirun --mca ras ^gridengine -n 1 " +
                                                     program("ring") + " forever >$SGE_TASK_ID.out\n");
    const auto said = onLogin({"qsub", "-terse", "-V", "-cwd", "-S", "/bin/sh", "-t", "1-2", script}).out;
    const auto id = said.substr(0, said.find('.'));
    ASSERT_TRUE(loops(*sandbox, "1.out", 1) && loops(*sandbox, "2.out", 1));
    for (const char* task : {"2", "1"}) {
        Debugger job(*sandbox, {"attach", "--submit", "gridengine", id + '.' + task});
        job.start();
        EXPECT_EQ(summary(variablesOf(job.must("env SGE_TASK_ID")).at(0).groups), std::string("0: ") + task);
        job.must("print released = 1");
        EXPECT_EQ(job.quit(), 0);
    }
    EXPECT_TRUE(
        eventually([&] { return sandbox->pidsOf("ring").empty() && onLogin({"qstat"}).out.empty(); }));
}

} // namespace
} // namespace rankdbg::test

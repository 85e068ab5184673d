// Launch lines and surroundings that stand between rankdbg and the ranks.
#include "sites/site.hpp"

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

// Runs its arguments with only the variables whose names match.
std::string keepingOnly(const Sandbox& sandbox, const std::string& names) {
    return sandbox.write("clean", "#!/bin/bash\nmapfile -d '' kept < <(env -0 | grep -zE '^(" + names +
                                      ")')\nexec env -i \"${kept[@]}\" \"$@\"\n");
}

TEST(Wrapper, ThatClearsTheEnvironmentIsNamed) {
    const Sandbox sandbox;
    const auto run = sandbox.rankdbg({"--batch", "mpiexec.openmpi", "-n", "2",
                                      keepingOnly(sandbox, "OMPI_|PMIX_|PATH|HOME"), program("ring")});
    EXPECT_EQ(run.exit.code, 3);
    EXPECT_THAT(
        run.err,
        testing::AllOf(HasSubstr("env removed rankdbg's variables from the environment before it started " +
                                 program("ring")),
                       HasSubstr("rankdbg-rank")));
}

TEST(Wrapper, ThatReplacesThePreloadIsNamed) {
    const Sandbox sandbox;
    const auto wrapper = sandbox.write("profile", "#!/bin/sh\nLD_PRELOAD=libutil.so.1 exec \"$@\"\n");
    EXPECT_THAT(sandbox.rankdbg({"--batch", "mpiexec.openmpi", "-n", "2", wrapper, program("ring")}).err,
                HasSubstr("sh removed rankdbg's library from LD_PRELOAD"));
}

TEST(Wrapper, AProgramWithoutMpiIsNotBlamedOnTheLibrary) {
    const Sandbox sandbox;
    EXPECT_THAT(sandbox.rankdbg({"--batch", "mpiexec.openmpi", "-n", "2", "true"}).err,
                testing::AllOf(HasSubstr("preload library was true."), testing::Not(HasSubstr("lost"))));
}

TEST(Wrapper, TheStandInFindsTheSessionFromAnEmptyEnvironment) {
    const Sandbox sandbox;
    // Without the rank's variables MPI is asked, so the first stop comes after MPI_Init.
    for (const auto& [kept, first] :
         {std::pair{"OMPI_|PMIX_|PATH|HOME", "main"}, {"OMPI_[^C]|PMIX_|PATH|HOME", "start"}}) {
        Debugger job(sandbox, {"--grace", "1500", "mpiexec.openmpi", "-n", "2", keepingOnly(sandbox, kept),
                               product("rankdbg-rank"), program("ring")});
        EXPECT_EQ(job.start(), "0-1 start " + at(first));
        job.must("break " + at("barrier"));
        job.must("continue");
        EXPECT_EQ(job.print("me - $rank"), "0-1: 0");
        EXPECT_EQ(job.quit(), 0);
    }
}

// Under srun no ancestor of a rank has the variables.
TEST_F(Site, TheStandInFindsTheSessionUnderSrun) {
    Debugger job(*sandbox, {"--submit", "slurm", "-N", "2", "srun", "--mpi=pmix", "-n", "2",
                            keepingOnly(*sandbox, "OMPI_|PMIX_|SLURM_|PATH|HOME|TMPDIR"),
                            product("rankdbg-rank"), program("ring")});
    EXPECT_EQ(job.start(), "0-1 start " + at("main"));
    EXPECT_EQ(job.print("$host"), "0: node1; 1: node2");
}

TEST_F(Site, AStepThatExportsNothingIsSuspected) {
    const auto script = sandbox->write(
        "job.sh", "#!/bin/sh\nsrun --mpi=pmix --export=NONE /usr/bin/env HOME=/ " + program("ring") + '\n');
    EXPECT_THAT(sandbox->rankdbg({"--batch", "--submit", "slurm", "--script", script}).err,
                HasSubstr("the launcher may not have passed on LD_PRELOAD"));
}

// Stand-ins for the two launchers, which say what they were given.
TEST(Wrapper, FluxAndMpirunRshAreTakenForLaunchers) {
    const Sandbox sandbox;
    const std::string say = "#!/bin/sh\necho \"got $*\"\n";
    EXPECT_THAT(
        sandbox.rankdbg({"--batch", sandbox.write("mpirun_rsh", say), "-np", "2", "a", "b", "./x"}).out,
        HasSubstr("got -export -np 2 a b ./x"));
    EXPECT_THAT(
        sandbox.rankdbg({"--batch", "-n", "2", sandbox.write("flux", say), "run", "-n", "2", "./x"}).out,
        testing::AllOf(HasSubstr("got run -n 2 ./x"), testing::Not(HasSubstr("mpiexec"))));
}

TEST_F(Site, NodesComeBackOverIpv6) {
    for (const auto& [host, number] : {std::pair{"login", "fe"}, {"node1", "1"}, {"node2", "2"}}) {
        const auto added = cluster->runOn(
            host, {"ip", "address", "add", std::string("fd77::") + number + "/64", "dev", "eth0", "nodad"});
        ASSERT_TRUE(added.exit.clean()) << added.err;
    }
    blockWayBack(false); // which only IPv4 meets
    Debugger job(*sandbox, {"--submit", "slurm", "-N", "2", program("ring")});
    EXPECT_EQ(job.start(), "0-1 start " + at("start"));
    EXPECT_EQ(job.print("$host"), "0: node1; 1: node2");
}

TEST_F(SshSite, TheHomeFolderIsReadOnly) {
    const auto home = sandbox->folder() + "/home";
    std::filesystem::create_directories(home + "/.local/state/rankdbg/sessions");
    sandbox->environment["HOME"] = home;
    sandbox->environment["RANKDBG_STATE_DIR"] = sandbox->environment["XDG_STATE_HOME"] = std::nullopt;
    sandbox->environment["SCRATCH"] = sandbox->folder();
    // First on the nodes alone, as many sites have it, and then everywhere.
    for (const auto& hosts : {Words{"node1", "node2"}, Words{"login"}}) {
        for (const auto& host : hosts) {
            ASSERT_TRUE(cluster->runOn(host, {"mount", "--bind", "-o", "ro", home, home}).exit.clean());
        }
        Debugger job(*sandbox, {"--submit", "slurm", "-N", "2", "mpirun", "--mca", "plm", "^slurm", "-n", "2",
                                program("ring")});
        EXPECT_EQ(job.start(), "0-1 start " + at("start"));
        EXPECT_THAT(sandbox->rankdbg({"jobs"}).out, HasSubstr("running"));
        EXPECT_EQ(job.quit(), 0);
    }
}

} // namespace
} // namespace rankdbg::test

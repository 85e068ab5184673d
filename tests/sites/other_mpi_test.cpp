// An MPI that tests/matrix/run has installed. It names the launcher, and the folder of the programs built for
// it.
#include "sites/site.hpp"

#include "io/files.hpp"

namespace rankdbg::test {
namespace {

template <class Base>
class WithOtherMpi : public Base {
protected:
    void SetUp() override {
        if (launcher.empty()) {
            GTEST_SKIP() << "Optional: run ./dev matrix.";
        }
        Base::SetUp();
    }

    const std::string launcher = io::environmentVariable("RANKDBG_MATRIX_LAUNCHER").value_or("");
    const std::string programs = io::environmentVariable("RANKDBG_MATRIX_PROGRAMS").value_or("") + '/';
};

using OtherMpi = WithOtherMpi<testing::Test>;
using OtherMpiSite = WithOtherMpi<SshSite>;

TEST_F(OtherMpi, StopsAndSteps) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--grace", "1500", launcher, "-n", "2", programs + "ring"});
    EXPECT_EQ(job.start(), "0-1 start " + at("start"));
    job.must("on 1 break " + at("barrier") + " if offset == 100");
    job.must("continue");
    EXPECT_EQ(job.where(), "0: MPI_Barrier < main; 1: main");
    job.changes();
    EXPECT_EQ(job.go("next"), "0-1 step " + at("after-barrier"));
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

TEST_F(OtherMpi, ADeadlockIsProved) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--hang-after", "0.5", launcher, "-n", "2", programs + "stuck"});
    expectDeadlock(job);
}

TEST_F(OtherMpi, AProgramStartsWithASession) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--grace", "1500", launcher, "-n", "2", programs + "session"});
    EXPECT_EQ(job.start(), "0-1 start " + mark("session.c", "start"));
    job.must("break " + mark("session.c", "summed"));
    job.must("continue");
    EXPECT_EQ(job.print("me - $rank + 10 * sum"), "0-1: 10");
}

TEST_F(OtherMpi, TheChecksFindAMismatchAndLeaveCorrectCodeAlone) {
    const Sandbox sandbox;
    const auto checked = [&](const Words& program) {
        Words words = {"--batch", "--check-mpi", "--check-memory", launcher, "-n", "3"};
        words.insert(words.end(), program.begin(), program.end());
        return sandbox.rankdbg(words);
    };
    for (const char* name : {"innocent", "collectives", "messages", "windows"}) {
        const auto run = checked({programs + name});
        EXPECT_EQ(run.exit.code, 0) << run.out << run.err;
    }
    const auto run = checked({programs + "collectives", "partlyInPlace"});
    EXPECT_NE(run.out.find("collective mismatch in partlyInPlace"), std::string::npos) << run.out << run.err;
}

TEST_F(OtherMpiSite, RanksOnTwoNodesOverSsh) {
    sandbox->environment["PRTE_MCA_rmaps_default_mapping_policy"] = "node";
    sandbox->environment["I_MPI_PERHOST"] = "1";
    Debugger job(*sandbox,
                 {"--grace", "1500", launcher, "-host", "node1,node2", "-n", "2", programs + "ring"});
    EXPECT_EQ(job.start(), "0-1 start " + at("start"));
    job.must("break " + at("after-barrier"));
    job.must("continue");
    EXPECT_EQ(job.print("$host"), "0: node1; 1: node2");
    EXPECT_EQ(job.print("me - $rank"), "0-1: 0");
    EXPECT_EQ(job.quit(), 0);
    EXPECT_TRUE(eventually([&] { return cluster->processesWith(programs).empty(); }));
}

} // namespace
} // namespace rankdbg::test

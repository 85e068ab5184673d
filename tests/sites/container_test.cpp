// Each rank in namespaces of its own, as under Apptainer. `unshare` makes the same ones.
#include "sites/site.hpp"

#include "io/files.hpp"

namespace rankdbg::test {
namespace {

class Container : public testing::Test {
protected:
    void SetUp() override {
        if (!run({"unshare", "-Urpf", "--mount-proc", "true"}).exit.clean() &&
            !io::environmentVariable("CI")) {
            GTEST_SKIP() << "This system allows no user namespaces.";
        }
        // Open MPI's shared memory cannot cross PID namespaces.
        sandbox.environment["OMPI_MCA_btl"] = "self,tcp";
    }

    [[nodiscard]] io::Captured run(const Words& words) const {
        return io::capture(sandbox.command(words), io::Duration(60000)).value();
    }

    static Words twoRanks(const std::string& starter, const Words& rest) {
        Words words = {"--grace", "1500",  "--hang-after",       "0.5",   "mpiexec.openmpi", "-n",
                       "2",       starter, "--map-current-user", "--pid", "--fork",          "--mount-proc"};
        words.insert(words.end(), rest.begin(), rest.end());
        return words;
    }

    Sandbox sandbox;
};

TEST_F(Container, RanksWithTheirOwnUsersAndPidsAreDebugged) {
    Debugger job(sandbox, twoRanks("unshare", {program("ring"), "exit"}));
    EXPECT_EQ(job.start(), "0-1 start " + at("start"));
    EXPECT_THAT(summary(job.must("gdb python import os; print(os.getpid())")), testing::StartsWith("0-1: "))
        << "equal files, so one GDB";
    job.must("on 1 break " + at("barrier"));
    job.must("continue");
    EXPECT_EQ(job.where(), "0: MPI_Barrier < main; 1: main");
    EXPECT_EQ(job.print("offset - 100 * $rank"), "0-1: 0");
    job.changes();
    EXPECT_THAT(job.go("continue"), testing::HasSubstr("1 exited 10"));
}

TEST_F(Container, ADeadlockIsProved) {
    Debugger job(sandbox, twoRanks("unshare", {program("stuck")}));
    expectDeadlock(job);
}

TEST_F(Container, AnUnknownStarterIsToldTheCure) {
    const auto starter = sandbox.folder() + "/site-container";
    std::filesystem::create_symlink(io::findProgram("unshare").value(), starter);
    auto words = twoRanks(starter, {program("ring")});
    words.insert(words.begin(), "--batch");
    const auto failed = sandbox.rankdbg(words);
    EXPECT_THAT(failed.out + failed.err, testing::HasSubstr("rankdbg-rank --outside"));
    words.insert(std::ranges::find(words, starter), {product("rankdbg-rank"), "--outside"});
    EXPECT_EQ(sandbox.rankdbg(words).exit.code, 0);
}

// There every user looks the same, so the rank could not tell its agent from a stranger's.
TEST_F(Container, ARankThatCannotTellUsersApartTrustsNobody) {
    const auto refused = sandbox.rankdbg({"--batch", "-n", "1", "--launcher", "mpiexec.openmpi", "unshare",
                                          "--user", "--pid", "--fork", program("ring")});
    EXPECT_EQ(refused.exit.code, 3);
    EXPECT_THAT(refused.out + refused.err, testing::HasSubstr("--map-current-user"));
}

// The host has another program, library and source under the same names, and the library is behind an
// absolute link.
TEST_F(Container, FilesComeFromTheRanksOwnRoot) {
    const auto script = sandbox.write("build", R"(#!/bin/sh -e
mkdir app && cd app
printf '%s\nint scale(int n) {\n    return factor * n; /* in the %s */\n}\n' "$2" "$1" >scale.c
printf '#include <mpi.h>\n%s\nint scale(int);\nint main(void) {\n    MPI_Init(0, 0);\n    scale(seed);\n    MPI_Finalize();\n}\n' "$3" >main.c
mpicc -g -shared -fPIC scale.c -o real.so
ln -s "$PWD/real.so" libscale.so
mpicc -g main.c -L. -lscale -Wl,-rpath,"$PWD" -o main
)");
    ASSERT_TRUE(run({script, "image", "int factor = 3;", "int seed = 5;"}).exit.clean());
    std::filesystem::rename(sandbox.folder() + "/app", sandbox.folder() + "/image");
    ASSERT_TRUE(run({script, "host", "int other(int n) { return -n; } double pad[9] = {1}, factor = 8;",
                     "double pad[9] = {1}, seed = 6;"})
                    .exit.clean());

    Debugger job(sandbox,
                 twoRanks("unshare", {"--keep-caps", "sh", "-c", "mount --bind image app && exec app/main"}));
    EXPECT_EQ(job.start(), "0-1 start main.c:6");
    EXPECT_EQ(job.print("seed"), "0-1: 5");
    job.must("break scale");
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint scale.c:3");
    EXPECT_EQ(job.print("factor * n"), "0-1: 15");
    const auto source = job.ask<reply::Sources>("list").sources.at(0);
    EXPECT_THAT(source.lines.at(2), testing::HasSubstr("in the image"));
    EXPECT_TRUE(job.run("break " + source.path + ":4").ok);
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint scale.c:4");
    EXPECT_EQ(job.quit(), 0);
    EXPECT_FALSE(std::filesystem::exists(source.path));
    EXPECT_TRUE(std::filesystem::exists(sandbox.folder() + "/image/scale.c"));
}

} // namespace
} // namespace rankdbg::test

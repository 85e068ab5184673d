// Hangs of real jobs, under Open MPI and MPICH.
#include "base/text.hpp"
#include "support/debugger.hpp"

#include <filesystem>
#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string built(const std::string& name) {
    return std::string(buildFolder) + "/tests/hang/" + name;
}

std::string at(const std::string& name, const std::string& file = "faults.c") {
    return mark("../hang/" + file, name);
}

// MPICH may not be installed.
#define REQUIRE_PROGRAM(name)                                                                                \
    if (!std::filesystem::exists(built(name))) {                                                             \
        GTEST_SKIP() << "Not built: " << (name);                                                             \
    }

class Hang : public testing::Test {
protected:
    io::Captured batch(const std::string& name, Words arguments, int ranks = 2, Words options = {}) {
        options.insert(options.end(), {"--batch", "--hang-after", "0.05", "--timeout", "30", "-n",
                                       std::to_string(ranks), built(name)});
        options.insert(options.end(), arguments.begin(), arguments.end());
        return sandbox.rankdbg(options);
    }

    std::string deadlock(const std::string& name, Words arguments, int ranks = 2) {
        const auto run = batch(name, std::move(arguments), ranks);
        EXPECT_EQ(run.exit.code, 5) << run.out << run.err;
        EXPECT_THAT(run.out, HasSubstr("Deadlock: ")) << run.err;
        return run.out;
    }

    Debugger& start(const std::string& fault, int ranks = 2, Words options = {}) {
        options.insert(options.end(),
                       {"--hang-after", "0.05", "-n", std::to_string(ranks), built("faults"), fault});
        job.emplace(sandbox, options);
        job->start();
        return *job;
    }

    event::Diagnosis why() {
        job->must("why");
        return job->all<event::Diagnosis>().back();
    }

    // For a job that runs towards a state which nothing announces.
    event::Diagnosis whyOnce(const std::string& text) {
        event::Diagnosis found;
        EXPECT_TRUE(eventually([&] { return (found = why()).text.find(text) != std::string::npos; }))
            << found.text;
        return found;
    }

    void expectOnlySlow(const std::string& fault, int ranks, const std::string& explanation) {
        start(fault, ranks, {"--batch"}).must("continue &");
        job->await<event::Output>();
        EXPECT_EQ(whyOnce(explanation).verdict, Verdict::Waiting);
        sandbox.write("go", "");
        job->must("wait");
        EXPECT_EQ(job->quit(), 0) << job->transcript();
    }

    Sandbox sandbox;
    std::optional<Debugger> job;
};

TEST_F(Hang, TheTablesFitEachRealHeader) {
    for (const auto* name : {"abi", "abi_mpich"}) {
        REQUIRE_PROGRAM(name);
        EXPECT_EQ(io::capture(sandbox.command({built(name)}), std::chrono::seconds(60)).value().out,
                  "checked\n");
    }
}

TEST_F(Hang, ABatchRunShowsTheCycleAndTheStacksAndExitsWith5) {
    const auto text = deadlock("faults", {"receives"}, 3);
    EXPECT_THAT(text, HasSubstr("  0-2  MPI_Recv (source rank-1, tag 0)  " + at("receives")));
    EXPECT_THAT(text.substr(text.find("A cycle of receives")),
                AllOf(HasSubstr("main"), HasSubstr("MPI_Recv")));
}

TEST_F(Hang, ACppProgramWithAWrongTag) {
    for (const auto* name : {"halo", "halo_mpich"}) {
        REQUIRE_PROGRAM(name);
        EXPECT_THAT(deadlock(name, {}), AllOf(HasSubstr("MPI_Waitall"), HasSubstr(at("wait", "halo.cpp")),
                                              HasSubstr("tag 8"), HasSubstr(at("send", "halo.cpp"))));
    }
}

TEST_F(Hang, AnInteractiveSessionAnnouncesItAndGoesOn) {
    auto& job = start("sends");
    job.must("continue &");
    const auto found = job.await<event::Diagnosis>();
    EXPECT_THAT(found.text, HasSubstr("too large to buffer (4194304 bytes)"));
    ASSERT_EQ(found.groups.size(), 2U);
    EXPECT_EQ(found.groups[1].value.call, "MPI_Send");
    EXPECT_EQ(found.groups[1].value.waitsFor, RankSet(Rank{0}));
    EXPECT_EQ(job.status(), "0-1: running");
    job.must("on 1 queues");
    EXPECT_EQ(job.all<event::Queues>().back().text,
              "  1  MPI_Send  to 0  tag 0  4194304 bytes  MPI_COMM_WORLD  " + at("sends") + '\n');
    job.must("interrupt");
    EXPECT_EQ(why().verdict, Verdict::Deadlock);
    EXPECT_EQ(job.quit(), 0);
}

TEST_F(Hang, AProfilerBehindUsSeesItsCallsAndTheyCountOnce) {
    sandbox.environment["LD_PRELOAD"] = built("libprofiler.so");
    auto& job = start("tag");
    job.must("continue &");
    EXPECT_THAT(job.await<event::Diagnosis>().text,
                AllOf(HasSubstr("rank 1 waits in MPI_Recv at " + at("tag-receive") +
                                " for tag 8, but rank 0 sent it tag 7 with MPI_Send at " + at("tag-send")),
                      HasSubstr(at("finalize")), HasSubstr("Rank 0 has reached MPI_Finalize")));
    job.await<event::Output>([](const auto& output) { return output.text == "profiled send\n"; });
    job.must("on 0 queues");
    const auto queue = job.all<event::Queues>().back().groups;
    ASSERT_EQ(queue.size(), 1U);
    EXPECT_EQ(queue[0].value.kind, QueueKind::Unreceived);
    EXPECT_EQ(queue[0].value.count, 1);
}

TEST_F(Hang, CommunicatorsKeepTheirNamesAndShowWorldRanks) {
    EXPECT_THAT(
        deadlock("faults", {"communicator"}),
        AllOf(HasSubstr("MPI_Wait (MPI_Recv_init at " + at("persistent") + ": source 0, tag 0, reversed)"),
              HasSubstr("The communicator does not match")));
}

TEST_F(Hang, DifferentCollectives) {
    EXPECT_THAT(deadlock("faults", {"collectives"}),
                HasSubstr("rank 0 called MPI_Barrier at " + at("barrier") +
                          "; rank 1 called MPI_Allreduce at " + at("allreduce")));
}

TEST_F(Hang, RootsThatDifferAreReportedThoughTheJobEnds) {
    const auto run = batch("faults", {"roots"}, 2, {"--start-at", "main"});
    EXPECT_EQ(run.exit.code, 0);
    EXPECT_THAT(run.err,
                HasSubstr("The roots differ in collective 1 on MPI_COMM_WORLD: rank 0 called MPI_Bcast "
                          "(root 0) at " +
                          at("roots")));
}

TEST_F(Hang, FilesAndWindows) {
    EXPECT_THAT(deadlock("faults", {"file"}),
                AllOf(HasSubstr("MPI_File_set_size (file data.bin)"), HasSubstr(at("file"))));
    EXPECT_THAT(deadlock("faults", {"fence"}),
                HasSubstr("Rank 1 has skipped MPI_Win_fence at " + at("fence")));
}

TEST_F(Hang, FilesAndLargeCountsUnderMpich) {
    REQUIRE_PROGRAM("faults_mpich");
    EXPECT_THAT(deadlock("faults_mpich", {"file"}), HasSubstr("MPI_File_set_size (file data.bin)"));
    EXPECT_THAT(deadlock("faults_mpich", {"large"}),
                HasSubstr("tag 1 with MPI_Isend at " + at("large-send")));
}

TEST_F(Hang, TheLibrarysOwnThreadsDoNotPreventTheProof) {
    EXPECT_THAT(deadlock("faults", {"multiple"}), HasSubstr("A cycle of receives (0 -> 1 -> 0)"));
}

TEST_F(Hang, ASlowRankIsLeftAlone) {
    expectOnlySlow("slow", 3, "Rank 0 is computing outside MPI");
}

TEST_F(Hang, APollingLoopIsLeftAlone) {
    expectOnlySlow("polls", 2, "MPI_Test (MPI_Irecv at " + at("polled") + ": source 1, tag 5)");
}

TEST_F(Hang, AnotherThreadMayStillAct) {
    expectOnlySlow("threads", 2, "Ranks 0-1 have another thread");
}

TEST_F(Hang, ACallbackOfFinalizeMayStillSend) {
    expectOnlySlow("callback", 2, "Rank 0 is computing outside MPI");
}

TEST_F(Hang, ARankThatTheDebuggerHoldsIsNamed) {
    auto& job = start("receives");
    job.must("break MPI_Recv");
    EXPECT_EQ(job.go("on 1 continue"), "1 breakpoint " + at("receives"));
    job.must("on 1 continue &");
    EXPECT_EQ(whyOnce("Rank 0 is stopped by the debugger").verdict, Verdict::Waiting);
    EXPECT_EQ(job.status(), "0: stopped; 1: running"); // our wrapper is no second hit
    job.must("on 1 queues --recent");
    EXPECT_THAT(job.all<event::Queues>().back().text, HasSubstr("MPI_Recv  from 0  tag 0"));
}

TEST_F(Hang, RecordsThatOverflowProveNothing) {
    start("overflow").must("continue &");
    const auto found = whyOnce("0-1  MPI_Recv");
    EXPECT_EQ(found.verdict, Verdict::Waiting);
    EXPECT_THAT(found.text, HasSubstr("The records of ranks 0-1 overflowed"));
}

TEST_F(Hang, ATimeOutSaysWhoWaits) {
    const auto run = sandbox.rankdbg({"--batch", "--timeout", "3", "--ranks", "1", "-ex", "continue", "-n",
                                      "2", built("faults"), "receives"});
    EXPECT_THAT(run.out, AllOf(HasSubstr("Rank 0 has no records."), Not(HasSubstr("Deadlock"))));
    EXPECT_EQ(run.exit.code, 5);
}

TEST_F(Hang, WithoutRecordsTheStacksAreAll) {
    auto& job = start("receives", 2, {"--no-record"});
    job.must("break MPI_Recv");
    job.must("on 1 continue");
    const auto found = why();
    EXPECT_EQ(found.verdict, Verdict::Waiting);
    EXPECT_THAT(found.text,
                AllOf(HasSubstr("MPI_Recv"), HasSubstr(at("receives")), HasSubstr("The stacks are all")));
    EXPECT_THAT(job.run("queues").error.value_or(""), HasSubstr("--no-record"));
}

class Fortran : public Hang, public testing::WithParamInterface<const char*> {};

TEST_P(Fortran, NamesTheUsersLines) {
    const auto name = std::string("master_") + GetParam();
    REQUIRE_PROGRAM(name);
    const auto text = deadlock(name, {});
    EXPECT_THAT(text, AllOf(HasSubstr("MPI_Bcast (root 0, MPI_COMM_WORLD)  " + at("bcast", "master.F90")),
                            HasSubstr(at("probe", "master.F90") + "  waits for a message from 0"),
                            HasSubstr("never matches a broadcast")));
}

INSTANTIATE_TEST_SUITE_P(Bindings, Fortran,
                         testing::Values("mpifh", "usempi", "f08", "mpifh_mpich", "usempi_mpich",
                                         "f08_mpich"),
                         [](const auto& binding) { return binding.param; });

// MPICH's ranks never yield, so more of them than cores crawl.
class RealPatterns : public Hang, public testing::WithParamInterface<const char*> {
protected:
    [[nodiscard]] static bool mpich() { return std::string_view(GetParam()).ends_with("mpich"); }
    [[nodiscard]] static int ranks() { return mpich() ? 2 : 3; }
    [[nodiscard]] static std::string count() { return mpich() ? "100" : "300"; }
};

TEST_P(RealPatterns, CorrectOnesRaiseNoAlarmAndKeepTheirResults) {
    REQUIRE_PROGRAM(GetParam());
    const auto sumIn = [](const std::string& text) {
        return std::string(split(text.substr(text.find("sum ")), '\n')[0]);
    };
    const auto plain = batch(GetParam(), {"0", count()}, ranks(), {"--no-record"});
    const auto recorded = batch(
        GetParam(), {"0", count()}, ranks(),
        {"-ex", "break " + at("end", "patterns.c"), "--grace", "2000", "-ex", "continue", "-ex", "queues"});
    ASSERT_EQ(recorded.exit.code, 0) << recorded.out << recorded.err;
    EXPECT_EQ(sumIn(recorded.out), sumIn(plain.out));
    // Every message was counted at both ends, and every request seen to end.
    EXPECT_THAT(recorded.out, AllOf(HasSubstr("Nothing is pending.\n"), Not(HasSubstr("The records"))));
    EXPECT_THAT(recorded.err, Not(HasSubstr("collective")));
}

TEST_P(RealPatterns, OnePlantedFaultIsDiagnosed) {
    REQUIRE_PROGRAM(GetParam());
    for (const auto* first : {"0", "21"}) {
        EXPECT_THAT(deadlock(GetParam(), {first, "20", "fault"}, ranks()),
                    HasSubstr("The tag does not match"));
    }
}

INSTANTIATE_TEST_SUITE_P(Families, RealPatterns, testing::Values("patterns", "patterns_mpich"),
                         [](const auto& family) { return family.param; });

} // namespace
} // namespace rankdbg::test

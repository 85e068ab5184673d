// `why` names the cause, and never calls the unknown healthy.
#include "harm/fixture.hpp"

namespace rankdbg::test {
namespace {

class Causes : public HarmJob {
protected:
    std::string deadlockOf(const std::string& mistake, int ranks = 2) {
        return ending(5, {program("mistakes"), mistake}, ranks);
    }

    // What a batch run says by itself of a hang that it cannot prove.
    event::Diagnosis unproved(const std::string& mistake, const std::string& text) {
        start({program("mistakes"), mistake}, 2, {"--batch", "--hang-after", "0.05"}).must("continue &");
        auto found = job->await<event::Diagnosis>(
            [&](const auto& one) { return one.text.find(text) != std::string::npos; });
        EXPECT_EQ(found.verdict, Verdict::Waiting) << found.text;
        EXPECT_EQ(found.unasked, true);
        return found;
    }
};

TEST_F(Causes, ACycleLeadsAndTheBarrierBehindItIsNotBlamed) {
    const auto text = deadlockOf("cycle", 4);
    EXPECT_THAT(text, AllOf(HasSubstr("A cycle of receives (2 -> 3 -> 2)"), Not(HasSubstr("skipped")),
                            HasSubstr("Ranks 0-1 only wait behind ranks 2-3.")));
    EXPECT_LT(text.find("MPI_Recv"), text.find("MPI_Barrier"));
}

TEST_F(Causes, ALockThatIsKeptNamesItsHolder) {
    for (const auto& built : {program("mistakes"), mistakesUnderMpich()}) {
        if (std::filesystem::exists(built)) {
            EXPECT_THAT(ending(5, {built, "keepLock"}, 2),
                        HasSubstr("Rank 0 still holds the lock from MPI_Win_lock at " + at("holds") +
                                  ", which rank 1 needs for MPI_Win_lock at " + at("wants")));
        }
    }
}

TEST_F(Causes, ALockThatWillBeGivenUpIsNoDeadlock) {
    EXPECT_THAT(unproved("lendLock", "Rank 0 still holds the lock").text, HasSubstr("computing outside MPI"));
    sandbox.write("go", "");
    job->must("wait");
    EXPECT_EQ(job->quit(), 0);
}

TEST_F(Causes, AnEpochIsNotTakenForComputing) {
    EXPECT_THAT(unproved("epoch", "Ranks 0-1 are in MPI_Win_wait").text,
                AllOf(HasSubstr("cannot tell"), HasSubstr("from epoch at " + at("epoch"))));
}

TEST_F(Causes, ACallWithoutRecordsIsSeenOnTheStack) {
    start({program("mistakes"), "unrecorded"}, 2).must("continue &");
    event::Diagnosis found;
    EXPECT_TRUE(eventually([&] {
        job->must("why");
        found = job->all<event::Diagnosis>().back();
        return found.text.find("Ranks 0-1 are in MPI_Reduce_local, which is not recorded") !=
               std::string::npos;
    })) << found.text;
    EXPECT_EQ(found.verdict, Verdict::Waiting);
    EXPECT_EQ(found.groups.front().ranks.toString(), "0-1");
    EXPECT_EQ(brief(found.groups.front().value.place), at("unrecorded"));
    EXPECT_EQ(job->status(), "0-1: running");
}

TEST_F(Causes, ABatchRunLooksAtAJobThatMakesNoRecordedCall) {
    EXPECT_THAT(unproved("unrecorded", "Ranks 0-1 are in MPI_Reduce_local").text,
                HasSubstr(at("unrecorded")));
}

TEST_F(Causes, PollingAWindowIsNoProgress) {
    EXPECT_THAT(unproved("pollWindow", at("flush")).text, HasSubstr("only one-sided calls"));
}

TEST_F(Causes, AFaultThatRepeatsIsNoProgress) {
    EXPECT_THAT(unproved("handlerReturns", "Ranks 0-1 take SIGSEGV at " + at("fault") + " again").text,
                Not(HasSubstr("computing")));
}

TEST_F(Causes, ALibrarysFinalizeHasTheUsersLine) {
    const auto text = deadlockOf("finalizeEarly");
    EXPECT_THAT(text, testing::ContainsRegex("MPI_Finalize +" + at("finalize")));
}

TEST_F(Causes, CountsThatDifferAreNamed) {
    EXPECT_THAT(
        deadlockOf("counts"),
        HasSubstr(
            "The counts differ in collective 1 on MPI_COMM_WORLD: rank 0 gave 12 bytes to MPI_Allreduce at " +
            at("counts") + "; rank 1 gave 0 bytes"));
}

TEST_F(Causes, TwoThreadsInOneCommunicatorsCollective) {
    unproved("twoThreads",
             "On rank 0, two threads were in collectives on MPI_COMM_WORLD at once: MPI_Barrier at " +
                 at("second"));
}

TEST_F(Causes, APersistentCollectiveWaitsForTheRankThatHasNotStartedIt) {
    if (!std::filesystem::exists(mistakesUnderMpich())) {
        GTEST_SKIP() << "MPICH is not installed.";
    }
    EXPECT_THAT(ending(5, {mistakesUnderMpich(), "persistent"}, 2),
                AllOf(HasSubstr("MPI_Wait (MPI_Barrier_init at"), HasSubstr(at("persistent")),
                      HasSubstr("waits for 1 to join")));
}

TEST_F(Causes, ABatchRunTellsOfPollingInVainAgainAndAgain) {
    EXPECT_THAT(unproved("polling", at("polling")).text, HasSubstr("The job is left running."));
    job->await<event::Diagnosis>([&](const auto&) { return job->all<event::Diagnosis>().size() >= 3; });
}

TEST_F(Causes, TheUsersLineIsFoundBehindALibrary) {
    EXPECT_THAT(deadlockOf("library"), AllOf(HasSubstr(at("library") + ", in meshClose"),
                                             HasSubstr("skipped MPI_Barrier at " + at("library"))));
}

TEST_F(Causes, ATruncatedMessageNamesBothLinesAndSizes) {
    for (const auto& built : {program("mistakes"), mistakesUnderMpich()}) {
        if (std::filesystem::exists(built)) {
            EXPECT_THAT(ending(4, {built, "truncated"}, 2),
                        HasSubstr("The message is too long: rank 0 sent 120 bytes at " + at("long") +
                                  " with tag 9, but MPI_Recv at " + at("short") +
                                  " on rank 1 has room for only 80 bytes."));
        }
    }
}

// Their samples are larger together than one frame of a link.
TEST_F(Causes, RanksWithVeryManyTagsAreNotLost) {
    EXPECT_THAT(deadlockOf("manyTags", 32), AllOf(HasSubstr("A cycle of receives"), Not(HasSubstr("lost"))));
}

} // namespace
} // namespace rankdbg::test

// The analysis, on simulated ranks.
#include "hang/simulated_job.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using enum mpi::CallId;
using mpi::any;
using mpi::nobody;
using testing::HasSubstr;

constexpr std::int64_t large = 4 << 20;

SimulatedJob ring(int size, mpi::CallId call, std::int64_t bytes = 4) {
    SimulatedJob job(size);
    for (int rank = 0; rank < size; ++rank) {
        job.begin(rank, call, (rank + 1) % size, 0, 10, bytes);
    }
    return job;
}

TEST(Diagnosis, AProbeAgainstABroadcast) {
    SimulatedJob job(8);
    job.begin(0, Bcast, 0, 0, 52);
    for (int rank = 1; rank < 8; ++rank) {
        job.begin(rank, Probe, 0, any, 18);
    }
    EXPECT_EQ(job.why().text,
              "Deadlock: no rank can go on.\n"
              "  0    MPI_Bcast (root 0, MPI_COMM_WORLD)  a.c:52  waits for 1-7 to join\n"
              "  1-7  MPI_Probe (source 0, any tag)       a.c:18  wait for a message from 0\n"
              "A probe or a receive never matches a broadcast: every rank must call MPI_Bcast itself.\n");
}

TEST(Diagnosis, ARingOfAThousandIsOneRow) {
    const auto found = ring(1000, Recv).why();
    ASSERT_EQ(found.groups.size(), 1U);
    EXPECT_EQ(found.groups[0].value.arguments, "source rank+1, tag 0");
    EXPECT_THAT(found.text, HasSubstr("A cycle of receives (0 -> 1 -> 2 -> 3 -> ... -> 0, 1000 ranks)"));
}

TEST(Diagnosis, RanksWithUnrelatedPeersStillMakeAShortAnswer) {
    SimulatedJob job(1000);
    for (int rank = 0; rank < 1000; ++rank) {
        job.begin(rank, Recv, (rank * 37 + 11) % 1000, rank);
    }
    EXPECT_EQ(job.why().groups.size(), 1U);
    EXPECT_EQ(job.why().verdict, Verdict::Deadlock);
}

TEST(Diagnosis, ASendIsStuckOnlyIfTheLibraryCannotBufferIt) {
    EXPECT_THAT(ring(2, Send, large).why().text, HasSubstr("too large to buffer (4194304 bytes)"));
    EXPECT_THAT(ring(2, Ssend).why().text, HasSubstr("they are synchronous"));
    EXPECT_THAT(ring(2, Bsend).why().text, HasSubstr("in MPI_Bsend, although no partner is missing"));
    auto starved = ring(2, Send);
    starved[1].tried = false;
    EXPECT_EQ(starved.why().verdict, Verdict::Waiting);
}

TEST(Diagnosis, ASmallSendInAWaitMayHaveCompleted) {
    SimulatedJob job(3);
    job.begin(0, Isend, 1, 1);
    job.begin(0, Irecv, 2, 0, 1, large);
    job.wait(0, Waitall);
    job.begin(1, Recv, 0, 2);
    EXPECT_EQ(job.why().verdict, Verdict::Waiting);
    job.begin(2, Send, 0, 0, 1, large);
    EXPECT_EQ(job.why().verdict, Verdict::Waiting);
}

TEST(Diagnosis, EveryDoubtPreventsTheProof) {
    const auto verdictWith = [](auto doubt) {
        auto evidence = ring(2, Recv).evidence();
        doubt(evidence);
        return diagnosis::diagnose(evidence).verdict;
    };
    EXPECT_EQ(verdictWith([](auto&) {}), Verdict::Deadlock);
    EXPECT_EQ(verdictWith([](auto& e) { e.later[1].version += 2; }), Verdict::Waiting);
    EXPECT_EQ(verdictWith([](auto& e) { e.later[1].whole = false; }), Verdict::Waiting);
    EXPECT_EQ(verdictWith([](auto& e) { e.earlier.pop_back(); }), Verdict::Waiting);
    EXPECT_EQ(verdictWith([](auto& e) { e.later[1].otherThreads = true; }), Verdict::Waiting);
    EXPECT_EQ(verdictWith([](auto& e) { e.later[1].gap = mpi::Gap::Channels; }), Verdict::Waiting);
    EXPECT_EQ(verdictWith([](auto& e) { e.later[1].comms[0].header.id = 2; }), Verdict::Waiting);
    EXPECT_EQ(verdictWith([](auto& e) { e.worldSize = 3; }), Verdict::Waiting);
}

TEST(Diagnosis, AMessageInFlightIsNoDeadlockUntilItIsCounted) {
    auto job = ring(2, Recv);
    job.channel(1, 0, 0).sent = 1;
    EXPECT_EQ(job.why().verdict, Verdict::Waiting);
    job.channel(0, 1, 0).received = 1;
    EXPECT_EQ(job.why().verdict, Verdict::Deadlock);
}

TEST(Diagnosis, AllOfAndAnyOf) {
    SimulatedJob job(3);
    job.begin(0, Irecv, 1);
    job.begin(0, Irecv, 2);
    job.begin(1, Recv, 0);
    job.wait(0, Waitany);
    EXPECT_THAT(job.why().text, HasSubstr("Rank 2 is computing outside MPI"));
    job.wait(0, Waitall);
    EXPECT_THAT(job.why().text, HasSubstr("Deadlock: ranks 0-1 can never go on."));
}

TEST(Diagnosis, AWildcardWaitsWhileAnySenderLives) {
    SimulatedJob job(3);
    job.begin(0, Recv, any);
    job.begin(1, Recv, 0);
    job[2].stopped = true;
    EXPECT_THAT(job.why().text, HasSubstr("Rank 2 is stopped by the debugger"));
    job[2].exited = true;
    EXPECT_EQ(job.why().verdict, Verdict::Deadlock);
    EXPECT_THAT(job.why().text, HasSubstr("Rank 2 has exited"));
}

TEST(Diagnosis, TwoReceivesNeedTwoMessages) {
    SimulatedJob job(2);
    job.begin(0, Irecv, 1);
    job.begin(0, Irecv, 1);
    job.wait(0, Waitall);
    job.finalize(1);
    job.channel(1, 0, 0).sent = 2;
    EXPECT_EQ(job.why().verdict, Verdict::Waiting) << "it lingers, for no reason that the records show";
    job[0].tried = false;
    EXPECT_EQ(job.why().verdict, Verdict::Progressing);
    job[0].tried = true;
    job.channel(1, 0, 0).sent = 1;
    EXPECT_THAT(job.why().text, HasSubstr("Rank 1 has reached MPI_Finalize"));
}

TEST(Diagnosis, AnEarlierWildcardMayLeaveTheOtherMessageToALaterOne) {
    SimulatedJob job(3);
    job.begin(0, Irecv, any);
    job.begin(0, Irecv, 1);
    job.begin(0, Recv, any);
    for (const int sender : {1, 2}) {
        job.channel(sender, 0, 0).sent = 1;
        job.begin(sender, Recv, 0, 5);
    }
    EXPECT_EQ(job.why().verdict, Verdict::Waiting);
}

TEST(Diagnosis, ShowsTheSendThatNearlyMatches) {
    SimulatedJob job(3);
    job.begin(2, Send, 0, 0, 7);
    job.leave(2);
    job.begin(0, Recv, 1, 0, 9);
    job.finalize(1);
    job.finalize(2);
    EXPECT_THAT(job.why().text, HasSubstr("The source does not match: rank 0 waits in MPI_Recv at a.c:9 for "
                                          "rank 1, but rank 2 sent it a message with MPI_Send at a.c:7."));
}

TEST(Diagnosis, DifferentRootsAndASkippedCollective) {
    SimulatedJob roots(2);
    roots.begin(0, Bcast, 1, 0, 3);
    roots.begin(1, Bcast, 0, 0, 3);
    EXPECT_EQ(roots.why().verdict, Verdict::Deadlock);
    EXPECT_THAT(roots.why().text, HasSubstr("The roots differ in collective 1 on MPI_COMM_WORLD"));

    SimulatedJob skipped(2);
    skipped.begin(0, Barrier, nobody, 0, 3);
    skipped.begin(1, Recv, 0);
    EXPECT_THAT(skipped.why().text, HasSubstr("Rank 1 has skipped MPI_Barrier at a.c:3"));
}

TEST(Diagnosis, QueuesMergeNeighboursAndCountEqualRequests) {
    SimulatedJob job(100);
    for (int rank = 0; rank < 100; ++rank) {
        job.begin(rank, Irecv, (rank + 99) % 100, 4, 12, 80);
        job.begin(rank, Irecv, (rank + 99) % 100, 4, 12, 80);
    }
    EXPECT_EQ(diagnosis::listQueues(job.evidence(), RankSet::firstN(100)).text,
              "  0-99  MPI_Irecv x2  from rank-1  tag 4  80 bytes  MPI_COMM_WORLD  a.c:12\n");
}

TEST(Diagnosis, SamplesSurviveTheWireAndCutOnesAreRefused) {
    auto evidence = ring(2, Send, large).evidence();
    const auto before = diagnosis::diagnose(evidence).text;
    const auto bytes = mpi::pack(evidence.later[0]);
    for (auto& sample : evidence.later) {
        sample = mpi::unpack(mpi::pack(sample)).value();
    }
    EXPECT_EQ(diagnosis::diagnose(evidence).text, before);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
        EXPECT_FALSE(mpi::unpack(bytes.substr(0, length)));
    }
}

} // namespace
} // namespace rankdbg::test

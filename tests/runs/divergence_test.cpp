// Where a run stops against a saved one, and where it must not.
#include "runs/fixture.hpp"

#include <filesystem>

namespace rankdbg::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Divergence = DriftRuns;

TEST_F(Divergence, TheOriginStopsBeforeItSends) {
    save({}, 3);
    Debugger job(sandbox, {"--against", "good", "--batch", "-n", "3", built("drift"), "value"});
    job.start();
    EXPECT_THAT(job.go("continue"), testing::StartsWith("1 check " + at("halo")));
    EXPECT_EQ(summary(job.must("on 1 print spare[17]")), "1: 0.375");
    EXPECT_EQ(job.all<event::Finding>().at(0).text,
              "First difference, in its 17th message (a send to rank 2, tag 4). 1 of 1,024 doubles differs, "
              "element 17: 0.375, "
              "was 0.25. All that it had received was the same. It last agreed at " +
                  at("edge") + '.');
    const auto [rank, index, value, saved] = job.all<event::Finding>().at(0).elements.value().at(0);
    EXPECT_EQ((Words{std::to_string(rank), index, value, saved}), (Words{"1", "17", "0.375", "0.25"}));
    EXPECT_THAT(job.go("continue"), testing::StartsWith("2 check " + at("halo")));
    EXPECT_THAT(job.all<event::Finding>().back().text,
                HasSubstr("data that differ were first received at " + at("halo")));
    EXPECT_EQ(job.go("allow"), "0-2 exited 0");
    job.awaitNotice("2 of 105 messages and results differed");
}

TEST_F(Divergence, EveryKindOfOutputIsCompared) {
    save({"others"});
    EXPECT_THAT(against(0, {"others"}),
                HasSubstr("No difference from the saved run in 100 messages and results."));
    const std::vector<Words> rows = {
        {"struct", "struct", "(MPI_Allgather). 1 of 8 elements differs, element 7: 41, was 1."},
        {"size", "edge", "It has 511 doubles, and had 512 doubles."},
        {"tag", "edge",
         "Here it makes a send to rank 0, tag 6, where the saved run made a send to rank 0, tag 5."},
        {"op", "clock",
         "Here it makes MPI_Allreduce of MPI_MIN, where the saved run made MPI_Allreduce of MPI_MAX."},
        {"put", "put", "(MPI_Put to rank 0 at 0). The integer is 4, was 3."},
        {"write", "write", "may have come in through a window"},
        {"persistent", "persistent", "(a send to rank 0, tag 7)"}};
    for (const auto& row : rows) {
        EXPECT_THAT(
            against(4, {"others", row[0]}),
            AllOf(testing::ContainsRegex("\n1 +Divergence in [a-z]+ at " + at(row[1])), HasSubstr(row[2])));
    }
}

TEST_F(Divergence, AToleranceLetsRoundingPassAndShowsItsGrowth) {
    save();
    against(4, {"rounding"});
    EXPECT_THAT(batch(0, {"--against", "good", "--tolerance", "1d-12"}, {"rounding"}),
                testing::ContainsRegex("each tenth of the run: 0, 0, 4e-14, .*, 4e-13\\."));
    EXPECT_THAT(batch(4, {"--against", "good", "--tolerance", "1e-12"}, {"rounding", "value"}),
                AllOf(HasSubstr("The largest difference is 0.33 of the largest magnitude."),
                      HasSubstr("within the tolerance")));
}

TEST_F(Divergence, TheLibraryIsBlamedWhereOnlyAResultDiffers) {
    save();
    EXPECT_THAT(
        against(4, {"order"}),
        AllOf(HasSubstr(at("total")), HasSubstr("Every rank's input was the same, so the MPI library")));
}

TEST_F(Divergence, ASecondRunLearnsWhichElementsVary) {
    save({"timer"});
    against(4, {"timer"});
    EXPECT_THAT(save({"timer"}), HasSubstr("Learnt that 20 of 70 messages and results vary"));
    against(0, {"timer"});
    EXPECT_THAT(against(4, {"timer", "beside"}), HasSubstr("1 of 2 doubles differs, element 1: 4, was 3."));
}

TEST_F(Divergence, WildcardsProbesAndWaitanyFollowTheSavedOrder) {
    save({"farm"}, 3);
    EXPECT_THAT(against(0, {"farm", "late"}, 3),
                AllOf(HasSubstr("No difference"), testing::Not(HasSubstr("saved order"))));
}

TEST_F(Divergence, AWildcardThatCannotFollowTheSavedOrderDoesNotHang) {
    save({"anytag"});
    EXPECT_THAT(save({"anytag", "retag", "parting"}), HasSubstr("got 2 with tag 21"));
    sandbox.write("all", "divergence *\n");
    std::filesystem::remove_all(sandbox.folder() + "/good");
    save({"anytag"});
    EXPECT_THAT(batch(0, {"--against", "good", "--suppress", "all"}, {"anytag", "retag"}),
                AllOf(HasSubstr("could not follow the saved order"), HasSubstr("got 2 with tag 21")));
}

TEST_F(Divergence, AnotherRankCountComparesReductions) {
    save();
    EXPECT_THAT(against(0, {}, 3),
                HasSubstr("No difference from the saved run in 10 results of reductions over all ranks."));
    EXPECT_THAT(against(4, {"mass"}, 4), AllOf(HasSubstr(at("total")), HasSubstr("its 8th reduction"),
                                               HasSubstr("The double is 13, was 12.")));
}

TEST_F(Divergence, AnotherMpiCompares) {
    if (!std::filesystem::exists(built("drift_mpich"))) {
        GTEST_SKIP() << "MPICH is not installed.";
    }
    save({"others", "farm"});
    EXPECT_THAT(batch(0, {"--against", "good"}, {"others", "farm"}, 2, "drift_mpich"),
                HasSubstr("No difference"));
    EXPECT_THAT(batch(4, {"--against", "good"}, {"others", "farm", "struct"}, 2, "drift_mpich"),
                HasSubstr("element 7: 41"));
}

TEST_F(Divergence, TracedArraysNarrowItDownToAStatement) {
    const auto line = [](const char* name) { return mark("../runs/relax.f90", name); };
    const auto traced = [&](Words options) {
        options.insert(options.end(), {"-ex", "trace " + line("before") + " u", "-ex",
                                       "trace " + line("after") + " step, flux", "-ex", "continue"});
        return options;
    };
    batch(0, traced({"--save-run", "good"}), {}, 2, "relax");
    Debugger job(sandbox, {"--against", "good", "--batch", "-n", "2", built("relax"), "wrong"});
    job.start();
    job.must("trace " + line("before") + " u");
    job.must("trace " + line("after") + " flux, total");
    EXPECT_THAT(job.go("continue"), testing::StartsWith("1 check " + line("after")));
    EXPECT_EQ(job.all<event::Finding>().at(0).text,
              "`flux` differs at hit 3. 1 of 40 doubles differs, element (7,2): 0, was 1.125. The last "
              "traced values that agreed were at " +
                  line("before") + '.');
    job.awaitNotice("The traced `total` is not compared");
}

TEST_F(Divergence, IsAFailedTestInJunit) {
    save();
    batch(4, {"--against", "good", "--junit", "out.xml"}, {"value"});
    EXPECT_THAT(sandbox.read("out.xml"), AllOf(HasSubstr("<failure"), HasSubstr("First difference")));
}

} // namespace
} // namespace rankdbg::test

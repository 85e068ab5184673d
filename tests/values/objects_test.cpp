// Fortran's objects and names in real programs, and values across ranks.
#include "data/fixture.hpp"

namespace rankdbg::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

std::string in(const std::string& name, const std::string& file = "objects.f90") {
    return mark("../values/" + file, name);
}

class Objects : public DataJob {};

TEST_F(Objects, DummiesOfEveryForm) {
    auto& job = start(program("objects"), 1);
    job.must("break kernel if step == 2");
    job.go("continue");
    runTo(in("kernel"));
    expectValues({
        {"step", "2"},
        {"a", "(1, 2, 3, 4, 5, 6, 7)"},
        {"a(-1) + ubound(a, 1)", "6"},
        {"b", "(9, 5, 1)"},
        {"b(lo)", "9"},
        {"names", "('ab ', 'cde')"},
        {"names(1)(2:) // trim(names(0))", "'deab'"},
        {"flat(:, 2)", "(3, 4)"},
        {"flat", "error: The array's size is assumed, and so unknown.*"},
        {"maybe", "<not present>"},
        {"present(maybe) .and. maybe(1) > 0", ".FALSE."},
        {"maybe(1)", "error: It is not present."},
        {"never", "(1, 2, 3)"},
        {"never(1)", "1"},
        {"shape(any_rank)", "(4, 3)"},
    });
    EXPECT_THAT(parts("info args"), IsSupersetOf({"b = (9, 5, 1)", "flat = ?", "names = ('ab ', 'cde')"}))
        << "one that cannot be read costs no other";
    EXPECT_EQ(summary(job.must("whatis a")), "0: real(kind=8) (-1:5)");
}

TEST_F(Objects, NamesFollowTheLanguage) {
    auto& job = start(program("objects"), 1);
    runTo(in("concurrent"));
    expectValues({{"i", "error: gfortran writes no debug information for i,*"}});
    runTo(in("ramp"));
    expectValues({{"values", "(1, 2, 3)"}, {"i", "77"}});
    runTo(in("kernel"));
    expectValues({
        {"depth", "7"},
        {"secretive::depth", "-1"},
        {"halo", "2"},
        {"now", "0"},
        {"total", "12"},
        {"two_pi", "6.2831853071795862"},
        {"0.1_wp", "0.10000000000000001"},
        {"primes(2:) * len(title)", "(15, 25)"},
    });
    runTo(in("block"));
    expectValues({{"total", "0.5"}});
    runTo(in("after-block"));
    expectValues({{"total", "12"}, {"time", "0.5"}});
    EXPECT_THAT(parts("info locals"), ElementsAre("total = 12"));
    runTo(in("scaled"));
    expectValues({{"scaled", "23"}});
    runTo(in("included", "body.inc"));
    expectValues({{"-n**2 + 010", "1"}});
    EXPECT_THAT(job.ask<reply::Listing>("info modules ^s").names.value(),
                ElementsAre("secretive", "solver", "state"));
    EXPECT_THAT(parts("info module variables -m state ^[gt]"),
                ElementsAre("state::ghosts = integer(kind=4), parameter", "state::time = real(kind=8)"));
    EXPECT_THAT(summary(job.run("break kernel if stpe == 2")), HasSubstr("No symbol \"stpe\""));
}

TEST_F(Objects, AnOpenMpWorkerSeesItsOwnAndItsHosts) {
    auto& job = start(program("objects"), 1);
    runTo(in("team") + " if i > 2 .and. field(3, 2) == 30");
    EXPECT_EQ(job.all<event::Stopped>().back().stop.note, std::nullopt);
    expectValues(
        {{"own", "40"}, {"mine", "11"}, {"shape(field)", "(4, 2)"}, {"field(3, 2)", "30"}, {"aside", "9"}});
}

TEST_F(Objects, LargeComponentsAndAssignment) {
    auto& job = start(program("objects"), 1);
    runTo(in("filled"));
    expectValues({
        {"boxes(1)%items(2)", "7"},
        {"sum(boxes(1)%items)", "14000000"},
        {"boxes(2)%tags", "('ab ', 'cde')"},
        {"boxes(1)%tags", "<not allocated>"},
        {"boxes%place(2)", "(0, 2.5)"},
        {"boxes%items(1)", "(7, 1)"},
        {"third * 3 - 1 + third", "0.333333333333333333333333333333333317"},
        {"huge(1) + 1", "error: 2147483648 overflows integer(kind=4).*"},
        {"line(1:2) + line(1:3)", "error: The shapes (2) and (3) do not conform."},
        {"factorial(4) + scaled(line(2:4:2), 2, 'abc')", "39"},
    });
    EXPECT_EQ(job.ask<reply::Summaries>("stats boxes(1)%items").statistics.value().count, 2000000);
    EXPECT_EQ(job.ask<reply::Summaries>("stats abs(line - 5)").statistics.value().max, "4");
    EXPECT_EQ(variablesOf(job.must("expand boxes(2)%items * 2")).back().groups.front().value->expression,
              "(boxes(2)%items * 2)(2)");

    job.must("set var line(2:6:2) = line(1:3)");
    job.must("set var line([9, 8]) = 0");
    job.must("set var boxes(1)%items(2:) = 1");
    EXPECT_FALSE(job.run("set var line(1:3) = 6 / [3, 2, 0]").ok);
    EXPECT_THAT(summary(job.run("set var boxes(1) = boxes(2)")), HasSubstr("only the program can copy"));
    expectValues({{"line", "(1, 1, 3, 2, 5, 3, 7, 0, 0)"}, {"sum(boxes(1)%items)", "2000006"}});
    EXPECT_TRUE(job.run("assert line >= 0").ok);
    EXPECT_FALSE(job.run("assert line > 0").ok) << "every element must hold";

    job.must("display factorial(3)");
    EXPECT_THAT(job.watch("factorial(3)"), HasSubstr("cannot call a function"))
        << "a watch never runs the program";
}

TEST_F(Objects, EachRankHasItsOwnVariablesAndCanReadAnothers) {
    auto& job = start(program("objects"), 3);
    runTo(in("filled"));
    job.must("set $mine = $rank*10");
    EXPECT_EQ(job.print("$mine + 1"), "0: 1; 1: 11; 2: 21");
    const auto kept = "$" + std::to_string(job.ask<reply::Values>("print u(1, :)").history.value());
    job.must("set var u = u + 0");
    EXPECT_EQ(job.print("maxval(abs(u(0, :) - @($rank-1)(u(3, :))))"),
              "0: error: @ names rank -1, which is not being debugged.; 1: 0; 2: 108");
    EXPECT_EQ(job.print("@2(me) + @0(@1(me))"), "0-2: 3");
    EXPECT_THAT(job.print("@1(nothing)"), HasSubstr("On rank 1: No symbol"));
    job.must("set var u = 0");
    EXPECT_EQ(job.print(kept + "(2)"), "0: 6; 1: 106; 2: 206");
    EXPECT_EQ(job.print("$ + $mine"), "0: 6; 1: 116; 2: 226");
    EXPECT_THAT(job.print("$99"), HasSubstr("This rank has no $99."));
}

TEST_F(Objects, InCppAMemberIsReadAcrossAnArray) {
    auto& job = start(program("members"), 2);
    runTo(in("filled", "members.cpp"));
    EXPECT_EQ(job.ask<reply::Summaries>("on 1 stats particles.x").statistics,
              (Statistics{1000, "1", "500.5", "250.75"}));
    EXPECT_EQ(job.ask<reply::Summaries>("on 0 stats particles.cell[1]").statistics.value().min, "-999");
    EXPECT_EQ(job.ask<reply::Summaries>("on 0 stats (first[0]@3).x").statistics.value().max, "1");
    EXPECT_THAT(summary(job.run("stats particles")), HasSubstr("name a member"));
    EXPECT_EQ(job.print("half - @0(half)"), "0: 0; 1: 1");
    job.must("set $mine = $rank*10");
    const auto kept = "$" + std::to_string(job.ask<reply::Values>("print half").history.value());
    runTo(in("doubled", "members.cpp"));
    EXPECT_EQ(job.print(kept + " + $mine"), "0: 0.5; 1: 11.5");
    EXPECT_THAT(parts("info locals"), Not(Contains("half = 0.5")));
}

} // namespace
} // namespace rankdbg::test

// The everyday commands that only look, and `compare` on arrays.
#include "everyday/fixture.hpp"

#include <fmt/core.h>

namespace rankdbg::test {
namespace {

using Looking = EverydayJob;

TEST_F(Looking, AtTypesMemoryAndCode) {
    auto& job = startAt(at("ready"));
    EXPECT_EQ(answers("whatis cell"), "0-2: cell_t");
    EXPECT_EQ(answers("whatis cell_t"), "0-2: struct cell");
    EXPECT_THAT(answers("ptype cell"), HasSubstr("double mass;"));
    EXPECT_FALSE(job.run("ptype nothing").ok);
    for (const auto& [id, typed, completed] :
         {std::tuple{80, "pri", "print"}, {81, "pt", "ptype"}, {82, "info l", "locals"}}) {
        job.send(fmt::format(R"({{"id":{},"request":"complete","text":"{}"}})", id, typed));
        EXPECT_EQ(replyOf<reply::Listing>(job.await<event::CommandResult>([id = id](const auto& result) {
                      return result.id == id;
                  })).names,
                  Words{completed});
    }

    EXPECT_THAT(answers("x"), HasSubstr("Give it an address"));
    EXPECT_EQ(answers("x/2dw table"), "0-2: <table>:\t1\t2");
    EXPECT_EQ(answers("x"), "0-2: <table+8>:\t3\t4");
    EXPECT_EQ(answers("x/6d grid"), "0-1: +0:\t1\t2\t3\t4\n+16:\t5\t6; 2: +0:\t1\t2\t3\t4\n+16:\t5\t9");
    EXPECT_THAT(answers("on 2 x/s name"), testing::MatchesRegex("2: 0x[0-9a-f]+:\t\"halo\""));
    EXPECT_THAT(answers("x/1xw 0"), HasSubstr("0-2: error: Cannot access memory"));

    const auto code = job.ask<reply::Values>("disassemble").groups;
    ASSERT_EQ(code.size(), 1U);
    EXPECT_THAT(code.front().value.value().value,
                testing::AllOf(HasSubstr("=> <+"), HasSubstr("<stageTwo>")));
    EXPECT_THAT(answers("disassemble stageOne"),
                HasSubstr("0-2: Dump of assembler code for function stageOne"));
    EXPECT_THAT(answers("info symbol &table[1]"), HasSubstr("0-2: table + 4 in section .data"));
    EXPECT_THAT(answers("info line stageOne"),
                testing::MatchesRegex("0-2: Line [^\n;]* starts at address <stageOne> [^\n;]*"));
    EXPECT_THAT(answers("info line"),
                HasSubstr("0-2: Line " + at("ready").substr(at("ready").find(':') + 1) + " of "));
    EXPECT_THAT(answers("on 1 info registers pc"), HasSubstr("<main+"));
    EXPECT_THAT(answers("on 1 info frame"), HasSubstr(" in main ("));

    job.send(R"({"id":90,"request":"info","subject":"registers","argument":"pc\nkill"})");
    const auto refused = job.await<event::CommandResult>([](const auto& result) { return result.id == 90; });
    EXPECT_THAT(summary(refused), HasSubstr("line break"));
}

TEST_F(Looking, CallsEvaluateEachArgumentOnce) {
    auto& job = startAt(at("ready"));
    EXPECT_EQ(answers(R"(printf "%s %03d %.1f %.10f%%\n", name, countCall(me / 2), cell.mass, tenth)"),
              "0-1: halo 001 0.5 0.1000000015%; 2: halo 002 0.5 0.1000000015%");
    EXPECT_EQ(job.print("calls"), "0-2: 1");
    EXPECT_EQ(answers("on 1 call countCall(10)"), "1: 12");
    EXPECT_EQ(job.print("calls"), "0,2: 1; 1: 2");
    EXPECT_EQ(summary(job.must("call resetCalls()")), "");
    EXPECT_EQ(job.print("calls"), "0-2: 0");
    EXPECT_THAT(answers(R"(printf "%s", me)"), HasSubstr("needs a whole string"));
}

TEST_F(Looking, EveryPrintTakesTheNextNumber) {
    auto& job = startAt(at("ready"));
    EXPECT_EQ(job.ask<reply::Values>("print me").history, 1);
    EXPECT_EQ(job.ask<reply::Values>("print $rank").history, 2);
    job.must("compare me"); // it takes no number, as the next two show
    EXPECT_EQ(job.ask<reply::Values>("set $mine = 3").history, std::nullopt);
    EXPECT_EQ(job.ask<reply::Values>("call resetCalls()").history, std::nullopt);
    EXPECT_EQ(job.ask<reply::Values>("on 1 print me").history, 3);
    EXPECT_EQ(job.ask<reply::Values>("call countCall(1)").history, 4);
}

TEST_F(Looking, AtSomeFramesWithTheirVariablesAndAtFormattedWatches) {
    auto& job = startAt(at("two"));
    EXPECT_THAT(text("bt 1"), testing::AllOf(HasSubstr("#0 stageTwo"), Not(HasSubstr("main"))));
    EXPECT_THAT(text("bt -1"), testing::AllOf(HasSubstr("#1 main"), Not(HasSubstr("stageTwo"))));
    EXPECT_THAT(text("bt full"),
                testing::AllOf(HasSubstr("    x = [0-2] 0\n"), HasSubstr("    me = [0] 0  [1] 1  [2] 2\n")));
    EXPECT_EQ(job.ask<reply::Stacks>("bt full 1").frameLocals.value().size(), 1U);
    EXPECT_EQ(job.print("x"), "0-2: 0"); // the selection has stayed

    job.must("display/x setting + 9");
    EXPECT_EQ(job.watch("setting + 9"), "0-2: 0x10");
    job.must("display/i $pc");
    EXPECT_THAT(job.watch("$pc"), testing::StartsWith("0-2: => <stageTwo+"));
    EXPECT_FALSE(job.run("display/q x").ok);
}

TEST_F(Looking, ComparesArraysOfAnySize) {
    auto& job = startAt(at("ready"));
    const auto result = job.must("compare field[0]@3000000");
    EXPECT_EQ(summary(result),
              "0,2: 3000000 elements, the same as on rank 0; 1: 2 of 3000000 elements differ from rank 0; "
              "first at [1500000]: 0.25 against 0; largest difference 4 at [2999999]");
    EXPECT_EQ(summary(replyOf<reply::Compared>(result).comparison.value().odd), "1: differs");
    EXPECT_EQ(job.ask<reply::Compared>("on 1-2 compare grid").groups.back().value->difference,
              (Difference{1, 1, 0, "[1][2]", "3", "[1][2]"}));
    EXPECT_EQ(job.ask<reply::Compared>("compare me").comparison.value().max, "2");
}

TEST_F(Looking, ComparesAndLabelsFortranArraysByTheirOwnIndices) {
    auto& job = startAt(at("ready", "fields.f90"), "everyday_fortran");
    EXPECT_EQ(job.ask<reply::Compared>("compare u").groups.back().value->difference,
              (Difference{0, 2, 1, "(2,-1)", "2.5", "(1,0)"}));
    EXPECT_THAT(answers("compare ragged"), HasSubstr("2: its shape (4) differs from rank 0's (3)"));
    EXPECT_EQ(text("on 1 slice u"), "1  indices 0:2 down, -1:0 across\n"
                                    "          (:,-1)   (:,0)\n"
                                    "   (0,:)     nan       1\n"
                                    "   (1,:)       1     3.5\n"
                                    "   (2,:)     nan       1\n");
    EXPECT_EQ(answers(R"(on 1 printf "%s %g", label, u(1,0))"), "1: north 3.5");
}

} // namespace
} // namespace rankdbg::test

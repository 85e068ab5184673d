// Values, stacks and source, merged across real ranks.
#include "support/debugger.hpp"

#include "io/files.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

std::string variable(const event::CommandResult& result, const std::string& name) {
    for (const auto& found : variablesOf(result)) {
        if (found.name == name) {
            return summary(found.groups);
        }
    }
    return "absent";
}

class Looking : public testing::Test {
protected:
    Debugger& stopAt(const std::string& path, const std::string& location, const std::string& ranks = "4") {
        job.emplace(sandbox, Words{"--grace", "1500", "--batch", "-n", ranks, path});
        job->must("tbreak " + location);
        job->must("continue");
        job->changes();
        return *job;
    }

    Sandbox sandbox;
    std::optional<Debugger> job;
};

TEST_F(Looking, EqualValuesMergeAndRankFactsWorkInEveryFrame) {
    auto& job = stopAt(program("ring"), "square");
    EXPECT_EQ(job.print("offset / 200"), "0-1: 0; 2-3: 1");
    EXPECT_EQ(job.print("$rank * 10 + $size"), "0: 4; 1: 14; 2: 24; 3: 34");
    EXPECT_EQ(job.print("$host == \"" + io::hostName() + '"'), "0-3: 1");
    EXPECT_EQ(job.print("$host != \"elsewhere\""), "0-3: 1");
    EXPECT_EQ(job.print("$host"), "0-3: " + io::hostName());
    EXPECT_EQ(job.print("/x 255"), "0-3: 0xff");
    EXPECT_EQ(job.print("square(3)"), "0-3: 9");
    EXPECT_EQ(summary(job.must("up")), "0-3: " + mark("ring.c", "add"));
    EXPECT_EQ(job.print("me == $rank"), "0-3: 1");
    EXPECT_THAT(summary(job.run("up")), HasSubstr("outermost"));
    EXPECT_EQ(summary(job.must("on 1 down")), "1: " + mark("ring.c", "square"));
    EXPECT_EQ(job.print("n"), "0,2-3: error: No symbol \"n\" in current context.; 1: 0");
}

TEST_F(Looking, ValuesThatOnlyBeginAlikeDoNotMerge) {
    auto& job = stopAt(program("ring"), mark("ring.c", "ready"));
    const auto groups = job.ask<reply::Values>("print wide").groups;
    const bool allCut =
        std::ranges::all_of(groups, [](const auto& group) { return group.value->cut == true; });
    EXPECT_EQ(groups.size(), 4U);
    EXPECT_TRUE(allCut);
}

TEST_F(Looking, LocalsWatchesGroupsAndSource) {
    auto& job = stopAt(program("ring"), mark("ring.c", "add"));
    const auto locals = job.must("info locals");
    EXPECT_EQ(variable(locals, "count"), "0-3: 4");
    EXPECT_EQ(variable(locals, "me"), "0: 0; 1: 1; 2: 2; 3: 3");
    EXPECT_EQ(variable(locals, "argc"), "absent");

    job.must("display lap + me / 2");
    job.must("display square(2)");
    EXPECT_EQ(job.watch("lap + me / 2"), "0-1: 0; 2-3: 1");
    EXPECT_THAT(job.watch("square(2)"), HasSubstr("error")); // a watch never runs the program
    job.must("undisplay 2");
    job.must("next 3");
    EXPECT_EQ(job.watch("lap + me / 2"), "0-1: 1; 2-3: 2");

    job.must("group odd 1, 3");
    job.must("focus odd");
    EXPECT_EQ(job.print("me"), "1: 1; 3: 3");
    const auto source = job.ask<reply::Sources>("list").sources.at(0);
    EXPECT_EQ(source.ranks.value().toString(), "1,3");
    EXPECT_THAT(source.lines.at(static_cast<std::size_t>(*source.line - source.firstLine)),
                HasSubstr("mark: add"));
    EXPECT_EQ(job.ask<reply::Sources>("list").sources.at(0).firstLine, source.firstLine + 10);
    EXPECT_THAT(job.ask<reply::Sources>("list square").sources.at(0).lines,
                testing::Contains(HasSubstr("mark: square")));
    EXPECT_EQ(job.ask<reply::Sources>("list ring.c:2,3").sources.at(0).lines.size(), 2U);
}

TEST_F(Looking, MistakesGetTheirCauseAndTheSessionGoesOn) {
    auto& job = stopAt(program("ring"), mark("ring.c", "add"), "2");
    const std::vector<std::pair<std::string, std::string>> mistakes = {
        {"prnit me", "Did you mean \\\"print\\\""},
        {"print tokn", "Did you mean \\\"token\\\""},
        {"print 1 +", "syntax error"},
        {"focus 0-7", "the job has ranks 0-1"},
        {"focus 0-99999999999", "too large"},
        {"on evens print me", "not a rank set or a group"},
        {"break ring.c:9999", "No line 9999"},
        {"break square if m > 1", "No symbol \\\"m\\\""},
        {"break square --stop some", "not a stop mode"},
        {"until nowhere", "not defined"},
        {"delete 9", "no breakpoint 9"},
        {"frame 9", "No frame at level 9"},
        {"list nowhere", "not defined"},
    };
    for (const auto& [command, cause] : mistakes) {
        const auto before = job.transcript().size();
        EXPECT_FALSE(job.run(command).ok) << command;
        EXPECT_THAT(job.transcript().substr(before), HasSubstr(cause));
    }
    EXPECT_TRUE(job.ask<reply::Breakpoints>("info breakpoints").breakpoints.value().empty());
    EXPECT_THAT(job.must("break sqaure").message.value(), HasSubstr("Did you mean \"square\""));
    EXPECT_EQ(job.print("me"), "0: 0; 1: 1");
}

TEST_F(Looking, ACallThatNeverReturnsIsBrokenOff) {
    Debugger job(sandbox, {"--timeout", "1", "-n", "2", program("ring")});
    job.start();
    EXPECT_FALSE(job.run("on 0 print (int) pause()").ok);
    EXPECT_EQ(job.print("offset"), "0-1: 0");
    EXPECT_EQ(job.where(), "0-1: main");
}

TEST_F(Looking, ACallThatHitsABreakpointIsTakenBack) {
    Debugger job(sandbox, {"--batch", "--grace", "30000", "-n", "2", program("ring")});
    job.start();
    job.must("break square");
    EXPECT_THAT(job.print("square(3)"), HasSubstr("broken off in square"));
    EXPECT_EQ(job.where(), "0-1: main");
    job.must("display --calls square(5)");
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + mark("ring.c", "square"));
    EXPECT_THAT(job.watch("square(5)"), HasSubstr("broken off in square"));
    EXPECT_THAT(job.print("(void) exit(3)"), HasSubstr("broken off in"));
    job.must("delete");
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

TEST_F(Looking, ACallOutlastsTheHaltsOfARankThatRuns) {
    Debugger job(sandbox,
                 {"--batch", "--grace", "30000", "--no-patches", "-n", "2", program("ring"), "forever"});
    job.start();
    job.must("tbreak idle");
    job.go("continue");
    job.must("on 1 break idle if offset < 0");
    job.must("on 1 continue &");
    EXPECT_EQ(summary(job.run("on 0 print (int) usleep(100000)")), "0: 0");
    EXPECT_EQ(summary(job.run("on 0 print ++offset + (int) usleep(100000)")), "0: 1");
    EXPECT_THAT(summary(job.run("on 0 gdb output (int) usleep(100000) + offset")), "0: 1");
    job.go("interrupt");
    job.must("set var released = 1");
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

TEST_F(Looking, AFortranCallThatHitsABreakpointIsTakenBack) {
    auto& job = stopAt(program("tiles"), mark("tiles.f90", "cycled"));
    job.must("break twice_cycles");
    EXPECT_THAT(job.print("twice_cycles()"), HasSubstr("broken off in"));
    job.must("delete");
    EXPECT_EQ(job.print("twice_cycles()"), "0-3: 2");
    EXPECT_EQ(job.go("continue"), "0-3 exited 0");
}

TEST_F(Looking, FortranVariablesNamedLikeIntrinsics) {
    auto& job = stopAt(program("keywords"), mark("keywords.f90", "ready"), "3");
    const std::vector<std::pair<std::string, std::string>> values = {
        {"rank", "0: 0; 1: 1; 2: 2"},
        {"SIZE", "0-2: 3"},
        {"a(rank) - rank", "0-2: 10"},
        {"rank.eq.$rank .and. size == $size", "0-2: .TRUE."},
        {"$rank.eq.2", "0-1: .FALSE.; 2: .TRUE."},
        {"shape", "0-2: (3, 4)"},
        {"shape(2)", "0-2: 4"},
        {"loc(-1)", "0-2: 7"},
        {"size(a) + size", "0-2: 7"},
        {"mod(rank, 2)", "0,2: 0; 1: 1"},
        {"teams(2)%size + teams(1 + size - 2)%rank", "0: 5; 1: 6; 2: 7"},
        {"kind", "0-2: error: No symbol \"kind\" in current context."},
    };
    for (const auto& [expression, value] : values) {
        EXPECT_EQ(job.print(expression), value) << expression;
    }
    EXPECT_EQ(summary(job.run("on 0 print teams%rank")), "0: (-1, 0)"); // not the first element's
    job.must("display rank*size");
    job.must("break " + mark("keywords.f90", "work") + " if rank == 2 .and. lap == size");
    job.must("on 0-1 continue &");
    EXPECT_THAT(job.go("on 2 continue"), testing::StartsWith("2 breakpoint " + mark("keywords.f90", "work")));
    job.must("focus 2");
    EXPECT_EQ(job.print("lap"), "2: 3");
    EXPECT_THAT(job.watch("rank*size"), HasSubstr("2: 6"));
}

TEST_F(Looking, StacksAndBreakpointsCrossFromFortranToCpp) {
    auto& job = stopAt(product("rankdbg-example"), mark("stencil.cpp", "sweep"));
    EXPECT_EQ(job.where(), "0-3: stencil::sweep < relax < heat");
    EXPECT_EQ(job.print("u.nx"), "0-2: 128; 3: 127");
    job.must("up 2");
    EXPECT_EQ(job.print("rank == $rank .and. size == 4"), "0-3: .TRUE.");
    job.must("down");
    EXPECT_THAT(job.go("finish"), testing::StartsWith("0-3 step heat.f90"));
}

} // namespace
} // namespace rankdbg::test

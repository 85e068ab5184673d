// The engine's pure parts, as tables.
#include "agent/evaluation/c_frame.hpp"
#include "agent/stack/stack.hpp"
#include "base/matching.hpp"
#include "base/text.hpp"
#include "mi/command.hpp"
#include "mi/decode.hpp"
#include "session/output/output_mixer.hpp"
#include "syntax/designator_at.hpp"

#include <gtest/gtest.h>

namespace rankdbg {
namespace {

// The caret stands before the character that is pointed at.
std::string designated(std::string text, bool fortran) {
    const auto place = text.find('^');
    const auto found = syntax::designatorAt(text.erase(place, 1), place, fortran);
    return !found ? "none" : found->rooted ? found->whole + " | " + found->element : "unrooted";
}

TEST(DesignatorAt, TakesAllThatLeadsToTheName) {
    EXPECT_EQ(designated("x = mesh%blocks(b)%r^ho(j,k) + 1", true),
              "mesh%blocks(b)%rho | mesh%blocks(b)%rho(j,k)");
    EXPECT_EQ(designated("x = mesh%^blocks(b)%rho(j,k)", true), "mesh%blocks | mesh%blocks(b)");
    EXPECT_EQ(designated("x = mesh%blocks(^b)%rho(j,k)", true), "b | b");
    EXPECT_EQ(designated("if (a.and.^b) x = 1", true), "b | b");
    EXPECT_EQ(designated("y = A.rows[i]->^values[j][k];", false),
              "A.rows[i]->values | A.rows[i]->values[j][k]");
    EXPECT_EQ(designated("y = n % ^m;", false), "m | m");
    EXPECT_EQ(designated("y = (a + b).^x;", false), "unrooted");
    EXPECT_EQ(designated("y = 1.5^e3;", false), "none");
}

TEST(LooseCost, PrefersTheWholeNameThenItsStartThenItsWords) {
    int last = -1;
    for (const auto* name : {"HALO", "halo_exchange", "update_halo", "has_a_long_one"}) {
        const int cost = looseCost("Halo", name).value();
        EXPECT_GT(cost, last) << name;
        last = cost;
    }
    EXPECT_FALSE(looseCost("halo", "hola"));
}

TEST(Mi, ReadsWhatGdbReallyWrites) {
    const auto record =
        mi::parseRecord(R"(12^done,bkpt={script={"a","b"},x=[]},value="\303\251\e\\n\"")").value();
    EXPECT_EQ(record.token, 12);
    EXPECT_EQ(record.body.name, "done");
    EXPECT_EQ(record.body.find("bkpt")->list("script").at(1).text, "b");
    EXPECT_EQ(record.body.string("value"), "é\033\\n\"");
    for (const char* line :
         {"(gdb) ", "", "12", "warning: x", R"(^done,a="open)", R"(^done,a={b="c")", R"(~"\)"}) {
        EXPECT_FALSE(mi::parseRecord(line)) << line;
    }
    EXPECT_FALSE(mi::parseRecord("^done,a=" + std::string(100000, '[')));
}

TEST(Mi, QuotingKeepsEveryByteOnOneLine) {
    std::string bytes;
    for (int byte = 0; byte < 256; ++byte) {
        bytes += {static_cast<char>(byte), '7'};
    }
    EXPECT_EQ(mi::quote(bytes).find('\n'), std::string::npos);
    EXPECT_EQ(mi::parseRecord('~' + mi::quote(bytes)).value().body.text, bytes);
    EXPECT_EQ(mi::Command("-x").quoted("a b").in({mi::ThreadId{3}, 1}).line(),
              R"(-x --thread 3 --frame 1 "a b")");
}

TEST(Mi, ASiteWhoseLibraryIsGoneKeepsTheOthersNumbers) {
    const auto record = mi::parseRecord(R"(=m,bkpt={number="1",addr="<MULTIPLE>",locations=[)"
                                        R"({enabled="y",addr="<PENDING>",thread-groups=["i4"]},)"
                                        R"({enabled="n",addr="0x10",at="<poll+4>",thread-groups=["i3"]}]})");
    const auto sites = mi::decodeBreakpoint(*record.value().body.find("bkpt")).sites;
    ASSERT_EQ(sites.size(), 1U);
    EXPECT_EQ(sites[0].index, 2);
    EXPECT_EQ(sites[0].inferior.value, 3);
    EXPECT_EQ(sites[0].at.place.function, "poll");
    EXPECT_FALSE(sites[0].enabled);
}

TEST(Expression, RankFactsAreReplacedOutsideStringsOnly) {
    const agent::RankFacts facts{Rank{3}, 8, "n1"};
    EXPECT_EQ(agent::withFacts(R"($rank+$size+$ranks+f("$rank"))", facts), R"((3)+(8)+$ranks+f("$rank"))");
    EXPECT_EQ(agent::withFacts(R"($host != "n1")", facts), "(1==0)");
}

TEST(Stack, FoldsMpiButNotTheUsersCallbackOrMpiNames) {
    agent::Libraries libraries;
    libraries.add({"/x/libmpi.so.40", 100, 200});
    libraries.add({"/x/libucx.so", 200, 300});
    const auto point = [](mi::Address address, const char* function) {
        return mi::CodePoint{address, {.function = function, .file = "a.c", .line = 1}};
    };
    const agent::Stack stack({point(1, "mySum"), point(250, "progress"), point(150, "reduce"),
                              point(110, "PMPI_Allreduce"), point(2, "mpi_setup"), point(3, "main")},
                             libraries, false);
    std::vector<std::string> names;
    for (const auto& frame : stack.frames()) {
        names.push_back(frame.place.function.value());
    }
    EXPECT_EQ(join(names, " "), "mySum MPI_Allreduce mpi_setup main");
    EXPECT_EQ(stack.gdbFrame(2), 4);
    for (const char* spelling : {"pmpi_recv__", "ompi_recv_f", "mpi_recv_f08ts_", "MPI_Recv@plt"}) {
        EXPECT_EQ(agent::mpiCallName(spelling), "MPI_Recv");
    }
}

TEST(EchoFilter, HidesTheLaunchersCopiesAndKeepsItsOwnLines) {
    session::EchoFilter filter;
    filter.rankWrote(Rank{0}, "same\n");
    filter.rankWrote(Rank{1}, "same\nlast\n");
    EXPECT_FALSE(filter.isEcho("oops\n"));
    EXPECT_TRUE(filter.isEcho("same\n"));
    EXPECT_TRUE(filter.isEcho("[1,1]<stdout>:same\n"));
    EXPECT_FALSE(filter.isEcho("same\n"));
    EXPECT_TRUE(filter.isEcho("last\n"));

    filter.rankWrote(Rank{0}, "half");
    filter.rankWrote(Rank{1}, "whole\n");
    EXPECT_TRUE(filter.isEcho("halfwhole\n"));
    EXPECT_FALSE(filter.isEcho("mpirun failed\n"));
    filter.rankWrote(Rank{0}, " and the rest\n");
    EXPECT_TRUE(filter.isEcho(" and the rest\n"));
    EXPECT_FALSE(filter.isEcho("mpirun failed\n"));
}

} // namespace
} // namespace rankdbg

// Rank sets, and the merging of answers and stacks.
#include "model/ranks.hpp"
#include "present/stack_tree.hpp"

#include "present/answer_text.hpp"
#include <gtest/gtest.h>

namespace rankdbg {
namespace {

std::string shown(const Answers<ValueText>& groups) {
    std::string text;
    for (const auto& [set, answer] : groups) {
        text += set.toString() + '=' + (answer ? answer->value : "!" + answer.error().message) + ' ';
    }
    return text;
}

std::string shown(const std::vector<StackNode>& nodes) {
    std::string text;
    for (const auto& node : nodes) {
        text += '(' + describe(node.frame.place) + ' ' + node.ranks.toString() + shown(node.children) + ')';
    }
    return text;
}

Backtrace stack(const std::vector<std::string>& innermostFirst) {
    std::vector<Frame> frames;
    frames.reserve(innermostFirst.size());
    for (const auto& function : innermostFirst) {
        frames.push_back({.place = {.function = function}});
    }
    return {.frames = frames};
}

using Row = std::pair<const char*, const char*>;

TEST(RankSet, ReadsWhatPeopleTypeAndWritesTheShortestForm) {
    for (const auto& [typed, written] : std::initializer_list<Row>{
             {"", ""},
             {"3", "3"},
             {"0-3,7", "0-3,7"},
             {" 0 - 3, 7 ", "0-3,7"},
             {"[0-3]", "0-3"},
             {"0..3", "0-3"},
             {"7,1,0,2", "0-2,7"},
             {"0-5,2-3,5-6", "0-6"},
             {"4-4", "4"},
             {"010", "10"},
             {"16777215", "16777215"},
         }) {
        EXPECT_EQ(ranks(typed).toString(), written) << typed;
    }
}

TEST(RankSet, SaysWhatIsWrongWithABadSet) {
    for (const auto& [typed, message] : std::initializer_list<Row>{
             {"0-x", "\"0-x\" is not a rank set"},
             {"-1", "not a rank set"},
             {"1-", "not a rank set"},
             {"1,", "not a rank set"},
             {"1,,2", "not a rank set"},
             {"1 2", "not a rank set"},
             {"1-2-3", "not a rank set"},
             {"[1", "not a rank set"},
             {"5-2", "runs backwards. Write 2-5."},
             {"16777216", "too large"},
             {"0-99999999999999999999", "too large"},
         }) {
        const auto set = RankSet::parse(typed);
        ASSERT_FALSE(set) << typed;
        EXPECT_PRED_FORMAT2(testing::IsSubstring, message, set.error().message);
    }
}

TEST(RankSet, KeepsMillionsOfRanksAsAFewRanges) {
    const auto rest = RankSet::firstN(RankSet::maxRanks) - RankSet(Rank{5});
    EXPECT_EQ(rest.toString(), "0-4,6-16777215");
    EXPECT_EQ(rest.size(), RankSet::maxRanks - 1);
    EXPECT_TRUE(RankSet::firstN(0).empty());
}

TEST(RankSet, DescribesItselfInTheRightNumber) {
    EXPECT_EQ(ranks("3").describe(), "rank 3");
    EXPECT_EQ(ranks("0-2").describe(), "ranks 0-2");
}

TEST(Merger, JoinsEqualAnswersInTheOrderOfTheirLowestRank) {
    Merger<Result<ValueText>> merger;
    merger.add(ranks("7"), ValueText{.value = "127"});
    merger.add(ranks("4-6"), ValueText{.value = "128"});
    merger.add(ranks("3"), fail("running"));
    merger.add(ranks("0-2"), ValueText{.value = "128"});
    merger.add(RankSet{}, ValueText{.value = "nobody's"});
    EXPECT_EQ(shown(merger.take()), "0-2,4-6=128 3=!running 7=127 ");
    EXPECT_TRUE(merger.empty());
}

TEST(Merger, NeverJoinsValuesThatWereCut) {
    Merger<Result<ValueText>> merger;
    merger.add(ranks("1"), ValueText{.value = "(1, 2", .cut = true});
    merger.add(ranks("0"), ValueText{.value = "(1, 2", .cut = true});
    EXPECT_EQ(shown(merger.take()), "0=(1, 2 1=(1, 2 ");
}

TEST(Groups, LoseRanksAndDropWhatBecomesEmpty) {
    Answers<ValueText> groups = {{ranks("0-3"), ValueText{.value = "a"}},
                                 {ranks("4"), ValueText{.value = "b"}}};
    EXPECT_EQ(ranksOf(groups).toString(), "0-4");
    removeRanks(groups, ranks("1,4"));
    EXPECT_EQ(shown(groups), "0,2-3=a ");
}

TEST(StackTree, BranchesWhereTheStacksPart) {
    const Answers<Backtrace> stacks = {
        {ranks("0,3"), stack({"recv", "halo", "main"})},
        {ranks("1"), stack({"recv", "main"})},
        {ranks("2"), stack({"halo", "main"})},
        {ranks("4"), fail("running")},
    };
    EXPECT_EQ(shown(mergeStacks(stacks)), "(main 0-3(halo 0,2-3(recv 0,3))(recv 1))");
}

TEST(StackTree, KeepsTwoLinesOfOneFunctionApart) {
    const auto at = [](int line) {
        return Backtrace{.frames =
                             std::vector<Frame>{{.place = {.function = "f", .file = "a.c", .line = line}}}};
    };
    EXPECT_EQ(shown(mergeStacks({{ranks("0"), at(9)}, {ranks("1"), at(4)}})), "(f at a.c:9 0)(f at a.c:4 1)");
}

TEST(StackTree, NamesAPlaceWithoutDebugInformation) {
    EXPECT_EQ(describe(Place{.function = "poll", .library = "libc.so.6"}), "poll in libc.so.6");
    EXPECT_EQ(describe(Place{}), "??");
}

} // namespace
} // namespace rankdbg

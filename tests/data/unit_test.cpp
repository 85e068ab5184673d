// The parts of showing data that need no process.
#include "base/text.hpp"
#include "present/comparison.hpp"
#include "session/control/failures.hpp"
#include "session/output/line_merger.hpp"

#include <gmock/gmock.h>

namespace rankdbg {
namespace {

using testing::ElementsAre;
using Words = std::vector<std::string>;

Answers<ValueText> byRank(const Words& values) {
    Merger<Result<ValueText>> merger;
    for (int rank = 0; const auto& value : values) {
        merger.add(RankSet(Rank{rank++}), ValueText{value});
    }
    return merger.take();
}

std::string oddOf(const Words& values) {
    std::string text;
    for (const auto& [ranks, why] : compareRanks(byRank(values)).odd) {
        text += ranks.toString() + ' ' + why.value + ';';
    }
    return text;
}

TEST(Text, IsSplitOutsideBracketsAndDoubleColons) {
    EXPECT_THAT(splitOutside("m::n:f(1:2)", ':'), ElementsAre("m::n", "f(1:2)"));
    EXPECT_THAT(splitOutside("1::2", ':'), ElementsAre("1", "", "2"));
}

TEST(Compare, NamesTheOddRanks) {
    EXPECT_EQ(oddOf({"1", "-nan(0x8000000000000)", "2", "-inf"}), "1 NaN;3 Inf;");
    EXPECT_EQ(oddOf({"128", "128", "128", "127"}), "3 differs;");
    EXPECT_EQ(oddOf({"nan", "1.5", "nan", "nan"}), "0,2-3 NaN;");
    EXPECT_EQ(oddOf({"'a'", "'b'", "'a'"}), "1 differs;");
    EXPECT_EQ(oddOf({"1.1", "0.9", "1e6", "1.0", "1.2"}), "2 outlier;");
    EXPECT_EQ(oddOf({"0", "1", "2", "3", "4", "5"}), "");
    const auto comparison = compareRanks(byRank({"7", "nan", "0", "2"}));
    EXPECT_EQ(comparison.sparkline, "█!▁▃");
    EXPECT_EQ(comparison.min, "0");
    EXPECT_EQ(comparison.mean, "3");
}

TEST(Failures, BlameAHostOnlyWhenTheyFollowIt) {
    const Groups<Label> hosts{{*RankSet::parse("0-3"), {"a"}}, {*RankSet::parse("4-7"), {"b"}}};
    const auto blame = [&](const char* ranks) {
        return session::blameHosts(*RankSet::parse(ranks), hosts).value_or("");
    };
    EXPECT_THAT(blame("4-7"), testing::StartsWith("Every failing rank (4-7) is on b,"));
    EXPECT_EQ(blame("5"), "");
    EXPECT_EQ(blame("0,4-7"), "");
}

Words merged(session::LineMerger& merger) {
    Words shown;
    for (const auto& output : merger.take()) {
        shown.push_back(output.ranks.toString() + ' ' + output.text);
    }
    return shown;
}

TEST(Lines, MergeAndKeepEachRanksOrder) {
    session::LineMerger merger;
    merger.add(Rank{0}, Stream::Stdout, "I am 0\nstep\nstep\n");
    merger.add(Rank{1}, Stream::Stdout, "I am 1\nst");
    merger.add(Rank{1}, Stream::Stdout, "ep\n");
    EXPECT_THAT(merged(merger), ElementsAre("0 I am 0\n", "1 I am 1\n", "0-1 step\n", "0 step\n"));
    merger.add(Rank{0}, Stream::Stdout, "a\nb\n");
    merger.add(Rank{1}, Stream::Stdout, "b\na\nhalf ");
    EXPECT_THAT(merged(merger), ElementsAre("0 a\n", "0-1 b\n", "1 a\nhalf "));
    merger.add(Rank{0}, Stream::Stdout, "line\n");
    merger.add(Rank{1}, Stream::Stdout, "line\n");
    EXPECT_THAT(merged(merger), ElementsAre("0 line\n", "1 line\n"));
}

} // namespace
} // namespace rankdbg

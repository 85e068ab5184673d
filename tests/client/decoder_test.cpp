#include "client/event_decoder.hpp"

#include <gtest/gtest.h>

namespace rankdbg::client {
namespace {

const std::string runningLine = R"({"type":"running","ranks":"0-3"})";
const std::string settledLine = R"({"type":"settled"})";

TEST(EventDecoder, FindsTheSameEventsWhereverTheBytesAreCut) {
    const auto stream = runningLine + '\n' + settledLine + '\n';
    for (std::size_t cut = 0; cut <= stream.size(); ++cut) {
        EventDecoder decoder;
        auto events = decoder.feed(stream.substr(0, cut));
        std::ranges::move(decoder.feed(stream.substr(cut)), std::back_inserter(events));
        ASSERT_EQ(events.size(), 2) << "cut at " << cut;
        EXPECT_EQ(std::get<event::Running>(events[0].event).ranks.toString(), "0-3");
        EXPECT_EQ(events[0].bytes, runningLine.size());
        EXPECT_TRUE(std::holds_alternative<event::Settled>(events[1].event));
    }
}

TEST(EventDecoder, SkipsGreetingsAndEventsOfLaterReleases) {
    const auto events =
        EventDecoder().feed("Welcome\n\n{\"type\":\"from-the-future\"}\n[1]\n" + settledLine + '\n');
    ASSERT_EQ(events.size(), 1);
    EXPECT_TRUE(std::holds_alternative<event::Settled>(events[0].event));
}

TEST(EventDecoder, LeavesNothingOfOneStreamForTheNext) {
    EventDecoder decoder;
    EXPECT_TRUE(decoder.feed(settledLine).empty());
    EXPECT_EQ(decoder.finish().size(), 1);
    decoder.feed(R"({"type":"run)");
    EXPECT_TRUE(decoder.finish().empty());
    EXPECT_EQ(decoder.feed(runningLine + '\n').size(), 1);
}

TEST(EventDecoder, SkipsOnlyTheWatchOfRankAndOnlyIfAsked) {
    const std::string lines = R"({"type":"watch","number":0,"expression":"$rank","groups":[]})"
                              "\n"
                              R"({"type":"watch","number":1,"expression":"n","groups":[]})"
                              "\n";
    EXPECT_EQ(EventDecoder().feed(lines).size(), 2);
    const auto events = EventDecoder(EventDecoder::RankWatch::Skip).feed(lines);
    ASSERT_EQ(events.size(), 1);
    EXPECT_EQ(std::get<event::Watch>(events[0].event).expression, "n");
}

} // namespace
} // namespace rankdbg::client

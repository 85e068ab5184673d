// The released requests, sent again to a real job.
#include "io/files.hpp"
#include "released/fixtures.hpp"
#include "support/sandbox.hpp"

#include <algorithm>
#include <filesystem>
#include <gtest/gtest.h>
#include <map>

namespace rankdbg::test::released {
namespace {

std::string withFolder(std::string text, const std::string& folder) {
    const std::string recorded = "/scratch/demo";
    for (auto at = text.find(recorded); at != std::string::npos;
         at = text.find(recorded, at + folder.size())) {
        text.replace(at, recorded.size(), folder);
    }
    return text;
}

// For a value that differs from run to run: it must still be there, with the same type.
void keepOnlyType(Json& value) {
    value = value.type_name();
}

// The values also decide which ranks share a group.
void keepOnlyShape(Json& groups) {
    groups = groups.at(0);
    keepOnlyType(groups["ranks"]);
    keepOnlyType(groups["value"]);
}

// The events by their type, without what depends on the machine or the moment.
std::map<std::string, std::vector<Json>> comparable(std::vector<Json> events) {
    std::map<std::string, std::vector<Json>> byType;
    bool rankIsSet = false;
    for (auto& event : events) {
        const std::string type = event.at("type");
        rankIsSet = rankIsSet || type == "running";
        if (type == "job") {
            keepOnlyType(event["id"]);
        } else if (type == "ready") {
            keepOnlyType(event["hosts"][0]["value"]);
        } else if (type == "progress" && event["attached"] == 1) {
            continue; // both ranks may arrive at once
        } else if (type == "watch" && event["expression"] == "rank" && !rankIsSet) {
            keepOnlyShape(event["groups"]);
        } else if (type == "result" && event["command"] == "locals") {
            keepOnlyShape(event["variables"][1]["groups"]); // argv, an address
        }
        byType[type].push_back(std::move(event));
    }
    return byType;
}

TEST(Released, TheComparisonAllowsNewFieldsAndNothingElse) {
    const auto released = Json::parse(R"({"a":1,"b":[{"c":"x"}]})");
    EXPECT_EQ(losses(released, Json::parse(R"({"a":1,"b":[{"c":"x","new":1}],"new":2})")), "");
    EXPECT_EQ(losses(released, Json::parse(R"({"a":"1","b":[{}]})")),
              "/a was 1 and is \"1\"\n/b/0/c is missing\n");
    EXPECT_NE(losses(released, Json::parse(R"({"a":1,"b":[{"c":"x"},{"c":"x"}]})")), "");
}

TEST(Released, EachRequestAndEventKeepsEveryField) {
    const Sandbox sandbox;
    sandbox.write("outlier.c", fixtureText("outlier.c"));
    const auto built = io::capture(sandbox.command({"mpicc", "-g", "-O0", "outlier.c", "-o", "outlier"}),
                                   std::chrono::seconds(60))
                           .value();
    ASSERT_TRUE(built.exit.clean()) << built.err;

    const auto served =
        sandbox.rankdbg({"serve", "mpirun", "-n", "2", "./outlier"}, fixtureText("requests.jsonl"));
    auto now = comparable(jsonLines(served.out));
    const auto folder = std::filesystem::canonical(sandbox.folder());
    const auto released = comparable(jsonLines(withFolder(fixtureText("events.jsonl"), folder)));
    ASSERT_EQ(released.at("result").size(), jsonLines(fixtureText("requests.jsonl")).size());

    // More events may come between those of one type, but the released ones keep their order.
    for (const auto& [type, events] : released) {
        const auto& candidates = now[type];
        auto next = candidates.begin();
        for (const auto& event : events) {
            const auto same = std::find_if(next, candidates.end(),
                                           [&](const Json& other) { return losses(event, other).empty(); });
            ASSERT_TRUE(next != candidates.end()) << "No longer sent: " << event << '\n' << served.err;
            EXPECT_TRUE(same != candidates.end()) << event << '\n' << losses(event, *next);
            next = std::next(same != candidates.end() ? same : next);
        }
    }
}

} // namespace
} // namespace rankdbg::test::released

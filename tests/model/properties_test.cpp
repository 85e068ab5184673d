// Random inputs against simple models. The seed is fixed; RC_PARAMS="seed=N max_success=N" explores further.
#include "api/json.hpp"
#include "base/text.hpp"
#include "syntax/commands/command_parser.hpp"

#include <cstdlib>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <set>

namespace rankdbg {
namespace {

using Model = std::set<int>;

// Few enough ranks that random sets often touch and overlap.
constexpr int world = 40;

class Property : public testing::Test {
protected:
    void SetUp() override { ::setenv("RC_PARAMS", "seed=1 max_success=500", 0); }
};

std::vector<int> draw(int limit) {
    return *rc::gen::container<std::vector<int>>(
        rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit)));
}

Model drawModel() {
    const auto ranks = draw(world);
    return {ranks.begin(), ranks.end()};
}

RankSet setOf(const Model& model) {
    std::vector<RankSet::Range> ranges;
    for (const int rank : model) {
        ranges.push_back({rank, rank});
    }
    return RankSet::fromRanges(ranges);
}

TEST_F(Property, ARankSetHoldsWhatAStdSetHolds) {
    EXPECT_TRUE(rc::check([] {
        const auto model = drawModel();
        const auto set = setOf(model);
        RC_ASSERT(set.size() == std::ssize(model));
        std::vector<Rank> listed;
        for (int rank = -1; rank <= world; ++rank) {
            RC_ASSERT(set.contains(Rank{rank}) == model.contains(rank));
            if (model.contains(rank)) {
                listed.push_back(Rank{rank});
            }
        }
        RC_ASSERT(std::ranges::equal(set.list(), listed));
        for (const auto range : set.ranges()) {
            RC_ASSERT(!model.contains(range.first - 1) && !model.contains(range.last + 1));
        }
        RC_ASSERT(std::ranges::equal(RankSet::parse(set.toString()).value().list(), listed));
    }));
}

TEST_F(Property, RankSetAlgebraAgreesWithStdSet) {
    EXPECT_TRUE(rc::check([] {
        const auto a = drawModel();
        const auto b = drawModel();
        Model either = b;
        Model both;
        Model onlyA;
        for (const int rank : a) {
            either.insert(rank);
            (b.contains(rank) ? both : onlyA).insert(rank);
        }
        RC_ASSERT((setOf(a) | setOf(b)).toString() == setOf(either).toString());
        RC_ASSERT((setOf(a) & setOf(b)).toString() == setOf(both).toString());
        RC_ASSERT((setOf(a) - setOf(b)).toString() == setOf(onlyA).toString());
        RC_ASSERT(setOf(a).intersects(setOf(b)) == !both.empty());
    }));
}

TEST_F(Property, MergingNodeByNodeEqualsMergingAllAtOnce) {
    EXPECT_TRUE(rc::check([] {
        const auto values = draw(4);
        Merger<int> direct;
        std::vector<Merger<int>> nodes(3);
        for (std::size_t index = 0; index < values.size(); ++index) {
            const RankSet rank(Rank{static_cast<int>(index)});
            direct.add(rank, values[index]);
            nodes[index % nodes.size()].add(rank, values[index]);
        }
        Merger<int> session;
        for (auto& node : nodes) {
            session.add(node.take());
        }
        const auto groups = session.take();
        RC_ASSERT(std::ranges::equal(groups, direct.take()));
        RC_ASSERT(groups.size() == Model(values.begin(), values.end()).size());
        RC_ASSERT(ranksOf(groups).size() == std::ssize(values));
    }));
}

TEST_F(Property, AnyLineIsARequestOrHasAnErrorMessage) {
    const std::vector<std::string> pieces = {"on ",     "b ",     "p",      "info ",   "set ", "d ", "n ",
                                             "ignore ", "group ", "up ",    " ",       "\t",   "0",  "3",
                                             "-",       ",",      "[",      "]",       "/",    "&",  "if",
                                             "(",       "=",      "single", " --stop", "\xff"};
    EXPECT_TRUE(rc::check([&] {
        std::string line;
        for (const int piece : draw(static_cast<int>(pieces.size()))) {
            line += line.size() < 24 ? pieces[static_cast<std::size_t>(piece)] : "";
        }
        const auto request = parseCommand(line);
        if (request) {
            const auto json = encodeRequest(1, *request);
            RC_ASSERT(encodeRequest(1, decodeRequest(json, parseCommand).request.value()) == json);
        } else {
            RC_ASSERT(!trim(request.error().message).empty());
        }
    }));
}

} // namespace
} // namespace rankdbg

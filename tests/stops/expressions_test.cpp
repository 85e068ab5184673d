// C++ expressions on the standard containers, with and without running the program.
#include "stops/fixture.hpp"

#include <filesystem>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

class Expressions : public DataJob {
protected:
    Debugger& ready(const std::string& name, int ranks = 1) {
        auto& job = start(program(name), ranks);
        runTo(line("expressions.cpp", "ready"));
        return job;
    }
};

TEST_F(Expressions, ContainersAndIteratorsGiveTheirElements) {
    ready("expressions");
    expectValues({
        {"s[1]", "101 'e'"},
        {"view[3]", "112 'p'"},
        {"v[1] + two[1]", "10.5"},
        {"flags[1]", "true"},
        {"rows[1][0]", "3"},
        {"queue[0] + queue[301]", "14"},
        {"particles[1]", R"({mass = 4, name = "down"})"},
        {"particles[1].name[0]", "100 'd'"},
        {"*it", "2.5"},
        {"*last", "-4"},
        {"*link", "3"},
        {"entry->second", "\"minus\""},
        {"word->second", "2"},
        {"owned->mass", "4"},
        {"&v[3] - &v[0]", "3"},
        {"v.front() + v.back() + two.back() + queue.back()", "14.5"},
        {"v.data()[1] + two.data()[1]", "10.5"},
        {"s.c_str()[1]", "101 'e'"},
        {"v[0]@2", "{1.5, 2.5}"},
        {"sizeof(two[0])", "4"},
        {"/x two[1]", "0x8"},
        {"names.size() + s.length()", "8"},
        {"large[0][0]@300000", "{0, 0,*"},
        {"large", "{{0, 0,*"},
    });
}

TEST_F(Expressions, VariableLengthAndLargeArraysOfC) {
    start(program("arrays"), 1);
    runTo(line("arrays.c", "filled"));
    expectValues({
        {"table[1][2]", "5"},
        {"table[1]", "{3, 4, 5}"},
        {"table[0]@2", "{{0, 1, 2}, {3, 4, 5}}"},
        {"sqrt(table[1][1]) == 2", "1"},
        {"buffer", "{200, 0, 0,*"},
    });
}

TEST_F(Expressions, AnIndexOutsideIsFlagged) {
    ready("expressions");
    expectValues({
        {"v[3]", "error: Index 3 is past the end: the vector has 3 elements."},
        {"v.at(3)", "error: Index 3 is past the end*"},
        {"none[0]", "error: Index 0 is past the end: the vector has 0 elements."},
        {"none.back()", "error: The container is empty*"},
        {"v[-1]", "error: Index -1 is negative*"},
        {"rows[1][1] + 1", "error: Index 1 is past the end: the vector has 1 element."},
        {"part[1] + both[1]", "10.5"},
        {"part[2]", "error: Index 2 is past the end: the span has 2 elements."},
        {"both[2]", "error: Index 2 is past the end*"},
        {"s[6]", "error: Index 6 is past the end*"},
        {"v[0.5]", "error: An index must be an integer*"},
        {"particles.size() > 2 && particles[2].mass > 0", "false"},
        {"none.empty() || none[0] > 0", "true"},
    });
}

TEST_F(Expressions, AMapIsSearchedAndNeverGrows) {
    ready("expressions");
    expectValues({
        {"names[2]", "\"two\""},
        {"names[-3]", "\"minus\""},
        {"ages[\"cy\"]", "53"},
        {"falling[1]", "10"},
        {"words[\"a\"]", "1"},
        {"squares[299999]", "89999400001"},
        {"squares[-4]", "16"},
        {"names[7]", "error: The map has no key 7."},
        {"ages[s]", "error: The map has no key \"hello\"."},
        {"ages[1]", "error: The keys are strings*"},
        {"names.size() + ages.size()", "6"},
        {"primes.count(4)", "0"},
    });
}

TEST_F(Expressions, StringsCompareAndMathematicsWorks) {
    ready("expressions");
    expectValues({
        {"s == \"hello\"", "true"},
        {"\"hell\" == s", "false"},
        {"s != same", "false"},
        {"s < view", "true"},
        {"raw == \"hello\"", "true"},
        {"names[1] == \"one\"", "true"},
        {"me == zero", "true"},
        {"sqrt(16)", "4"},
        {"fabs(v[2])", "4"},
        {"abs(-2) - 3u", "4294967295"},
        {"std::sqrt(single)", "1.41421354"},
        {"isnan(bad)", "true"},
        {"std::isnan(zero)", "false"},
        {"isnan(sqrt(-1))", "true"},
        {"log(zero)", "-inf"},
        {"pow(2, 10)", "1024"},
        {"abs(-3)", "3"},
    });
}

TEST_F(Expressions, TheProgramsOwnOperatorsRunOnceAndOnlyForPrint) {
    auto& job = ready("expressions");
    expectValues({
        {"M(1,2)", "6"},
        {"fixed(1, 0) + M(0,1)", "6"},
        {"counted[1]", "10"},
        {"particles[1].twice()", "8"},
        {"v[next()]", "1.5"},
        {"rows[next()]", "std::vector of length 1, capacity 1 = {3}"},
        {"made()", R"({mass = 3, name = "made"})"},
        {"calls", "3"},
        {"rows[calls++ - 3]", "std::vector of length 2, capacity 2 = {1, 2}"},
        {"calls", "4"},
    });
    job.must("set var v[0] = 7");
    job.must("set var M(0,0) = 9");
    expectValues({{"v[0] + M.cells[0]", "16"}});
    for (const char* expression : {"M(1,2)", "next()", "sqrt(ages[\"bob\"] + 7) + *it"}) {
        job.must(std::string("display ") + expression);
    }
    EXPECT_THAT(job.watch("M(1,2)"), HasSubstr("cannot call a function"));
    EXPECT_EQ(job.watch("sqrt(ages[\"bob\"] + 7) + *it"), "0: 9.5");
    expectValues({{"calls", "4"}});
}

TEST_F(Expressions, ReferenceCapturesShowTheirValuesAndMerge) {
    auto& job = ready("expressions", 2);
    EXPECT_THAT(job.print("add"), HasSubstr("{__total = 0.5, __v = std::vector"));
    runTo(line("expressions.cpp", "lambda"));
    EXPECT_EQ(job.print("total"), "0-1: 0.5");
    EXPECT_EQ(job.print("v[2] + me"), "0-1: -4");
}

TEST_F(Expressions, ArraysTypesAndWatchpointsAreFoundThroughContainers) {
    auto& job = ready("expressions", 2);
    EXPECT_EQ(job.ask<reply::Summaries>("on 0 stats species[\"quarks\"].mass").statistics,
              (Statistics{2, "1", "4", "2.5"}));
    EXPECT_EQ(job.ask<reply::Summaries>("on 0 stats v.data()[0]@rows[0].size()").statistics.value().max,
              "2.5");
    EXPECT_THAT(summary(job.run("stats rows[2]")), HasSubstr("Index 2 is past the end"));
    EXPECT_EQ(summary(job.must("whatis species[\"quarks\"][1].mass")), "0-1: double");

    // A part's expression is the same on every rank, and leads to the part.
    std::string expression = "species[\"quarks\"]";
    for (int level = 0; level < 2; ++level) {
        const auto part = variablesOf(job.must("expand " + expression)).front();
        ASSERT_EQ(part.groups.size(), 1U);
        expression = part.groups.front().value->expression.value();
    }
    EXPECT_EQ(job.print(expression), "0-1: 1");
    EXPECT_TRUE(job.run("watch ages[\"ann\"]").ok);
}

TEST_F(Expressions, ConditionsUseThemToo) {
    auto& job = ready("expressions", 2);
    job.must("break " + line("expressions.cpp", "loop") +
             " if s == \"x\" && std::fabs(v[2]) > M(0,2) && !std::isinf(total)");
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + line("expressions.cpp", "loop"));
    EXPECT_EQ(job.print("i"), "0-1: 4");
}

TEST_F(Expressions, ACallInAConditionSurvivesTheHitsOfOtherRanks) {
    auto& job = ready("expressions", 4);
    job.must("break " + line("expressions.cpp", "loop") + " if M(0,2) + M(0,1) + M(0,0) < 0");
    EXPECT_EQ(job.go("continue"), "0-3 exited 0");
}

TEST_F(Expressions, APrettyPrintersFailureIsShownWithItsCure) {
    if (!std::filesystem::exists(program("expressions_clang"))) {
        GTEST_SKIP() << "clang++ is not installed.";
    }
    auto& job = ready("expressions_clang");
    for (const char* expression : {"s", "s[1]", "s == \"x\"", "particles"}) {
        EXPECT_THAT(job.print(expression), HasSubstr("-fstandalone-debug")) << expression;
    }
    EXPECT_THAT(job.print("particles[1]"), HasSubstr("{mass = 4, name = <error>}"));
    expectValues({{"v[1] + *it + M(1,2)", "11"}});
}

} // namespace
} // namespace rankdbg::test
